"""`seqdemo deploy`."""

from argparse import ArgumentParser, Namespace

from seqdemo.cli.options import TASKS, chosen_models

SUMMARY = "create or update a Hugging Face Space that runs the page"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("repo", metavar="REPO", help="owner/name")
    add("--private", action="store_true", help="keep the Space private")
    add("--dry-run", action="store_true", help="list what would be uploaded, and stop")
    for task in TASKS:
        add(f"--{task}-model", metavar="M[,M]", help="Hub repos or bundled names")


def run(args: Namespace) -> None:
    from seqdemo.store.deploy import deploy_space, space_files

    models = chosen_models(args)
    if args.dry_run:
        print(*space_files(args.repo, models), sep="\n")
    else:
        print(deploy_space(args.repo, models, private=args.private))
