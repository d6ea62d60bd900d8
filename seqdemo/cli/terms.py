"""`seqdemo terms`. It reads the files that `space --check` would, with the same settings."""

import sys
from argparse import ArgumentParser, Namespace
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from seqdemo.cli.space.options import STDIN, add_reading_options, check_of
from seqdemo.errors import InputError
from seqdemo.terminal import as_text, cause_of, note

if TYPE_CHECKING:
    from seqdemo.proofreader.documents.document import Document
    from seqdemo.proofreader.terms import Spelling

SUMMARY = "list the Korean terms that documents write both spaced and joined"
PLACES = 3  # that are shown for a spelling. `space --words --check` lists them all


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="PATH", help="files and folders")
    add("--as-words", action="store_true", help="print the commoner spellings, for space --words")
    add_reading_options(parser)


def run(args: Namespace) -> int:
    from seqdemo.proofreader.terms import find_terms

    documents, errors = _read_all(args)
    if not documents and not errors:
        raise InputError("There is no document to read in {name}.", name=args.files[0])
    # Each text begins with a line end, so no term runs from one into the next.
    terms = find_terms("".join(document.text for document in documents))
    starts = [0, *accumulate(len(document.text) for document in documents)]
    for term in terms:
        if args.as_words:
            print(term[0].text)
            continue
        print(", ".join(f"{one.text} ({len(one.starts):,})" for one in term))
        for spelling in term:
            for place in _places(spelling, documents, starts):
                print(as_text(f"  {place}: {spelling.text}"))
    note(f"Terms written both ways: {len(terms):,}. Files read: {len(documents):,}.")
    return int(errors > 0)


def _read_all(args: Namespace) -> tuple[list["Document"], int]:
    """The documents, and the number of errors. A bad file is reported, and the rest go on."""
    from seqdemo.cli.space.plan import Plan
    from seqdemo.cli.space.settings import SettingsTree
    from seqdemo.proofreader.documents import NoColumnError, format_of, read

    args = Namespace(**vars(check_of()) | vars(args))
    plan = Plan(args, SettingsTree(args))
    documents, errors = [], list[Exception](plan.unreadable)
    for path, why in plan.passed_over.items():
        note(as_text(f"skipped: {path}: {why}."))
    for job in plan.jobs:
        try:
            format = format_of(job.name, args.format)  # refuse a video before reading it
            data = sys.stdin.buffer.read() if job.path == STDIN else job.path.read_bytes()
            options = job.settings.for_reader
            documents.append(read(data, job.name, format=format, need_each_column=False, **options))
        except (InputError, OSError) as error:
            if isinstance(error, NoColumnError) and plan.is_many:
                note(as_text(f"skipped: {error}"))
            else:
                errors.append(error)
    for cause in map(cause_of, errors):
        note(as_text(f"error: {cause}"))
    return documents, len(errors)


def _places(spelling: "Spelling", documents: list["Document"], starts: list[int]) -> Iterator[str]:
    """`starts` says where each document's text begins in the text of all."""
    import numpy as np

    for start in spelling.starts[:PLACES]:
        number = bisect_right(starts, start) - 1
        document = documents[number]
        # A document knows where edits fall, such as a space after the term's first character.
        for place in document.places(np.array([[start - starts[number] + 1, 0]])):
            yield f"{document.file.name}:{place.line or place.label}"
