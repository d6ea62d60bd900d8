"""The command line: a module for each command, with its options beside its handler.

A handler imports its task itself, so that --help and the other commands don't wait for it.
"""

import re
import sys
from typing import NoReturn

from seqdemo import __version__
from seqdemo.cli import (
    add,
    deploy,
    export,
    generate,
    lsp,
    push,
    recall,
    score,
    serve,
    site,
    space,
    terms,
    train,
)
from seqdemo.cli.options import Parser, add_commands
from seqdemo.terminal import run_command

COMMANDS = (
    *(add, generate, score, recall, space, terms, lsp),
    *(serve, site, train, export, push, deploy),
)


def build_parser() -> Parser:
    parser = Parser(
        prog="seqdemo",
        description="Small recurrent networks that add, write like Shakespeare and space Korean.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    add_commands(parser, COMMANDS)
    return parser


def main(arguments: list[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["add"]:
        # After a space, -5+3 is a question, and gets a better message than "unknown option".
        arguments = [re.sub(r"^-(?=[\d.])", " -", word) for word in arguments]
    args = build_parser().parse_args(arguments)
    args.command = ["seqdemo", *arguments]  # for a model's card
    # UTF-8 whatever the locale, and line ends exactly as they came in.
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")  # type: ignore[union-attr]
    # A check keeps 1 for its findings.
    run_command(lambda: args.run(args), error_status=2 if getattr(args, "check", False) else 1)
