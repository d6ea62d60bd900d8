"""`seqdemo deploy`."""

import itertools
from argparse import ArgumentParser, Namespace
from pathlib import Path

from seqdemo.cli.page_options import add_page_options, chosen_page, variable
from seqdemo.errors import ModelError, SeqdemoError
from seqdemo.terminal import note
from seqdemo.web.views.outline import OUR_TITLE

SUMMARY = "create or update a Hugging Face Space that runs the page"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("repo", metavar="REPO", help="owner/name")
    add("--static", action="store_true", help="a free Space, which runs in the visitor's browser")
    add("--private", action="store_true", help="keep the Space private")
    add("--dry-run", action="store_true", help="list what would be uploaded, and stop")
    add(
        "--train-tab",
        choices=["on", "off"],
        help="on also installs TensorFlow there; default: as the Space has it, or off",
    )
    models_help = "Hub repos, bundled names, or with --static folders"
    add_page_options(parser, models_help=models_help, read_variables=False)


def run(args: Namespace) -> None:
    from seqdemo.store.push import check_repo_name

    check_repo_name(args.repo)
    (_deploy_static if args.static else _deploy_gradio)(args)


def _deploy_static(args: Namespace) -> None:
    from seqdemo.store.deploy import deploy_static_space, static_space_files
    from seqdemo.store.push import check_can_upload
    from seqdemo.web.site.build import site_files
    from seqdemo.web.site.folder import DOWNLOADS

    chosen, outline = chosen_page(args)
    if not args.dry_run:
        check_can_upload(args.repo)
    if not args.private:
        for model in itertools.chain(*chosen.values()):
            _check_may_be_public(model)
    site = site_files(chosen, outline)
    if args.dry_run:
        print(*static_space_files(site), sep="\n")
    else:
        options = {"title": outline.title, "ours": f"{DOWNLOADS}/*", "private": args.private}
        print(deploy_static_space(args.repo, site, **options))


def _check_may_be_public(model: str) -> None:
    from seqdemo.store.find import HUB_NAME
    from seqdemo.store.hub import is_private

    if HUB_NAME.fullmatch(model) and not Path(model).exists() and is_private(model):
        raise ModelError(
            f"{model} is private, and a static Space gives its models to every visitor. "
            "Add --private, or make the model public."
        )


def _deploy_gradio(args: Namespace) -> None:
    from seqdemo.store.deploy import deploy_space, space_files

    def files_for(variables: dict[str, str]) -> dict[str, Path | bytes]:
        title = variables.get(variable("title")) or OUR_TITLE
        return space_files(title, train_tab=variables.get(variable("train_tab")) == "on")

    chosen, outline = chosen_page(args)
    variables = {variable("train_tab"): args.train_tab} if args.train_tab else {}
    if args.title:
        variables[variable("title")] = outline.title
    if args.tabs:
        if "train" in outline.tabs and not args.train_tab:
            raise SeqdemoError(
                "On a Gradio Space, the Train tab lets strangers use its processor. "
                "Add --train-tab on, or leave train out of --tabs."
            )
        variables[variable("tabs")] = ",".join(outline.tabs)
    for task, names in chosen.items():
        for name in names:
            _check_a_space_can_run(name, task)
        variables[variable(f"{task}_model")] = ",".join(names)
    if args.dry_run:
        print(*space_files(), sep="\n")
    else:
        print(deploy_space(args.repo, variables, files_for, private=args.private))


def _check_a_space_can_run(model: str, task: str) -> None:
    """Better to fail here than in the Space's build log."""
    from seqdemo.store.find import BUNDLED, HUB_NAME, open_model
    from seqdemo.store.hub import is_private
    from seqdemo.tasks import check_runs

    if model not in BUNDLED:
        if Path(model).exists() or not HUB_NAME.fullmatch(model):
            raise ModelError(
                f"A Space can't read {model} from your disk. Run `seqdemo push` on it first, "
                "and give its owner/name here. Or add --static."
            )
        if is_private(model):  # asks the Hub itself: a copy in our cache is no use to a Space
            note(f"{model} is private. Give the Space a read token, as its secret HF_TOKEN.")
    check_runs(open_model(model, task))
