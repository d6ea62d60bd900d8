"""A text as the characters that a reader sees, and the gaps between them.

Gap i lies after character i. Only the plain spaces in a gap are ever changed, and the output is cut
from the input itself, so nothing else can be lost or normalised.
"""

import re
import unicodedata
from functools import cached_property

import numpy as np

from seqdemo.models.spacing.tags import SPACE, to_codes, to_text

# Zero-width spaces, soft hyphens and marks of direction: they count with the character before.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
BREAKS = "\t\n\v\f\r\x1c\x1d\x1e\x1f\x85\u2028\u2029"  # these end a line or table cell
BLANKS = " \u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))) + INVISIBLE

# Two of these side by side are always two characters: Latin, signs, kana, Chinese and Hangul.
_SIMPLE = (
    r"\x00-\xac\xae-\u02ff\u2010-\u2027\u2030-\u205f\u2070-\u20cf\u2100-\u2bff\u3000-\u3029"
    r"\u3041-\u3096\u30a0-\u30ff\u3131-\u3163\u3200-\u33ff\u4e00-\u9fff가-힣\uff01-\uff5e"
)
_STRETCH = re.compile(rf"(?:[^{_SIMPLE}]+[{_SIMPLE}]?)+")
NEARBY = 60  # characters to either side
WIDEST = 256  # spaces in a gap that can be reset
_FIXED_SPACE = "\u00a0"


def is_one_of(codes: np.ndarray, characters: str) -> np.ndarray:
    known = to_codes(characters)
    table = np.zeros(known.max() + 2, bool)  # its last item stands for all larger codes
    table[known] = True
    return table.take(codes, mode="clip")


def is_syllable(codes: np.ndarray) -> np.ndarray:
    return (codes >= ord("가")) & (codes <= ord("힣"))


def is_korean(codes: np.ndarray) -> np.ndarray:
    return is_syllable(codes) | ((codes >= ord("ㄱ")) & (codes <= ord("ㅣ")))


class Layout:
    def __init__(self, text: str) -> None:
        self.view, offsets = compose(text)  # the text with one code point for each character
        view = to_codes(self.view)
        self._text, self._offsets = text, offsets
        self.at = np.flatnonzero(~is_one_of(view, BREAKS + BLANKS))  # each one's place in `view`
        self.codes = view[self.at]
        self.positions = offsets[self.at + 1]  # where in the text each gap begins

        widths = np.diff(self.at, append=len(view)) - 1
        breaks_so_far = np.cumsum(is_one_of(view, BREAKS))[self.at]
        self.ends_line = np.diff(breaks_so_far, append=len(view) + 1) > 0  # so does the text's end
        self.typed = (widths > 0) & ~self.ends_line
        one_space = (widths == 1) & (view.take(self.at + 1, mode="clip") == SPACE)
        self.is_plain = ((widths == 0) | one_space) & ~self.ends_line

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def lines(self) -> np.ndarray:
        """A (start, end) row for each line or table cell."""
        ends = np.flatnonzero(self.ends_line) + 1
        return np.stack([np.append(0, ends)[:-1], ends], axis=1)

    @cached_property
    def surplus(self) -> np.ndarray:
        """In a gap of several plain spaces and nothing else: how many there are beyond one."""
        widths = np.diff(self.at, append=self.at[-1] + 1) - 1
        spaces = np.diff(np.cumsum(to_codes(self.view) == SPACE)[self.at], append=-1)
        return np.where((spaces == widths) & (widths > 1) & (widths <= WIDEST), widths - 1, 0)

    @cached_property
    def is_letter_or_digit(self) -> np.ndarray:
        """Not a lone ㅇ or ㅋ, which serve as a bullet or a smile."""
        found = is_syllable(self.codes)
        others, which = np.unique(self.codes[~found], return_inverse=True)
        letters = [
            (c.isalpha() or c.isdecimal()) and not "ㄱ" <= c <= "ㆎ" for c in to_text(others)
        ]
        found[~found] = np.array(letters, bool)[which]
        return found

    def spelled_out(self) -> tuple[np.ndarray, np.ndarray]:
        """All code points of the characters, and where among them each begins (and the last ends).

        `codes` has only the first of each, and so lacks the vowel signs of Hindi or Tamil.
        """
        if len(self.view) == len(self._text):
            return self.codes, np.arange(len(self) + 1)
        places = zip(self._offsets[self.at].tolist(), self.positions.tolist(), strict=True)
        whole = [unicodedata.normalize("NFC", self._text[start:end]) for start, end in places]
        return to_codes("".join(whole)), np.cumsum([0, *map(len, whole)])

    def nearby_sums(self, marked: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """For each of `gaps`, how many are marked nearby, in the same line."""
        starts, ends = self.lines[np.searchsorted(self.lines[:, 1], gaps, side="right")].T
        first, last = np.maximum(gaps - NEARBY, starts), np.minimum(gaps + NEARBY + 1, ends)
        so_far = np.zeros((*marked.shape[:-1], len(self) + 1), np.int32)
        np.cumsum(marked, axis=-1, out=so_far[..., 1:])
        return so_far.take(last, axis=-1) - so_far.take(first, axis=-1)

    def in_lines_with(self, marked: np.ndarray) -> np.ndarray:
        """For each character, whether any in its line is marked."""
        starts, ends = self.lines.T
        return np.repeat(np.logical_or.reduceat(marked, starts), ends - starts)

    def line_sums(self, marked: np.ndarray) -> np.ndarray:
        """For each character, how many in its line are marked."""
        starts, ends = self.lines.T
        return np.repeat(np.add.reduceat(marked, starts, dtype=np.int32), ends - starts)

    def gaps_within(self, spans: list[tuple[int, int]]) -> np.ndarray:
        """Mark the gaps between the characters of each (start, end) span of `view`."""
        start, end = self._characters_of(spans).T
        depth = np.zeros(len(self) + 1, np.int32)
        np.add.at(depth, start, 1)
        np.add.at(depth, np.maximum(end - 1, start), -1)
        return np.cumsum(depth)[:-1] > 0

    def gaps_beside(self, spans: list[tuple[int, int]]) -> np.ndarray:
        """Mark the gap before and the gap after each span."""
        marked = np.zeros(len(self), bool)
        marked[self._characters_of(spans) - 1] = True
        return marked

    def _characters_of(self, spans: list[tuple[int, int]]) -> np.ndarray:
        return np.searchsorted(self.at, np.array(spans, np.int64).reshape(-1, 2))


def is_simple(text: str) -> bool:
    """Whether each code point is a character of its own."""
    return not _STRETCH.search(text)


def compose(text: str) -> tuple[str, np.ndarray]:
    """One code point for each grapheme cluster, and where in `text` each begins (and it ends)."""
    begins_cluster = np.ones(len(text) + 1, bool)
    pieces, done = [], 0
    for stretch in _STRETCH.finditer(text):
        start = max(done, stretch.start() - 1)  # an accent needs the letter before it
        pieces.append(text[done:start])
        done = start
        for cluster in _clusters(text[start : stretch.end()]):
            pieces.append(_stand_in(cluster))
            begins_cluster[done + 1 : done + len(cluster)] = False
            done += len(cluster)
    return "".join([*pieces, text[done:]]), np.flatnonzero(begins_cluster)


def _clusters(text: str) -> list[str]:
    from wcwidth import iter_graphemes  # slow to import, and most texts never get here

    clusters: list[str] = []
    for cluster in iter_graphemes(text):
        if cluster[0] in INVISIBLE and clusters:
            clusters[-1] += cluster
        else:
            clusters.append(cluster)
    return clusters


def _stand_in(cluster: str) -> str:
    if len(cluster) == 1:
        return cluster
    if cluster[0] == " ":  # a space that carries an accent is no longer just a space
        return _FIXED_SPACE
    return unicodedata.normalize("NFC", cluster[:3])[0]
