"""The command line's options. It imports no TensorFlow or Gradio, so --help answers at once."""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import Any, NoReturn

from seqdemo import __version__
from seqdemo.store.find import model_variable
from seqdemo.terminal import run_command

TASKS = ("addition", "text", "spacing")
MODEL_HELP = "a bundled name, a folder, or a Hub repo as owner/name[@revision]"


class Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Lets -5+3 through as a question, which then gets a better message than "unknown option".
        self._negative_number_matcher = re.compile(r"-[\d.]")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see {self.prog} --help)\n")


def build_parser() -> Parser:
    parser = Parser(
        prog="seqdemo",
        description="Small recurrent networks that add, write like Shakespeare and space Korean.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, model: bool = False) -> Any:
        add = commands.add_parser(name, help=summary, description=summary).add_argument
        if model:
            add("--model", metavar="M", help=MODEL_HELP)
        return add

    add = command("add", "answer sums such as 123+456, one a line", model=True)
    add("questions", nargs="*", metavar="QUESTION", help="default: the lines of standard input")

    add = command("generate", "continue a prompt", model=True)
    add("prompt", nargs="?", default="", metavar="PROMPT")
    add("--length", type=int, default=400, metavar="N", help="tokens to write; default: 400")
    add("--temperature", type=float, metavar="T", help="0 is greedy; default: 0.8")
    add("--top-k", type=int, metavar="K", help="keep the K likeliest tokens; default: all")
    add(
        "--top-p", type=float, metavar="P", help="keep the likeliest up to a total of P; default: 1"
    )
    add("--repetition-penalty", type=float, metavar="R", help="from 1 (none, the default) to 5")
    add("--seed", type=int, metavar="S", help="the same seed gives the same text")

    add = command("score", "print a text's mean loss, in nats per token", model=True)
    add("file", type=Path, metavar="FILE")

    add = command("space", "correct the spaces in Korean text", model=True)
    add("files", nargs="*", type=Path, metavar="FILE", help="default: standard input")
    add("--keep-spaces", action="store_true", help="only add spaces, never remove one")
    add("--words", type=Path, metavar="FILE", help="names and terms, one a line, spaced as wanted")
    add("--threshold", type=float, default=0.5, help="higher gives fewer spaces; default: 0.5")
    add("--tags", action="store_true", help="print each character's tag: 1 if a space follows")

    add = command("serve", "open the page")
    add("--host", default=os.getenv("GRADIO_SERVER_NAME"), help="default: 127.0.0.1")
    add("--port", type=int, help="default: GRADIO_SERVER_PORT, or the first free one from 7860")
    add("--open", action="store_true", help="show the page in your browser")
    add(
        "--train-tab",
        choices=["auto", "on", "off"],
        default=os.getenv("SEQDEMO_TRAIN_TAB", "auto"),
        help="auto: only on loopback, and not on a Space; or set SEQDEMO_TRAIN_TAB",
    )
    for task in TASKS:
        variable = model_variable(task)
        add(
            f"--{task}-model",
            default=os.getenv(variable),
            metavar="M[,M]",
            help=f"the models that visitors choose from; or set {variable}",
        )

    add = command("push", "upload a model to the Hugging Face Hub")
    add("folder", metavar="FOLDER", help="a model folder or a bundled name")
    add("repo", metavar="REPO", help="owner/name")
    add("--private", action="store_true", help="keep the repo private")

    add = command("deploy", "create or update a Hugging Face Space that runs the page")
    add("repo", metavar="REPO", help="owner/name")
    add("--private", action="store_true", help="keep the Space private")
    add("--dry-run", action="store_true", help="list what would be uploaded, and stop")
    for task in TASKS:
        add(f"--{task}-model", metavar="M[,M]", help="Hub repos or bundled names")
    return parser


def main(arguments: list[str] | None = None) -> NoReturn:
    args = build_parser().parse_args(arguments)
    # UTF-8 whatever the locale, and line ends exactly as they came in.
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")  # type: ignore[union-attr]

    from seqdemo import commands

    run_command(lambda: getattr(commands, args.command)(args))
