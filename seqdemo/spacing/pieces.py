"""Cut a text into pieces to space one by one, so that memory doesn't grow with a line's length."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from seqdemo.spacing.layout import BREAKS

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
    start = 0
    while start < len(text):
        end = start + PIECE
        if end >= len(text):
            end = len(text)
        elif lines := _UP_TO_LAST_BREAK.match(text, start, end):
            end = lines.end()
        in_line_at_start = start > 0 and text[start - 1] not in BREAKS
        in_line_at_end = end < len(text) and text[end - 1] not in BREAKS
        yield Piece(start - OVERLAP * in_line_at_start, start, end, end + OVERLAP * in_line_at_end)
        start = end
