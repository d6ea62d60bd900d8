"""`seqdemo space`. Plain text streams through here; space_files.py handles whole files."""

import os
import stat
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seqdemo.cli.options import MODEL_HELP
from seqdemo.documents.formats import FORMATS, format_of
from seqdemo.errors import InputError, check_number
from seqdemo.spacing.kinds import KINDS
from seqdemo.textfiles import check_encoding, read_blocks, stdin_blocks

SUMMARY = "correct the spaces in Korean text and documents"
STDIN = Path("-")


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="PATH", help="files and folders; default: stdin")
    add("--model", metavar="M", help=MODEL_HELP)

    add = parser.add_argument_group("spacing").add_argument
    add("--keep-spaces", action="store_true", help="only add spaces, never remove one")
    add("--words", type=Path, metavar="FILE", help="names and terms, one a line, spaced as wanted")
    add("--threshold", type=float, default=0.5, help="higher gives fewer spaces; default: 0.5")
    add(
        "--ignore",
        action="append",
        default=[],
        choices=KINDS,
        metavar="KIND",
        help=f"leave this kind of gap as typed; repeatable: {', '.join(KINDS)}",
    )
    add("--unwrap", action="store_true", help="rejoin hard-wrapped lines, as from a PDF or OCR")

    group = parser.add_argument_group("reading")
    add = group.add_argument
    add("--format", metavar="F", help=f"default: by extension. One of {', '.join(FORMATS)}")
    add("--encoding", metavar="E", help="such as cp949; default: detected")
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--column",
        action="append",
        default=[],
        metavar="NAME",
        help="a table's column or a JSON key to space; repeatable",
    )
    add("--all-columns", action="store_true", help="space every column or key")

    group = parser.add_argument_group("results (default: the spaced text or document, on stdout)")
    add = group.add_mutually_exclusive_group().add_argument
    add("-o", "--output", metavar="PATH", help="write to this file, or into this folder")
    add("--in-place", action="store_true", help="replace each file that changes")
    add("--check", action="store_true", help="list the changes, and exit with 1 if there are any")
    add = group.add_mutually_exclusive_group().add_argument
    add("--diff", action="store_true", help="print the changes as a unified diff")
    add("--json", action="store_true", help="print the changes as JSON, with their reasons")
    add("--tags", action="store_true", help="print each character's tag: 1 if a space follows")
    add = group.add_argument
    add("--track-changes", action="store_true", help="in a DOCX, make each fix a tracked change")


def run(args: Namespace) -> int:
    from seqdemo.spacing.words import WordList

    check_number("threshold", args.threshold, 0, 1)
    args.encoding = args.encoding and check_encoding(args.encoding)
    args.format = args.format and format_of("", args.format)
    args.files = args.files or [STDIN]
    options = {
        "keep_spaces": args.keep_spaces,
        "words": WordList.read(args.words) if args.words else None,
        "threshold": args.threshold,
        "ignore": args.ignore,
    }
    for path in args.files:
        if is_stdout(path):
            name = "The input" if path == STDIN else path
            raise InputError("{name} is both input and output. Write to another file.", name=name)

    if prints_result(args) and all(_is_plain_text(path, args) for path in args.files):
        _stream(args, options)
        return 0
    if args.tags:
        raise InputError("--tags works only on plain text that goes to stdout.")
    from seqdemo.cli.space_files import Batch

    return Batch(args, options).run()


def prints_result(args: Namespace) -> bool:
    return not (args.output or args.in_place or args.check or args.diff or args.json)


def is_stdout(path: Path) -> bool:
    """`space a.txt >> a.txt` would read its own output without end, as would `< a.txt`."""
    output = os.fstat(sys.stdout.fileno())
    if not stat.S_ISREG(output.st_mode) or not (path == STDIN or path.exists()):
        return False
    return os.path.samestat(os.fstat(0) if path == STDIN else path.stat(), output)


def _is_plain_text(path: Path, args: Namespace) -> bool:
    for_documents = args.column or args.all_columns or args.track_changes
    return not (for_documents or path.is_dir()) and format_of(str(path), args.format) == "text"


def _stream(args: Namespace, options: dict[str, Any]) -> None:
    from seqdemo.spacing.spacer import Spacer

    total = sum(path.stat().st_size for path in args.files if path != STDIN)
    spacer = Spacer.load(args.model)
    for block in _blocks(args, total):
        result = spacer.space(spacer.unwrap(block) if args.unwrap else block, **options)
        print(result.tag_text() if args.tags else result.text, end="", flush=True)


def _blocks(args: Namespace, total_bytes: int) -> Iterator[str]:
    for index, blocks in enumerate(_inputs(args.files, args.encoding, total_bytes), 1):
        block = "\n"
        # To unwrap a text, one must know how long its lines are.
        for block in filter(None, ["".join(blocks)]) if args.unwrap else blocks:
            yield block
        if index < len(args.files) and not block.endswith(("\n", "\r")):
            yield "\n"  # or the next file would go on in this one's last line


def _inputs(paths: list[Path], encoding: str | None, total_bytes: int) -> Iterator[Iterator[str]]:
    if paths == [STDIN]:
        yield stdin_blocks(encoding)
        return
    from tqdm import tqdm

    def file_blocks(path: Path) -> Iterator[str]:
        before = progress.n
        with open(path, "rb") as stream:
            for block in read_blocks(stream, str(path), encoding):
                yield block
                if stream.seekable():
                    progress.update(before + stream.tell() - progress.n)

    with tqdm(total=total_bytes, unit="B", unit_scale=True, delay=2, leave=False) as progress:
        for path in paths:
            yield stdin_blocks(encoding) if path == STDIN else file_blocks(path)
