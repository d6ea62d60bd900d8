"""`seqdemo lsp`. server.py talks to the editor, and checker.py to the proofreader."""

import gc
from argparse import SUPPRESS, ArgumentParser, Namespace

SUMMARY = "underline slips in an editor: a language server, on stdin and stdout"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help=SUPPRESS)  # many editors pass it


def run(args: Namespace) -> None:
    from seqdemo.cli.lsp.server import server

    gc.freeze()  # or a collection would go through all of lsprotocol, and hold up a keystroke
    server.start_io()
