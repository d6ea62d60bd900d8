"""The strings of a workbook. Most lie in one shared table, which cells refer to by number."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate

from seqdemo.proofreader.documents.archive import Archive, Attributes, XmlPart
from seqdemo.proofreader.documents.prose import OPAQUE, Fixes, Splice, spliced

_CONTROL = re.compile(r"(_x[0-9A-Fa-f]{4}_)")  # how Excel writes a carriage return, for example


def unescaped(text: str) -> str:
    return _CONTROL.sub(lambda m: chr(int(m[0][2:6], 16)), text) if "_x" in text else text


@dataclass(slots=True)
class String:
    """A shared or inline string, which may have runs in several formats."""

    start: int
    end: int = 0
    pieces: list[tuple[str, int]] = field(default_factory=list)  # text, and where it starts
    text: str = ""

    def close(self, end: int) -> None:
        self.end, self.text = end, "".join([text for text, _ in self.pieces])

    def fixed(self, fixes: Fixes) -> str:
        """Its text with these fixes made."""
        starts = [start for _, start in self.pieces]
        positions = [0, *accumulate(len(text) for text, _ in self.pieces)]
        splices: list[Splice] = []
        for at, end, space in fixes.splices():
            piece = bisect_right(starts, at) - 1
            # An entity is longer in the source than in the text.
            position = min(positions[piece] + at - starts[piece], positions[piece + 1])
            splices.append((position, position + end - at, space))
        return spliced(self.text, splices)


class Strings(XmlPart):
    """The table of shared strings."""

    def __init__(self, archive: Archive, name: str) -> None:
        super().__init__(archive, name)
        self.strings: list[String] = []
        self.added: list[String] = []  # those that are in the prose
        self._in_reading = self._in_text = False

    def start(self, tag: str, attributes: Attributes) -> None:
        tag = tag.removeprefix(self.prefix)
        if tag == "t" and self.strings and not self._in_reading:
            self._in_text = True
        elif tag in ("si", "is"):
            self.strings.append(String(self.offset()))
        elif tag == "rPh":
            self._in_reading = True

    def characters(self, text: str) -> None:
        if self._in_text:
            self.strings[-1].pieces.append((text, self.offset()))

    def end(self, tag: str) -> None:
        tag = tag.removeprefix(self.prefix)
        if self._in_text:
            self._in_text = False
        elif tag in ("si", "is"):
            self.strings[-1].close(self.offset())  # before the end tag
        elif tag == "rPh":
            self._in_reading = False

    def add_string(self, string: String, label: str) -> None:
        self.added.append(string)
        self.prose.new_passage(label)
        for text, start in string.pieces:
            for i, piece in enumerate(_CONTROL.split(text) if "_x" in text else [text]):
                if i % 2:
                    self.prose.add_mark(OPAQUE)
                else:
                    self.add_text(piece, start)
                start += len(piece)
