"""The prose of one source text, and where in the source each of its characters lies.

A format's parser adds the prose piece by piece. Edits to the prose then map back to single spaces
in the source, which is never written anew.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

OPAQUE = "\ufffc"  # something in a sentence that isn't prose: the gaps beside it stay as typed
FIXED_SPACE = "\u00a0"  # white space that must stay, such as a line end inside a paragraph
KOREAN = re.compile("[가-힣\u1100-\u11ff\u3131-\u318e]")
LINE_END = re.compile(r"\r\n?|\n")

Splice = tuple[int, int, str]  # put this text in place of source[start:end]


class Fixes(NamedTuple):
    """Single spaces to add or remove, in source order."""

    edit: np.ndarray  # the number of the edit that each belongs to
    at: np.ndarray  # an offset in the source
    removes: np.ndarray

    def only(self, wanted: np.ndarray | slice) -> "Fixes":
        return Fixes(self.edit[wanted], self.at[wanted], self.removes[wanted])

    def within(self, start: int, end: int) -> slice:
        return slice(*np.searchsorted(self.at, (start, end)))

    def splices(self) -> Iterator[Splice]:
        for first in range(0, len(self.at), 1 << 16):
            _, at, removes = self.only(slice(first, first + (1 << 16)))
            texts = np.where(removes, "", " ").tolist()
            yield from zip(at.tolist(), (at + removes).tolist(), texts, strict=True)


class Prose:
    def __init__(self, source: str) -> None:
        self.source = source
        self._texts = ["\n"]
        self._starts = array("q", [0])
        self._widths = array("q", [0])  # source characters for each of a piece's; 0 if it has none
        self._moved: dict[int, int] = {}  # piece -> where a space after it goes
        self._labelled, self._labels = [0], [""]

    def add(self, text: str, start: int, width: int = 1) -> None:
        """Add prose that lies at `start`. Escapes such as \\uac00 are `width` characters each."""
        if text:
            self._texts.append(text)
            self._starts.append(start)
            self._widths.append(width)

    def add_escape(self, character: str, start: int, end: int) -> None:
        """Add what source[start:end] stands for. An escaped space is never removed."""
        if len(character) != 1:
            self.add_mark(OPAQUE)
        else:
            self.add(FIXED_SPACE if character == " " else character, start, end - start)

    def add_mark(self, mark: str) -> None:
        """Add OPAQUE, FIXED_SPACE or a line end, for the network to read."""
        if self._widths[-1] or self._texts[-1] != mark:
            self.add(mark, 0, 0)

    def new_passage(self, label: str | None = None) -> None:
        """What follows is read on its own. `label` tells users where it is."""
        self.add_mark("\n")
        if label is not None:
            self._labelled.append(len(self._texts))
            self._labels.append(label)

    def move_space(self, offset: int) -> None:
        """A space after the prose so far goes at `offset`: past a closing tag, for example."""
        self._moved[len(self._texts) - 1] = offset

    @cached_property
    def text(self) -> str:
        """The passages, each after a line end. Add nothing once you have asked for it."""
        return "".join(self._texts)

    def locate(self, edits: np.ndarray) -> Fixes:
        """Where (position, removed) edits of `text` fall in the source, if they can be made."""
        positions, removed = edits.T
        # A row for each space: one that goes in is tied to the character before it.
        counts = np.maximum(removed, 1)
        edit = np.repeat(np.arange(len(edits)), counts)
        removes = removed[edit] > 0
        nth = np.arange(len(edit)) - (np.cumsum(counts) - counts)[edit]
        character = np.where(removes, positions[edit] + nth, positions[edit] - 1)

        piece, at, width = self._find(character)
        at = np.where(removes, at, at + width)
        moved = np.full(len(self._texts), -1, np.int64)
        moved[list(self._moved)] = list(self._moved.values())
        ends_piece = character + 1 == self._positions[piece + 1]
        at = np.where(~removes & ends_piece & (moved[piece] >= 0), moved[piece], at)

        codes = np.frombuffer(f"{self.text}\n".encode("utf-32-le", "surrogatepass"), np.uint32)
        walls = [ord(character) for character in f"{OPAQUE}{FIXED_SPACE}\r\n\t"]
        refused = np.isin(codes[positions - 1], walls) | np.isin(codes[positions + removed], walls)
        refused[edit[removes & ((width != 1) | (codes[character] != ord(" ")))]] = True
        return Fixes(edit, at, removes).only(~refused[edit])

    def labels(self, positions: np.ndarray) -> list[str]:
        pieces = self._find(positions)[0].tolist()
        return [self._labels[bisect_right(self._labelled, piece) - 1] for piece in pieces]

    def _find(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For characters of `text`: their pieces, and their offsets and widths in the source."""
        piece = np.searchsorted(self._positions, positions, side="right") - 1
        width = np.asarray(self._widths)[piece]
        at = np.asarray(self._starts)[piece] + (positions - self._positions[piece]) * width
        return piece, at, width

    @cached_property
    def _positions(self) -> np.ndarray:
        return np.cumsum([0, *map(len, self._texts)], dtype=np.int64)


def spliced(source: str, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
    """source[start:end] with the splices made. They must be in order."""
    blocks, remaining = [], iter(splices)
    while batch := list(islice(remaining, 1 << 16)):  # a million short strings would fill memory
        pieces: list[str] = []
        for first, last, text in batch:
            pieces += (source[start:first], text)
            start = last
        blocks.append("".join(pieces))
    return "".join([*blocks, source[start:end]])


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_END.finditer(text))]


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line without its end, and where it starts. A BOM is no part of the first."""
    start = int(text.startswith("\ufeff"))
    for match in LINE_END.finditer(text):
        yield start, text[start : match.start()]
        start = match.end()
    yield start, text[start:]


def name_set(names: str) -> frozenset[str]:
    return frozenset(names.split())
