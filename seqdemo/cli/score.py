"""`seqdemo score`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seqdemo.cli.options import MODEL_HELP
from seqdemo.terminal import note_unknown
from seqdemo.textfiles import read_text

SUMMARY = "print a text's mean loss, in nats per token"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="M", help=MODEL_HELP)
    add("file", type=Path, metavar="FILE")


def run(args: Namespace) -> None:
    text = read_text(args.file)

    from seqdemo.text.writer import Writer

    result = Writer.load(args.model).score(text)
    note_unknown(result.unknown)
    print(
        f"{result.loss:.4f} nats per token; perplexity {result.perplexity:.2f}; "
        f"{result.tokens:,} tokens, {result.unknown_tokens:,} unknown"
    )
