"""`seqdemo push`."""

from argparse import ArgumentParser, Namespace

SUMMARY = "upload a model to the Hugging Face Hub"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="a model folder or a bundled name")
    add("repo", metavar="REPO", help="owner/name")
    add("--private", action="store_true", help="keep the repo private")


def run(args: Namespace) -> None:
    from seqdemo.store.find import open_model
    from seqdemo.store.push import check_can_upload, push_model
    from seqdemo.tasks import check_runs

    check_can_upload(args.repo)
    check_runs(open_model(args.folder))
    print(push_model(args.folder, args.repo, private=args.private))
