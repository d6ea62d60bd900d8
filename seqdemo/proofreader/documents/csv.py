"""CSV and TSV: the cells of the chosen columns."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from seqdemo.errors import InputError, Phrase
from seqdemo.proofreader.documents.document import LeftAlone, Place, TextDocument
from seqdemo.proofreader.documents.prose import KOREAN
from seqdemo.proofreader.documents.tables import (
    ENDS_TABLE,
    TOP_ROWS,
    Block,
    Row,
    Table,
    find_tables,
    headers_that_end,
    in_blocks,
    most_common,
    table_text,
)

_EXCEL_HINT = re.compile(r"sep=([^\r\n\" ])(?:\r\n?|\n)")
_SAMPLE = 1 << 16  # characters


class Csv(TextDocument):
    delimiters = ",;\t|"
    # Tried in turn. The first also reads `a, "b, c"` as two cells.
    dialects: tuple[dict[str, Any], ...] = ({"skipinitialspace": True}, {})

    def _parse(self) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), len(self.source)))
        hint = _EXCEL_HINT.match(self.source, self.start)
        self._top = hint.end() if hint else self.start
        self._delimiter = hint[1] if hint else max(self.delimiters, key=self._fit)
        [tables] = find_tables([self._survey()], self.file.columns)
        names_for = self.file.columns.names_for
        names = (name for table in tables for name in names_for(table.names).values())
        self.columns = list(dict.fromkeys(names))
        self._ends = {row.number for row in headers_that_end(tables, self.file.columns)}
        if self.file.columns.all or any(map(self.file.columns.is_named, self.columns)):
            rows, done = self._rows(), 0
            for table in tables:
                self._add_table(table, islice(rows, table.last + 1 - done), done)
                done = table.last + 1

    def plain_text(self) -> str:
        return table_text(cells for _, cells in self._rows())

    def _add_table(self, table: Table, rows: Iterator[tuple[int, list[str]]], first: int) -> None:
        """`rows` run from the one of number `first` to the table's end."""
        chosen = self.file.columns.chosen(table.names)
        if table.first == table.header.number:  # those are no names, but its first cells
            chosen = dict.fromkeys(chosen, "")
        width = 0
        for number, (start, cells) in enumerate(rows, first):
            if number == table.header.number:
                width = len(cells)
                if number in self._ends:
                    place = Place(self.line_at(start), 1, "")
                    self.notes.append(LeftAlone(place, str(table.header), ENDS_TABLE))
            if chosen and number >= table.first:
                self._add_row(start, cells, chosen, width)

    def _fit(self, delimiter: str) -> tuple[int, int]:
        """How many of the top rows this delimiter cuts into the same number of cells."""
        sample = io.StringIO(self.source[self._top : self._top + _SAMPLE], newline="")
        rows = islice(csv.reader(sample, delimiter=delimiter, skipinitialspace=True), TOP_ROWS)
        widths = [len(row) for row in rows if row]
        if not (split := [width for width in widths if width > 1]):
            return 0, 0
        usual = most_common(split)
        # A stray semicolon in a table of one column is no delimiter.
        is_stray = delimiter != self.delimiters[0] and widths[0] == 1 and len(split) < 2
        return (0, 0) if is_stray else (split.count(usual), usual)

    def _survey(self) -> list[Block]:
        """The rows' blocks, in the first dialect that reads them all."""
        for dialect in self.dialects:
            self._dialect = dialect
            try:
                return list(in_blocks(self._filled_rows()))
            except InputError as error:
                complaint = error
        raise complaint

    def _filled_rows(self) -> Iterator[Row]:
        for number, (_, cells) in enumerate(self._rows()):
            if filled := {i: cell for i, cell in enumerate(cells) if cell.strip()}:
                yield Row(number, filled)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row, and where it starts in the source."""
        stream = io.StringIO(self.source, newline="")
        start = stream.seek(self._top)
        reader = csv.reader(stream, delimiter=self._delimiter, strict=True, **self._dialect)
        try:
            for cells in reader:
                yield start, cells
                start = stream.tell()
        except csv.Error as error:  # a strict reader of whole lines has these two complaints
            if "unexpected end of data" in str(error):
                cause = Phrase("a quote is never closed")
            else:
                cause = Phrase("text follows a closing quote")
            raise self.malformed(self.line_at(start), cause) from None

    def _add_row(self, at: int, cells: list[str], chosen: dict[int, str], width: int) -> None:
        source, everything = self.source, self.file.columns.all
        if not everything and any(map(str.strip, cells[width:])):
            # Its cells may have shifted, so that a name now stands in a chosen column.
            raise self.malformed(self.line_at(at), Phrase("more cells than the header has"))
        skips_spaces = "skipinitialspace" in self._dialect
        has_quotes = "quoting" not in self._dialect
        for column, cell in enumerate(cells):
            while skips_spaces and source.startswith(" ", at):
                at += 1
            quoted = has_quotes and source.startswith('"', at)
            if (everything or column in chosen) and KOREAN.search(cell) and cell[0] != "=":
                self.prose.new_passage(chosen.get(column, ""))
                self._add_cell(cell, at, quoted)
            at += len(cell) + 1 + (cell.count('"') + 2 if quoted else 0)

    def _add_cell(self, cell: str, at: int, quoted: bool) -> None:
        first, *others = cell.split('"') if quoted else [cell]
        self.prose.add(first, at + quoted)
        at += quoted + len(first)
        for text in others:
            self.prose.add('"', at, width=2)
            self.prose.add(text, at + 2)
            at += 2 + len(text)


class Tsv(Csv):
    delimiters = "\t"
    # Many TSV files quote nothing, and a cell may simply begin with a quotation mark.
    dialects = ({}, {"quoting": csv.QUOTE_NONE})
