"""`seqdemo serve`."""

import os
from argparse import ArgumentParser, Namespace

from seqdemo.cli.page_options import add_page_options, chosen_page, variable

SUMMARY = "open the page"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default=os.getenv("GRADIO_SERVER_NAME"), help="default: 127.0.0.1")
    add("--port", type=int, help="default: GRADIO_SERVER_PORT, or the first free one from 7860")
    add("--open", action="store_true", help="show the page in your browser")
    add(
        "--train-tab",
        choices=["auto", "on", "off"],
        default=os.getenv(variable("train_tab"), "auto"),
        help=f"auto: only on loopback, and not on a Space; or set {variable('train_tab')}",
    )
    add_page_options(parser)


def run(args: Namespace) -> None:
    from seqdemo.web.server.launch import serve

    serve(
        *chosen_page(args),
        host=args.host,
        port=args.port,
        train_tab=args.train_tab,
        open_browser=args.open,
    )
