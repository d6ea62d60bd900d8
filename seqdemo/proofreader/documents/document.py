"""What every format offers: its prose as one text, and its bytes with that text's edits made."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from seqdemo.errors import InputError, Phrase
from seqdemo.proofreader.documents.formats import File
from seqdemo.proofreader.documents.prose import CODE, KOREAN, OPAQUE, Fixes, Prose, line_starts
from seqdemo.textfiles import decode

_MARK = re.compile(f"[{OPAQUE}{CODE}]")


class Place(NamedTuple):
    """Where an edit falls. A zipped format has no lines, and so only a label."""

    line: int | None
    column: int | None
    label: str  # a column, key, cell or paragraph; may be empty

    def __str__(self) -> str:
        return ", ".join(filter(None, [f"line {self.line}" if self.line else "", self.label]))


class LeftAlone(NamedTuple):
    """A text that needs a fix, but that something else finds by its present spelling."""

    place: Place
    text: str
    reason: str  # an English sentence, which is also the key of its translations


class Document:
    """A format's class fills `parts` as it is made: a Prose for each source text in the file."""

    encoding: str | None = None  # a zipped format has none

    def __init__(self, file: File) -> None:
        self.file, self.format = file, file.format
        self.parts: list[Prose] = []
        self.columns: list[str] = []  # those that can be chosen
        self.notes: list[LeftAlone] = []  # those that hold whatever the edits are
        self._room = file.max_text + 1  # `text` begins with a line end of our own

    def count(self, characters: int) -> None:
        """Refuse too long a text as soon as it shows, and not after parsing all of it."""
        self._room -= characters
        if self._room < 0:
            raise InputError(
                "{name} is too long: the limit is {limit:,} characters of text.",
                name=self.file.name,
                limit=self.file.max_text,
            )

    @cached_property
    def text(self) -> str:
        """All the prose, a passage a line. Edits are (position, removed) rows for this text."""
        return "".join(part.text for part in self.parts)

    def apply(self, edits: np.ndarray) -> tuple[bytes, np.ndarray]:
        """The file with the edits made, and which were: one that would do damage is left out."""
        fixes, made = self.locate(edits)
        return self._write(fixes) if made.any() else self.file.data, made

    def locate(self, edits: np.ndarray) -> tuple[list[Fixes], np.ndarray]:
        """Each part's fixes, and which of the edits they make."""
        fixes, made = [], np.zeros(len(edits), bool)
        for part, (first, own) in zip(self.parts, self._by_part(edits), strict=True):
            found = self._safe(part, part.locate(own))
            fixes.append(found._replace(edit=found.edit + first) if first else found)
            made[fixes[-1].edit] = True
        return fixes, made

    def places(self, edits: np.ndarray) -> list[Place]:
        """Where each edit falls. Give only edits that `apply` makes."""
        return [
            Place(None, None, label)
            for part, (_, own) in zip(self.parts, self._by_part(edits), strict=True)
            for label in part.labels(own[:, 0] - 1)
        ]

    def places_of_spaces(self, edits: np.ndarray) -> list[list[Place]]:
        """For each edit, those of the single spaces that it adds or removes."""
        return [[place] for place in self.places(edits)]

    def offsets(self, edits: np.ndarray) -> np.ndarray:
        """Like `places`, as offsets in the parts' sources. The choice of columns moves none."""
        starts = np.cumsum([0, *(len(part.source) for part in self.parts)])
        fixes = zip(self.locate(edits)[0], starts, strict=False)
        return np.concatenate([np.empty(0, np.int64), *(own.at + start for own, start in fixes)])

    def plain_text(self) -> str:
        """All that the file says, for the clipboard. Unlike `text`, it has more than the prose."""
        raise NotImplementedError

    def edited(self, edits: np.ndarray) -> "Document":
        return self.with_data(self.apply(edits)[0])

    def with_data(self, data: bytes) -> "Document":
        """Another version of the file, read in the same way."""
        return type(self)(replace(self.file, data=data, encoding=self.encoding, max_text=math.inf))

    def left_alone(self, edits: np.ndarray) -> list[LeftAlone]:
        """The texts whose edits `apply` leaves out, with the reason for each."""
        return self.notes

    def malformed(self, line: int, cause: Phrase, part: str = "", aside: str = "") -> InputError:
        return InputError(
            "{name}, line {line}: this is not valid {format} ({cause}).",
            name=f"{self.file.name}: {part}" if part else self.file.name,
            line=line,
            format=self.format.upper(),
            cause=cause,
            aside=aside,
        )

    def _by_part(self, edits: np.ndarray) -> list[tuple[int, np.ndarray]]:
        """For each part: the number of its first edit, and its edits as positions in its text."""
        edits = np.asarray(edits, np.int64).reshape(-1, 2)
        starts = np.cumsum([0, *(len(part.text) for part in self.parts)])
        bounds = pairwise(np.searchsorted(edits[:, 0], starts, side="right").tolist())
        return [
            (a, edits[a:b] - (start, 0) if start else edits[a:b])
            for (a, b), start in zip(bounds, starts, strict=False)
        ]

    def _safe(self, part: Prose, fixes: Fixes) -> Fixes:
        """A format in which a space can change the structure leaves such fixes out here."""
        return fixes

    def _write(self, fixes: list[Fixes]) -> bytes:
        raise NotImplementedError


class TextDocument(Document):
    """A format that is one text file. As it stands, this is plain text: all of it is prose."""

    encoding: str

    def __init__(self, file: File) -> None:
        super().__init__(file)
        encoding = file.encoding or self.declared_encoding(file.data, file.name)
        self.source, self.encoding = decode(file.data, file.name, encoding)
        self.start = int(self.source.startswith("\ufeff"))  # past the BOM
        self.prose = Prose(self.source, self.count)
        self.parts = [self.prose]
        self._parse()

    @staticmethod
    def declared_encoding(data: bytes, name: str) -> str | None:
        """In some formats, a file can name its own encoding."""
        return None

    def _parse(self) -> None:
        self.prose.add(self.source[self.start :], self.start)

    def plain_text(self) -> str:
        return self.source[self.start :]

    def _in_file(self, fixes: Fixes) -> Fixes:
        """Where the prose's source isn't the file's own text, this carries fixes over."""
        return fixes

    def places(self, edits: np.ndarray) -> list[Place]:
        fixes = self._in_file(self.prose.locate(edits))
        return self._places(fixes.only(np.unique(fixes.edit, return_index=True)[1]), edits)

    def places_of_spaces(self, edits: np.ndarray) -> list[list[Place]]:
        """Markup may lie between the spaces of one gap. An edit that has no place gets []."""
        fixes = self._in_file(self.prose.locate(edits))
        places: list[list[Place]] = [[] for _ in edits]
        for edit, place in zip(fixes.edit.tolist(), self._places(fixes, edits), strict=True):
            places[edit].append(place)
        return places

    def _places(self, fixes: Fixes, edits: np.ndarray) -> list[Place]:
        lines = np.searchsorted(self._line_starts, fixes.at, side="right")
        columns = fixes.at - self._line_starts[lines - 1] + 1
        labels = self.prose.labels(edits[fixes.edit, 0] - 1)
        return list(map(Place, lines.tolist(), columns.tolist(), labels))

    def line_at(self, offset: int) -> int:
        return int(np.searchsorted(self._line_starts, offset, side="right"))

    @cached_property
    def _line_starts(self) -> np.ndarray:
        return np.array([self.start, *line_starts(self.source)[1:]])

    def encode(self, text: str) -> bytes:
        # A few encodings have two spellings for a character, and Python writes only one of them.
        if self.source.encode(self.encoding, "replace") != self.file.data:
            raise InputError(
                "{name} can't be written back exactly in {encoding}. Save it as UTF-8 first.",
                name=self.file.name,
                encoding=self.encoding.upper(),
            )
        return text.encode(self.encoding)

    def _write(self, fixes: list[Fixes]) -> bytes:
        return self.encode(self._in_file(fixes[0]).made_in(self.source))


def passages(document: Document, korean: bool) -> Iterator[str]:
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
            if (line := " ".join(words)) and (not korean or KOREAN.search(line)):
                yield line
