"""`seqdemo generate`."""

import dataclasses
import sys
from argparse import ArgumentParser, Namespace

from seqdemo.cli.options import MODEL_HELP
from seqdemo.terminal import note, note_unknown

SUMMARY = "continue a prompt"


def add_options(parser: ArgumentParser) -> None:
    from seqdemo.models.text.writer import DEFAULT_LENGTH, DEFAULT_SAMPLING

    parser.add_argument("--model", metavar="M", help=MODEL_HELP)
    parser.add_argument("prompt", nargs="?", default="", metavar="PROMPT")
    for option, kind, metavar, meaning in [
        ("--length", int, "N", "tokens to write"),
        ("--temperature", float, "T", "0 is greedy"),
        ("--top-k", int, "K", "keep the K likeliest tokens, or with 0 all"),
        ("--top-p", float, "P", "keep the likeliest up to a total of P"),
        ("--repetition-penalty", float, "R", "1 is none"),
    ]:
        parser.add_argument(
            option, type=kind, metavar=metavar, help=f"{meaning}; default: %(default)s"
        )
    parser.set_defaults(length=DEFAULT_LENGTH, **dataclasses.asdict(DEFAULT_SAMPLING))
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same text")


def run(args: Namespace) -> None:
    from seqdemo.models.text.sampling import Sampling
    from seqdemo.models.text.writer import Writer, choose_seed

    sampling = Sampling(**{f.name: getattr(args, f.name) for f in dataclasses.fields(Sampling)})
    writer, seed = Writer.load(args.model), choose_seed(args.seed)
    tokens = writer.stream(args.prompt, length=args.length, sampling=sampling, seed=seed)
    note_unknown(writer.unknown(args.prompt))
    print(args.prompt, end="", flush=True)
    for token in tokens:
        print(token.text, end="", flush=True)
    print(flush=True)
    if args.seed is None and sys.stderr.isatty():
        note(f"To write this again, add --seed {seed}.")
