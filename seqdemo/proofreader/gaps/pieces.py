"""Cut a text into pieces to space one by one, so that memory doesn't grow with a line's length."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from seqdemo.proofreader.gaps.layout import BREAKS

PIECE = 60_000  # characters
OVERLAP = 2_000  # at a cut inside a line: more than the network, or a rule for a tag, looks ahead
_UP_TO_LAST_BREAK = re.compile(rf"(?s).*[{BREAKS}]")


class Piece(NamedTuple):
    """Places in the text. A piece decides the gaps after the characters from `start` to `end`."""

    read_from: int
    start: int
    end: int
    read_to: int


def cut_pieces(text: str) -> Iterator[Piece]:
    """Whole lines where possible. Where a longer line is cut depends on that line alone."""
    read_from = start = 0
    while start < len(text):
        end = start + PIECE
        if end < len(text) and not _UP_TO_LAST_BREAK.match(text, start, end):
            end = _advance(text, start, PIECE)
        if end >= len(text):
            end = read_to = read_next = len(text)
        elif lines := _UP_TO_LAST_BREAK.match(text, start, end):
            end = read_to = read_next = lines.end()
        else:
            read_next = _advance(text, start, PIECE - OVERLAP)
            read_to = _advance(text, end, OVERLAP)
        yield Piece(read_from, start, end, read_to)
        read_from, start = read_next, end


def _advance(text: str, start: int, characters: int) -> int:
    """Single spaces don't count, so that a second run cuts the line at the same places."""
    stretch = re.compile(rf"(?s)(?: ?.){{0,{characters}}}+").match(text, start)
    return stretch.end() if stretch else start
