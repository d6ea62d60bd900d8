"""`seqdemo space`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from seqdemo.cli.options import MODEL_HELP
from seqdemo.errors import InputError, check_number
from seqdemo.textfiles import read_blocks, stdin_blocks

SUMMARY = "correct the spaces in Korean text"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="M", help=MODEL_HELP)
    add("files", nargs="*", type=Path, metavar="FILE", help="default: standard input")
    add("--keep-spaces", action="store_true", help="only add spaces, never remove one")
    add("--words", type=Path, metavar="FILE", help="names and terms, one a line, spaced as wanted")
    add("--threshold", type=float, default=0.5, help="higher gives fewer spaces; default: 0.5")
    add("--tags", action="store_true", help="print each character's tag: 1 if a space follows")


def run(args: Namespace) -> None:
    from seqdemo.spacing.words import WordList

    check_number("threshold", args.threshold, 0, 1)
    words = WordList.read(args.words) if args.words else None
    _refuse_output_into_input(args.files)

    from seqdemo.spacing.spacer import Spacer

    spacer = Spacer.load(args.model)
    for block in _file_blocks(args.files) if args.files else stdin_blocks():
        result = spacer.space(
            block, keep_spaces=args.keep_spaces, words=words, threshold=args.threshold
        )
        print(result.tag_text() if args.tags else result.text, end="", flush=True)


def _file_blocks(paths: list[Path]) -> Iterator[str]:
    total = sum(path.stat().st_size for path in paths)
    with tqdm(total=total, unit="B", unit_scale=True, delay=2, leave=False) as progress:
        for index, path in enumerate(paths):
            block, before = "\n", progress.n
            with open(path, "rb") as stream:
                for block in read_blocks(stream, str(path)):
                    yield block
                    if stream.seekable():
                        progress.update(before + stream.tell() - progress.n)
            if index < len(paths) - 1 and not block.endswith(("\n", "\r")):
                yield "\n"  # or the next file would go on in this one's last line


def _refuse_output_into_input(paths: list[Path]) -> None:
    """`space a.txt >> a.txt` would read its own output without end."""
    output = os.fstat(sys.stdout.fileno())
    for path in paths:
        if os.path.samestat(path.stat(), output) and path.is_file():
            raise InputError("{name} is both input and output. Write to another file.", name=path)
