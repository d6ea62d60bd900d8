"""Excel: the text cells of the chosen columns, on every sheet that has them.

Most text lies in one table of shared strings, which cells refer to by number. A string that is
also used by a cell that must not change is spaced in a copy.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from heapq import merge
from typing import NamedTuple

import numpy as np

from seqdemo.documents.archive import Archive, Attributes, Listing, XmlPart
from seqdemo.documents.columns import TOP_ROWS, Row, find_header, tidy
from seqdemo.documents.prose import KOREAN, OPAQUE, Fixes, Prose, Splice, spliced

MAX_CELL = 32_767  # characters: Excel calls a file with a longer cell corrupt
_CONTROL = re.compile(r"(_x[0-9A-Fa-f]{4}_)")  # how Excel writes a carriage return, for example
_RANGE = re.compile(r"([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})")
_UNIQUE_COUNT = re.compile(r"""(?<=uniqueCount=["'])\d+""")


@dataclass(slots=True)
class String:
    """A shared or inline string, which may have runs in several formats."""

    start: int
    end: int = 0
    pieces: list[tuple[str, int]] = field(default_factory=list)  # text, and where it starts

    @property
    def text(self) -> str:
        return "".join([text for text, _ in self.pieces])


class Cell(NamedTuple):
    row: int  # from 1
    column: int  # from 0
    string: String
    number: tuple[int, int] | None  # where a shared string's number is written


class Strings(XmlPart):
    """The table of shared strings."""

    def __init__(self, archive: Archive, name: str) -> None:
        super().__init__(archive, name)
        self.strings: list[String] = []
        self.unpreserved: list[tuple[int, int]] = []
        self.added: list[String] = []  # those that are in the prose
        self._in_reading = self._in_text = False
        self._unpreserved_start = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        tag = tag.removeprefix(self.prefix)
        if tag == "t" and self.strings and not self._in_reading:
            self._in_text = True
            is_preserved = "xml:space" in attributes
            self._unpreserved_start = 0 if is_preserved else self.tag_end(self.offset())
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
            if self._unpreserved_start:
                self.unpreserved.append((self._unpreserved_start, self.offset()))
        elif tag in ("si", "is"):
            self.strings[-1].end = self.offset()  # before the end tag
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


class Sheet(Strings):
    """A worksheet. Its `strings` are those written inline."""

    def __init__(self, archive: Archive, name: str, shared: list[String]) -> None:
        super().__init__(archive, name)
        self.cells: list[Cell] = []  # those with typed text
        self.top: dict[int, Row] = {}  # the first rows that aren't empty, by number
        self._shared = shared
        self._row, self._column, self._kind = 0, -1, ""
        self._value: str | None = None  # while it is being read
        self._value_start = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        name = tag.removeprefix(self.prefix)
        if name == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = _column_number(letters[:3]) if letters else self._column + 1
            self._kind = attributes.get("t", "n")
        elif name == "v":
            if self._kind == "s":
                self._value, self._value_start = "", self.offset()
            elif len(self.top) <= TOP_ROWS:
                self._value = ""
        elif name == "row":
            number = attributes.get("r", "")
            self._row, self._column = int(number[:9]) if number.isdecimal() else self._row + 1, -1
        elif name == "f":
            self._kind = "formula"  # its value is only the last result
        else:
            super().start(tag, attributes)

    def characters(self, text: str) -> None:
        if self._value is not None:
            self._value += text
        elif self._in_text:
            super().characters(text)

    def end(self, tag: str) -> None:
        if self._value is not None:
            value, self._value = self._value.strip(), None
            if self._kind != "s":
                self._note(value)
            elif value.isdecimal() and int(value[:10]) < len(self._shared):
                number = self.tag_end(self._value_start), self.offset()
                self._add_cell(self._shared[int(value[:10])], number)
            elif value:
                raise self.archive.damaged(f"{self.name}, row {self._row}: no such string")
        elif self._kind in ("inlineStr", "formula"):
            super().end(tag)
            if self._kind == "inlineStr" and tag.removeprefix(self.prefix) == "is":
                self._add_cell(self.strings[-1], None)

    def _add_cell(self, string: String, number: tuple[int, int] | None) -> None:
        self.cells.append(Cell(self._row, self._column, string, number))
        if len(self.top) <= TOP_ROWS:
            self._note(string.text)

    def _note(self, value: str) -> None:
        if value.strip():
            self.top.setdefault(self._row, {})[self._column] = _CONTROL.sub(" ", value)


class Xlsx(Archive):
    format = "xlsx"

    def _parse(self) -> None:
        book = Listing(self, self.main_part())
        if book.root != "workbook":
            raise self.damaged("it holds no Excel workbook")
        related = self.related(book.name)
        tables = [Strings(self, name) for kind, name in related.values() if kind == "sharedStrings"]
        self._shared = tables[0] if tables else None
        if self._shared:
            self._shared.parse()
        self._sheets: dict[str, Sheet] = {}
        # Shared strings, by where they start: their chosen cells, and those that others use too.
        self._users: dict[int, list[tuple[str, Cell]]] = defaultdict(list)
        self._needed_as_is: set[int] = set()
        for entry in book.of("sheet"):
            kind, name = related.get(entry.get("id", ""), ("", ""))
            if kind == "worksheet":
                self._read_sheet(name, entry.get("name", name))
        self.columns = list(dict.fromkeys(self.columns))
        for _, users in sorted(self._users.items()):
            title, cell = users[0]
            if self._shared and KOREAN.search(cell.string.text):
                others = f" and {len(users) - 1:,} more" if len(users) > 1 else ""
                self._shared.add_string(cell.string, _address(title, cell) + others)
        self._xml: list[Strings] = [*tables[:1], *self._sheets.values()]
        self.parts = [part.prose for part in self._xml]

    def _read_sheet(self, name: str, title: str) -> None:
        if title in self._sheets or any(sheet.name == name for sheet in self._sheets.values()):
            raise self.damaged(f"the sheet {title} is listed twice")
        self._sheets[title] = sheet = Sheet(
            self, name, self._shared.strings if self._shared else []
        )
        sheet.parse()
        if not sheet.top:
            return
        choice = self.file.columns
        header_row = list(sheet.top)[find_header(list(sheet.top.values()), choice)]
        header = sheet.top[header_row]
        self.columns += filter(None, map(tidy, header.values()))
        chosen = {column for column, text in header.items() if text in choice}
        labels = self._table_labels(name)
        for cell in sheet.cells:
            is_chosen = cell.row > header_row and (choice.all or cell.column in chosen)
            if not is_chosen or any(cell.column in columns for columns in labels.get(cell.row, ())):
                if cell.number:
                    self._needed_as_is.add(cell.string.start)
            elif cell.number:
                self._users[cell.string.start].append((title, cell))
            elif KOREAN.search(cell.string.text):
                sheet.add_string(cell.string, _address(title, cell))

    def _table_labels(self, sheet: str) -> dict[int, list[range]]:
        """By row, the header and total cells of Excel's tables, whose definitions repeat them."""
        labels = defaultdict(list)
        for kind, name in self.related(sheet).values():
            for table in Listing(self, name).of("table") if kind == "table" else ():
                if area := _RANGE.fullmatch(table.get("ref", "")):
                    columns = range(_column_number(area[1]), _column_number(area[3]) + 1)
                    if table.get("headerRowCount") != "0":
                        labels[int(area[2])].append(columns)
                    if table.get("totalsRowCount", "0") != "0":
                        labels[int(area[4])].append(columns)
        return labels

    def _safe(self, part: Prose, fixes: Fixes) -> Fixes:
        fits = np.ones(len(fixes.at), bool)
        for string in self._xml[self.parts.index(part)].added:
            if string.end - string.start > MAX_CELL // 2:
                own = fixes.within(string.start, string.end)
                growth = (1 - 2 * fixes.removes[own]).sum()
                fits[own] = len(string.text.encode("utf-16-le")) // 2 + growth <= MAX_CELL
        return fixes.only(fits)

    def _write(self, fixes: list[Fixes]) -> bytes:
        changed = {}
        renumbered: dict[str, list[Splice]] = defaultdict(list)  # by sheet
        for part, own in zip(self._xml, fixes, strict=True):
            others = part.preserving(own, part.unpreserved)
            if part is self._shared:
                own, others = self._copy_strings(part, own, others, renumbered)
            others = sorted(others + renumbered[part.name])
            if len(own.at) or others:
                changed[part.name] = part.written(merge(own.splices(), others))
        return self.rezipped(changed)

    def _copy_strings(
        self,
        table: Strings,
        fixes: Fixes,
        preserving: list[Splice],
        renumbered: dict[str, list[Splice]],
    ) -> tuple[Fixes, list[Splice]]:
        """Move the fixes of strings that other cells need to copies. Returns what is left to do."""
        copies: list[str] = []
        stays, others = np.ones(len(fixes.at), bool), dict.fromkeys(preserving)
        for string in (string for string in table.added if string.start in self._needed_as_is):
            own = fixes.within(string.start, string.end)
            if own.start == own.stop:
                continue
            stays[own] = False
            moved = preserving[
                bisect_left(preserving, (string.start,)) : bisect_left(preserving, (string.end,))
            ]
            for splice in moved:
                del others[splice]
            number = str(len(table.strings) + len(copies))
            for title, cell in self._users[string.start]:
                renumbered[self._sheets[title].name].append((*cell.number, number))  # type: ignore[misc, arg-type]
            splices = merge(fixes.only(own).splices(), moved)
            copies.append(spliced(table.source, splices, string.start, table.tag_end(string.end)))
        if copies:
            others[table.appending("".join(copies))] = None
            if count := _UNIQUE_COUNT.search(table.source, 0, table.strings[0].start):
                others[(*count.span(), str(len(table.strings) + len(copies)))] = None
        return fixes.only(stays), list(others)


@cache
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return max(number - 1, 0)


@cache
def _column_letters(number: int) -> str:
    before, last = divmod(number, 26)
    return (_column_letters(before - 1) if before else "") + chr(ord("A") + last)


def _address(title: str, cell: Cell) -> str:
    return f"{title}!{_column_letters(cell.column)}{cell.row}"
