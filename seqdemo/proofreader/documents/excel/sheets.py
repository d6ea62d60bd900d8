"""A worksheet: its cells, their formulas, and the rules and tables that lie over them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.archive import Archive, Attributes
from seqdemo.proofreader.documents.excel.areas import (
    Area,
    Region,
    column_letters,
    column_number,
    read_area,
)
from seqdemo.proofreader.documents.excel.strings import String, Strings, unescaped
from seqdemo.proofreader.documents.prose import Splice
from seqdemo.proofreader.documents.tables import Block, Row, in_blocks


class Cell(NamedTuple):
    """One that holds typed text."""

    sheet: "Sheet"
    row: int  # from 1
    column: int  # from 0
    string: String
    number_end: int  # where a shared string's number ends in the sheet; 0 for an inline string

    def renumbering(self, number: int) -> Splice:
        """The splice that points it to another shared string."""
        start = self.sheet.source.rindex(">", 0, self.number_end) + 1
        return start, self.number_end, str(number)

    @property
    def address(self) -> str:
        return f"{self.sheet.title}!{column_letters(self.column)}{self.row}"

    @property
    def area(self) -> Area:
        return Area(self.sheet.key, self.row, self.row, self.column, self.column)


class CellFormula(NamedTuple):
    row: int
    column: int
    text: str
    kind: str  # a "shared" one is copied over `address`, and an "array" spreads its result there
    address: str  # empty if it fills only its own cell


class NamedTable:
    """What Excel calls a table. Unlike other tables, it says where it lies."""

    def __init__(self, sheet: str, tree: Element) -> None:
        self.tree = tree
        self.name = tree.get("displayName") or tree.get("name", "")
        self.columns = [unescaped(column.get("name", "")) for column in tree.iter("tableColumn")]
        self.area = area = read_area(sheet, tree.get("ref", "A1"))
        self.body = area._replace(top=area.top + (tree.get("headerRowCount") != "0"))
        has_totals = tree.get("totalsRowCount", "0") != "0"
        self.totals = [area._replace(top=area.bottom)] if has_totals else []


class Sheet(Strings):
    """Its `strings` are those written inline."""

    def __init__(self, archive: Archive, name: str, title: str, shared: list[String]) -> None:
        super().__init__(archive, name)
        self.title, self.key = title, title.lower()  # formulas name it in any case
        self.cells: list[Cell] = []
        self.formulas: list[CellFormula] = []
        self.rules = Element("rest")  # all that follows the cells
        self.tables = [NamedTable(self.key, part.tree) for part in archive.listed(name, "table")]
        self._shared = shared
        self.values: dict[int, dict[int, str]] = defaultdict(dict)  # by row and column
        self._row, self._column, self._kind = 0, -1, ""
        self._content: str | None = None  # of a value or a formula, while it is being read
        self._formula: Attributes | None = None
        self.parse()

    def start(self, tag: str, attributes: Attributes) -> None:
        name = tag.removeprefix(self.prefix)
        if name == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = column_number(letters[:3]) if letters else self._column + 1
            self._kind = attributes.get("t", "n")
        elif name == "v":
            if self._kind == "str":  # meant for a formula's result, but SheetJS types text so
                self.strings.append(String(self.offset()))
                self._in_text = True
            else:
                self._content = ""
        elif name == "row":
            number = attributes.get("r", "")
            self._row, self._column = int(number[:9]) if number.isdecimal() else self._row + 1, -1
        elif name == "f":
            self._kind = "formula"  # its value is only the last result
            self._content, self._formula = "", attributes
        else:
            super().start(tag, attributes)

    def characters(self, text: str) -> None:
        if self._content is not None:
            self._content += text
        elif self._in_text:
            super().characters(text)

    def end(self, tag: str) -> None:
        if self._content is not None:
            content, self._content = self._content.strip(), None
            if self._formula is not None:
                self._add_formula(content, self._formula)
            elif self._kind == "s":
                self._add_shared(content)
            elif content:
                self._add_value(content)
        elif tag.endswith("sheetData"):
            self.rules = self.rest_as_tree()
        elif self._kind == "str" and self._in_text:
            self._in_text = False
            self.strings[-1].close(self.offset())
            self._add_cell(self.strings[-1])
        elif self._kind in ("inlineStr", "formula"):
            super().end(tag)
            if self._kind == "inlineStr" and tag.removeprefix(self.prefix) == "is":
                self._add_cell(self.strings[-1])

    def _add_formula(self, text: str, attributes: Attributes) -> None:
        self._formula = None
        self._add_value("=")  # some programs store no result
        if text:  # the copies of a shared formula have none
            kind, address = attributes.get("t", ""), attributes.get("ref", "")
            self.formulas.append(CellFormula(self._row, self._column, text, kind, address))

    def _add_shared(self, number: str) -> None:
        if number.isdecimal() and (index := int(number[:10])) < len(self._shared):
            self._add_cell(self._shared[index], self.offset())
        elif number:
            cause = Phrase("{part}, row {row}: no such string", part=self.name, row=self._row)
            raise self.archive.damaged(cause)

    def _add_cell(self, string: String, number_end: int = 0) -> None:
        self.cells.append(Cell(self, self._row, self._column, string, number_end))
        if (text := string.text) and not text.isspace():
            self._add_value(unescaped(text))

    def _add_value(self, value: str) -> None:
        self.values[self._row][self._column] = value

    @cached_property
    def spilled(self) -> Region:
        """The cells that show an array formula's result. All but the first look typed."""
        arrays = (found.address for found in self.formulas if found.kind == "array")
        return Region(read_area(self.key, address) for address in arrays if address)

    def texts_in(self, region: Region) -> Iterator[str]:
        for cell in self.cells:
            if region.has(self.key, cell.row, cell.column):
                yield unescaped(cell.string.text)

    def take_stacks(self) -> list[tuple[Area, list[Block]]]:
        """The sheet cut at its empty columns, and each piece at its empty rows."""
        values, self.values = self.values, {}  # a large sheet has millions, needed only here
        used = set().union(*values.values())
        left_of: dict[int, int] = {}  # for each column in use, the first one of its piece
        for column in sorted(used):
            left_of[column] = left_of.get(column - 1, column)
        rights = {left: column for column, left in left_of.items()}
        rows: dict[int, list[Row]] = {left: [] for left in rights}
        for number, cells in sorted(values.items()):
            if len(rows) == 1:  # as on most sheets
                rows[min(rows)].append(Row(number, cells))
                continue
            for left, columns in groupby(sorted(cells), left_of.__getitem__):
                rows[left].append(Row(number, {column: cells[column] for column in columns}))
        return [
            (Area(self.key, left=left, right=right), list(in_blocks(rows[left])))
            for left, right in rights.items()
        ]
