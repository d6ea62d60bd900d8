"""`seqdemo deploy`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seqdemo.cli.options import TASKS, chosen_models, model_variable
from seqdemo.errors import ModelError
from seqdemo.terminal import note

SUMMARY = "create or update a Hugging Face Space that runs the page"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("repo", metavar="REPO", help="owner/name")
    add("--private", action="store_true", help="keep the Space private")
    add("--dry-run", action="store_true", help="list what would be uploaded, and stop")
    add(
        "--train-tab",
        choices=["on", "off"],
        help="on also installs TensorFlow there; default: as the Space has it, or off",
    )
    for task in TASKS:
        add(f"--{task}-model", metavar="M[,M]", help="Hub repos or bundled names")


def run(args: Namespace) -> None:
    from seqdemo.store.deploy import TRAIN_TAB, deploy_space, space_files
    from seqdemo.store.push import check_repo_name

    check_repo_name(args.repo)
    variables = {TRAIN_TAB: args.train_tab} if args.train_tab else {}
    for task, names in chosen_models(args).items():
        for name in names:
            _check_a_space_can_run(name, task)
        variables[model_variable(task)] = ",".join(names)
    if args.dry_run:
        print(*space_files(), sep="\n")
    else:
        print(deploy_space(args.repo, variables, private=args.private))


def _check_a_space_can_run(model: str, task: str) -> None:
    """Better to fail here than in the Space's build log."""
    from seqdemo.store.find import BUNDLED, HUB_NAME, open_model
    from seqdemo.store.hub import is_private
    from seqdemo.tasks import check_runs

    if model not in BUNDLED:
        if Path(model).exists() or not HUB_NAME.fullmatch(model):
            raise ModelError(
                f"A Space can't read {model} from your disk. Run `seqdemo push` on it first, "
                "and give its owner/name here."
            )
        if is_private(model):  # asks the Hub itself: a copy in our cache is no use to a Space
            note(f"{model} is private. Give the Space a read token, as its secret HF_TOKEN.")
    check_runs(open_model(model, task))
