"""The prose of one source text, and where in the source each of its characters lies.

A format's parser adds the prose piece by piece. Edits to the prose then map back to single spaces
in the source, which is never written anew.
"""

import io
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

OPAQUE = "\ufffc"  # something in a sentence that isn't prose: the gaps beside it stay as typed
CODE = "\ufff9"  # inline code: the gap before it stays, but a particle may follow it
FIXED_SPACE = "\u00a0"  # white space that must stay, such as a line end inside a paragraph
KOREAN = re.compile("[가-힣\u1100-\u11ff\u3131-\u318e]")
LINE_END = re.compile(r"\r\n?|\n")
_WALLS = [ord(mark) for mark in f"{OPAQUE}{FIXED_SPACE}\r\n\t"]  # no gap beside one may change
_SWITCH = re.compile(r"\W*+seqdemo ?: *(on|off)\b", re.IGNORECASE)
_HIDDEN_OR_NOT = re.compile(b"\0+|\1+")
_BATCH = 1 << 16  # edits that are handled at a time, to keep memory down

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

    def made_in(self, source: str) -> str:
        """The same as `spliced` gives, without a step of Python for each fix."""
        codes = np.frombuffer(source.encode("utf-32-le", "surrogatepass"), np.uint32)
        removed, added = self.at[self.removes], self.at[~self.removes]
        added = added - np.searchsorted(removed, added)
        codes = np.insert(np.delete(codes, removed), added, ord(" "))
        return str(codes.data, "utf-32-le", "surrogatepass")

    def splices(self) -> Iterator[Splice]:
        for first in range(0, len(self.at), _BATCH):
            _, at, removes = self.only(slice(first, first + _BATCH))
            texts = np.where(removes, "", " ").tolist()
            yield from zip(at.tolist(), (at + removes).tolist(), texts, strict=True)


class Prose:
    def __init__(self, source: str, count: Callable[[int], None]) -> None:
        """`count` is told the length of each piece, and may end the parsing with an error."""
        self.source, self._count = source, count
        self._text = io.StringIO(newline="")
        # An item for each piece. A large file has millions, so these are arrays of plain numbers.
        self._positions = array("q", [0])  # in `text`, with one more for its end
        self._starts = array("q")  # in the source
        self._widths = array("B")  # source characters for each of the piece's; 0 for a mark
        self._spaces = array("q")  # where in the source a space after the piece goes
        self._labelled, self._labels = array("q", [0]), [""]  # from which piece each label holds
        self._last_mark = ""
        self._hidden = bytearray()  # 1 for each such character of the source, once there is any
        self._is_exempt = False
        self.new_passage()

    def hide(self, spans: Iterable[tuple[int, int]]) -> None:
        """Whatever is added later from these stretches of the source counts as OPAQUE."""
        done = 0
        for start, end in sorted(spans):
            self._hidden = self._hidden or bytearray(len(self.source))
            start, done = max(start, done), max(end, done)
            self._hidden[start:done] = b"\1" * (done - start)

    def comment(self, text: str) -> None:
        """Obey `seqdemo: off` and `seqdemo: on`, if one of them begins this comment."""
        if switch := _SWITCH.match(text):
            self.add_mark(OPAQUE)
            self._is_exempt = switch[1].lower() == "off"

    def add(self, text: str, start: int, width: int = 1) -> None:
        """Add prose that lies at `start`. Escapes such as \\uac00 are `width` characters each."""
        end = start + len(text) * width
        if not text or self._is_exempt:
            return
        if self._hidden.find(1, start, end) < 0:
            self._add_piece(text, start, width)
            return
        for run in _HIDDEN_OR_NOT.finditer(self._hidden, start, end):
            first, last = ((offset - start) // width for offset in run.span())
            if self._hidden[run.start()]:
                self.add_mark(OPAQUE)
            elif first < last:
                self._add_piece(text[first:last], start + first * width, width)

    def _add_piece(self, text: str, start: int, width: int) -> None:
        length = self._text.write(text)
        self._count(length)
        self._positions.append(self._positions[-1] + length)
        self._starts.append(start)
        self._widths.append(width)
        self._spaces.append(start + length * width)
        self._last_mark = ""

    def add_escape(self, character: str, start: int, end: int) -> None:
        """Add what source[start:end] stands for. An escaped space is never removed."""
        if len(character) != 1 or end - start > 255:
            self.add_mark(OPAQUE)
        else:
            self.add(FIXED_SPACE if character == " " else character, start, end - start)

    def add_mark(self, mark: str) -> None:
        """Add OPAQUE, FIXED_SPACE or a line end, for the network to read."""
        if mark != self._last_mark and (mark == "\n" or not self._is_exempt):
            self._add_piece(mark, 0, 0)
            self._last_mark = mark

    def add_code(self, end: int) -> None:
        """Add CODE for inline code that ends at `end` in the source."""
        self.add_mark(CODE)
        self.move_space(end)

    def new_passage(self, label: str | None = None) -> None:
        """What follows is read on its own. `label` tells users where it is."""
        self.add_mark("\n")
        if label is not None and self._labelled[-1] == len(self._starts):
            self._labels[-1] = label  # the passage before was empty, as millions may be
        elif label is not None and label != self._labels[-1]:
            self._labelled.append(len(self._starts))
            self._labels.append(label)

    def move_space(self, offset: int) -> None:
        """A space after the prose so far goes at `offset`: past a closing tag, for example."""
        self._spaces[-1] = offset

    @property
    def length(self) -> int:
        """Of the text so far."""
        return self._positions[-1]

    @cached_property
    def text(self) -> str:
        """The passages, each after a line end. Nothing can be added once it has been asked for."""
        with self._text:
            return self._text.getvalue()

    def locate(self, edits: np.ndarray) -> Fixes:
        """Where (position, removed) edits of `text` fall in the source, if they can be made."""
        batches = [self._locate(edits, first) for first in range(0, len(edits) or 1, _BATCH)]
        return Fixes(*map(np.concatenate, zip(*batches, strict=True)))

    def _locate(self, edits: np.ndarray, first: int) -> Fixes:
        positions, removed = edits[first : first + _BATCH].T
        # A row for each space. One that goes in is tied to the character before it.
        counts = np.maximum(removed, 1)
        edit = np.repeat(np.arange(len(positions)), counts)
        removes = removed[edit] > 0
        nth = np.arange(len(edit)) - (np.cumsum(counts) - counts)[edit]
        character = np.where(removes, positions[edit] + nth, positions[edit] - 1)

        piece, piece_positions = self._pieces(character), np.asarray(self._positions)
        width = np.asarray(self._widths)[piece]
        start = np.asarray(self._starts)[piece] + (character - piece_positions[piece]) * width
        ends_piece = character + 1 == piece_positions[piece + 1]
        after = np.where(ends_piece, np.asarray(self._spaces)[piece], start + width)

        before, after_gap = self._codes(positions - 1), self._codes(positions + removed)
        refused = np.isin(before, _WALLS) | np.isin(after_gap, [*_WALLS, ord(CODE)])
        is_plain_space = (width == 1) & (self._codes(character) == ord(" "))
        refused[edit[removes & ~is_plain_space]] = True
        return Fixes(first + edit, np.where(removes, start, after), removes).only(~refused[edit])

    def labels(self, positions: np.ndarray) -> list[str]:
        numbers = np.searchsorted(self._labelled, self._pieces(positions), side="right") - 1
        return [self._labels[number] for number in numbers.tolist()]

    def _codes(self, positions: np.ndarray) -> np.ndarray:
        """The code points at these places in `text`. Its end counts as a line end."""
        low, high = (positions.min(), positions.max()) if positions.size else (0, 0)
        stretch = f"{self.text[low : high + 1]}\n".encode("utf-32-le", "surrogatepass")
        return np.frombuffer(stretch, np.uint32)[positions - low]

    def _pieces(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._positions, positions, side="right") - 1


def spliced(source: str, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
    """source[start:end] with the splices made. They must be in order."""
    blocks, remaining = [], iter(splices)
    while batch := list(islice(remaining, _BATCH)):
        pieces: list[str] = []
        for first, last, text in batch:
            pieces += (source[start:first], text)
            start = last
        blocks.append("".join(pieces))
    return "".join([*blocks, source[start:end]])


def line_starts(text: str) -> Sequence[int]:
    return array("q", chain([0], map(re.Match.end, LINE_END.finditer(text))))


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line without its end, and where it starts. A BOM is no part of the first."""
    start = int(text.startswith("\ufeff"))
    for match in LINE_END.finditer(text):
        yield start, text[start : match.start()]
        start = match.end()
    yield start, text[start:]


def name_set(names: str) -> frozenset[str]:
    return frozenset(names.split())
