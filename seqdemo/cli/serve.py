"""`seqdemo serve`."""

import os
from argparse import ArgumentParser, Namespace

from seqdemo.cli.options import TASKS, chosen_models, model_variable

SUMMARY = "open the page"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default=os.getenv("GRADIO_SERVER_NAME"), help="default: 127.0.0.1")
    add("--port", type=int, help="default: GRADIO_SERVER_PORT, or the first free one from 7860")
    add("--open", action="store_true", help="show the page in your browser")
    add(
        "--train-tab",
        choices=["auto", "on", "off"],
        default=os.getenv("SEQDEMO_TRAIN_TAB", "auto"),
        help="auto: only on loopback, and not on a Space; or set SEQDEMO_TRAIN_TAB",
    )
    add_model_options(parser)


def add_model_options(parser: ArgumentParser) -> None:
    for task in TASKS:
        variable = model_variable(task)
        parser.add_argument(
            f"--{task}-model",
            default=os.getenv(variable),
            metavar="M[,M]",
            help=f"the models that visitors choose from; or set {variable}",
        )


def run(args: Namespace) -> None:
    from seqdemo.web.server.launch import serve

    serve(
        chosen_models(args),
        host=args.host,
        port=args.port,
        train_tab=args.train_tab,
        open_browser=args.open,
    )
