"""A document's Korean prose as plain lines, to learn from or to measure on."""

import re
from collections.abc import Iterator

from seqdemo.proofreader.documents.document import Document
from seqdemo.proofreader.documents.prose import CODE, KOREAN, OPAQUE

_MARK = re.compile(f"[{OPAQUE}{CODE}]")


def korean_passages(document: Document) -> Iterator[str]:
    """A passage is cut wherever code or the like stood: closing the hole would invent a phrase."""
    for passage in document.text.splitlines():
        pieces = _MARK.split(passage)
        for number, piece in enumerate(pieces):
            words = piece.split()  # at FIXED_SPACE too
            # What touches a mark is only a part of a word, such as the particle in `print`를.
            if number > 0 and not piece[:1].isspace():
                words = words[1:]
            if number < len(pieces) - 1 and not piece[-1:].isspace():
                words = words[:-1]
            if KOREAN.search(line := " ".join(words)):
                yield line
