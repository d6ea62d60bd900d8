"""A text as the characters that a reader sees, and the gaps between them.

Gap i lies after character i. Only the plain spaces in a gap are ever changed, and the output is cut
from the input itself, so nothing else can be lost or normalised.
"""

import unicodedata

import numpy as np
import regex

from seqdemo.spacing.tags import SPACE, to_codes, to_text

# Code points that combine with a neighbour: accents, emoji parts, and decomposed Hangul (NFD).
_COMBINING = regex.compile(
    r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=Prepend}\p{GCB=RI}"
    r"\p{GCB=L}\p{GCB=V}\p{GCB=T}]"
)
_CLUSTER = regex.compile(r"\p{RI}\p{RI}(?![\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}])|\X")
_BREAKS = to_codes("\t\n\v\f\r\x1c\x1d\x1e\x1f\x85\u2028\u2029")  # these end a line or table cell
_FIXED_SPACE = "\u00a0"
_SPACES = to_codes(" \u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))))


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.view, self._offsets = compose(text)
        view = to_codes(self.view)
        is_break = np.isin(view, _BREAKS)
        self.at = np.flatnonzero(~(is_break | np.isin(view, _SPACES)))  # places in `view`
        self.codes = view[self.at]

        def gap_holds(marked: np.ndarray) -> np.ndarray:
            """For each gap, whether it holds a marked place. The end of the text counts as one."""
            counts = np.cumsum(marked)[self.at]
            return np.diff(counts, append=len(view) + 1) > 0

        self.ends_line = gap_holds(is_break)
        self.typed = (np.diff(self.at, append=0) > 1) & ~self.ends_line
        unusual = view != SPACE
        unusual[self.at] = False
        self.is_plain = ~gap_holds(unusual)  # empty, or nothing but ordinary spaces

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def lines(self) -> np.ndarray:
        """A (start, end) row for each line or table cell."""
        ends = np.flatnonzero(self.ends_line) + 1
        return np.stack([np.append(0, ends)[:-1], ends], axis=1)

    def gaps_within(self, spans: list[tuple[int, int]]) -> np.ndarray:
        """Mark the gaps between the characters of each (start, end) span of `view`."""
        start, end = np.searchsorted(self.at, np.array(spans, np.int64).reshape(-1, 2)).T
        depth = np.zeros(len(self) + 1, np.int64)
        np.add.at(depth, start, 1)
        np.add.at(depth, np.maximum(end - 1, start), -1)
        return np.cumsum(depth)[:-1] > 0

    def character_spans(self) -> np.ndarray:
        """A (start, end) row for each character, as places in the text."""
        return np.stack([self._offsets[self.at], self._offsets[self.at + 1]], axis=1)

    def with_spaces(self, wanted: np.ndarray) -> str:
        """The text with a space in each wanted gap. A wanted gap that has spaces stays as typed."""
        codes = to_codes(self.text)
        starts, ends = self.character_spans().T
        removed = np.flatnonzero(self.typed & ~wanted)
        change = np.zeros(len(codes) + 1, np.int8)
        change[ends[removed]], change[starts[removed + 1]] = 1, -1
        keep = np.cumsum(change[:-1], dtype=np.int8) == 0
        added = ends[wanted & ~self.typed]
        return to_text(np.insert(codes, added, SPACE)[np.insert(keep, added, True)])


def compose(text: str) -> tuple[str, np.ndarray]:
    """One code point for each grapheme cluster, and where in `text` each begins (and it ends)."""
    if not _COMBINING.search(text):
        return text, np.arange(len(text) + 1)
    clusters = _CLUSTER.findall(text)
    view = "".join([c if len(c) == 1 else _stand_in(c) for c in clusters])
    return view, np.cumsum([0, *map(len, clusters)])


def _stand_in(cluster: str) -> str:
    if cluster[0] == " ":  # a space that carries an accent is no longer just a space
        return _FIXED_SPACE
    return unicodedata.normalize("NFC", cluster[:3])[0]
