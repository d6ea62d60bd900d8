"""`seqdemo space`. Plain text for stdout goes through stream.py, and all else through batch.py."""

import atexit
import gc
import os
from argparse import Namespace
from pathlib import Path

from seqdemo.cli.space.options import STDIN, add_options, is_stdout, prints_result
from seqdemo.errors import InputError
from seqdemo.proofreader.documents.formats import format_of

__all__ = ["SUMMARY", "add_options", "run"]

SUMMARY = "correct the spaces in Korean text and documents"


def run(args: Namespace) -> int:
    _start_and_end_quickly()
    args.format = args.format and format_of("", args.format)
    args.files = args.files or [STDIN]
    for path in args.files:
        if is_stdout(path):
            name = "The input" if path == STDIN else path
            raise InputError("{name} is both input and output. Write to another file.", name=name)

    if args.changed is not None and (STDIN in args.files or args.unwrap or args.tags):
        raise InputError("--changed needs a file or folder, and can't go with --unwrap or --tags.")

    if prints_result(args) and all(_is_plain_text(path, args) for path in args.files):
        from seqdemo.cli.space.stream import stream

        stream(args)
        return 0
    if args.tags:
        raise InputError("--tags works only on plain text that goes to stdout.")
    from seqdemo.cli.space.batch import Batch

    return Batch(args).run()


def _start_and_end_quickly() -> None:
    """Together these save a tenth of the time that one sentence takes."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would look in every package
    gc.set_threshold(50_000)  # imports make many objects, and no garbage
    atexit.register(gc.freeze)  # nor is there a point in collecting any at the end


def _is_plain_text(path: Path, args: Namespace) -> bool:
    for_documents = args.column or args.all_columns or args.track_changes
    if for_documents or args.changed is not None or path.is_dir():
        return False
    return format_of(str(path), args.format) == "text"
