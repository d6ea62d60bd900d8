"""`seqdemo generate`."""

import dataclasses
from argparse import ArgumentParser, Namespace

from seqdemo.cli.options import MODEL_HELP
from seqdemo.terminal import note_unknown

SUMMARY = "continue a prompt"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="M", help=MODEL_HELP)
    add("prompt", nargs="?", default="", metavar="PROMPT")
    add("--length", type=int, default=400, metavar="N", help="tokens to write; default: 400")
    add("--temperature", type=float, metavar="T", help="0 is greedy; default: 0.8")
    add("--top-k", type=int, metavar="K", help="keep the K likeliest tokens; default: all")
    add(
        "--top-p", type=float, metavar="P", help="keep the likeliest up to a total of P; default: 1"
    )
    add("--repetition-penalty", type=float, metavar="R", help="from 1 (none, the default) to 5")
    add("--seed", type=int, metavar="S", help="the same seed gives the same text")


def run(args: Namespace) -> None:
    from seqdemo.text.sampling import Sampling

    options = {field.name: getattr(args, field.name) for field in dataclasses.fields(Sampling)}
    sampling = Sampling(**{name: value for name, value in options.items() if value is not None})

    from seqdemo.text.writer import Writer

    writer = Writer.load(args.model)
    tokens = writer.stream(args.prompt, length=args.length, sampling=sampling, seed=args.seed)
    note_unknown(writer.unknown(args.prompt))
    print(args.prompt, end="", flush=True)
    for token in tokens:
        print(token.text, end="", flush=True)
    print()
