"""`seqdemo site`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from seqdemo.cli.page_options import add_page_options, chosen_page
from seqdemo.terminal import note

SUMMARY = "write the page as static files, which run in the visitor's browser"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT", help="a new folder, or an earlier build")
    add_page_options(parser)


def run(args: Namespace) -> None:
    from seqdemo.web.site.build import site_files
    from seqdemo.web.site.folder import check_destination, write_site

    out = args.out.expanduser()
    check_destination(out)
    files = site_files(*chosen_page(args))
    write_site(out, files)
    megabytes = sum(map(len, files.values())) / 1e6
    note(
        f"Wrote {megabytes:.0f} MB to {out}. To try it, run: "
        f"python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(out))}"
    )
