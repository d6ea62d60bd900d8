"""CSV and TSV: the cells of the chosen columns."""

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.document import LeftAlone, Place, TextDocument
from seqdemo.proofreader.documents.prose import KOREAN, line_starts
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
    format = "csv"
    delimiters = ",;\t|"
    # Tried in turn. The first also reads `a, "b, c"` as two cells.
    dialects: tuple[dict[str, Any], ...] = ({"skipinitialspace": True}, {})

    def _parse(self) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), len(self.source)))
        hint = _EXCEL_HINT.match(self.source, self.start)
        self._body = self.source[hint.end() if hint else self.start :]
        self._delimiter = hint[1] if hint else max(self.delimiters, key=self._fit)
        self._dialect, blocks = self._survey(first_line=2 if hint else 1)
        [tables] = find_tables([blocks], self.file.columns)
        names_for = self.file.columns.names_for
        names = (name for table in tables for name in names_for(table.names).values())
        self.columns = list(dict.fromkeys(names))
        self._ends = {row.number: row for row in headers_that_end(tables, self.file.columns)}
        if self.file.columns.all or any(map(self.file.columns.is_named, self.columns)):
            rows, done = self._rows(), 0
            for table in tables:
                self._add_table(table, islice(rows, table.last + 1 - done), done)
                done = table.last + 1

    def plain_text(self) -> str:
        return table_text(cells for _, cells in self._rows())

    def left_alone(self, edits: np.ndarray) -> list[LeftAlone]:
        if not self._ends:
            return []
        lines = line_starts(self.source)
        return [
            LeftAlone(Place(bisect_right(lines, start), 1, ""), str(self._ends[number]), ENDS_TABLE)
            for number, (start, _) in enumerate(self._rows())
            if number in self._ends
        ]

    def _add_table(self, table: Table, rows: Iterator[tuple[int, list[str]]], first: int) -> None:
        """`rows` run from the one of number `first` to the table's end."""
        names = self.file.columns.names_for(table.names)
        chosen = {i: name for i, name in names.items() if name in self.file.columns}
        if table.first == table.header.number:  # those are no names, but its first cells
            chosen = dict.fromkeys(chosen, "")
        width = 0
        for number, (start, cells) in enumerate(rows, first):
            if number == table.header.number:
                width = len(cells)
            if chosen and number >= table.first:
                self._add_row(start, cells, chosen, width)

    def _fit(self, delimiter: str) -> tuple[int, int]:
        """How many of the top rows this delimiter cuts into the same number of cells."""
        sample = io.StringIO(self._body[:_SAMPLE], newline="")
        rows = islice(csv.reader(sample, delimiter=delimiter, skipinitialspace=True), TOP_ROWS)
        widths = [len(row) for row in rows if row]
        if not (split := [width for width in widths if width > 1]):
            return 0, 0
        usual = most_common(split)
        # A stray semicolon in a table of one column is no delimiter.
        is_stray = delimiter != self.delimiters[0] and widths[0] == 1 and len(split) < 2
        return (0, 0) if is_stray else (split.count(usual), usual)

    def _survey(self, first_line: int) -> tuple[dict[str, Any], list[Block]]:
        """The first dialect that reads all the rows, and their blocks."""
        line = 0  # the last one of the last good row

        def filled_rows(reader: Any) -> Iterator[Row]:
            nonlocal line
            line = 0
            for number, cells in enumerate(reader):
                line = reader.line_num
                if filled := {i: cell for i, cell in enumerate(cells) if cell.strip()}:
                    yield Row(number, filled)

        for dialect in self.dialects:
            try:
                return dialect, list(in_blocks(filled_rows(self._reader(dialect))))
            except csv.Error as error:
                # A strict reader of whole lines has these two complaints.
                is_open = "unexpected end of data" in str(error)
        cause = (
            Phrase("a quote is never closed") if is_open else Phrase("text follows a closing quote")
        )
        raise self.malformed(first_line + line, cause)

    def _reader(self, dialect: dict[str, Any]) -> Any:
        stream = io.StringIO(self._body, newline="")
        return csv.reader(stream, delimiter=self._delimiter, strict=True, **dialect)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row, and where it starts in the source."""
        starts, skipped = line_starts(self._body), len(self.source) - len(self._body)
        reader, line = self._reader(self._dialect), 0
        for cells in reader:
            yield skipped + starts[line], cells
            line = reader.line_num

    def _add_row(self, at: int, cells: list[str], chosen: dict[int, str], width: int) -> None:
        source, everything = self.source, self.file.columns.all
        if not everything and any(map(str.strip, cells[width:])):
            # Its cells may have shifted, so that a name now stands in a chosen column.
            raise self.malformed(self.line_at(at), Phrase("more cells than the header has"))
        skips_spaces, has_quotes = (
            "skipinitialspace" in self._dialect,
            "quoting" not in self._dialect,
        )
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
    format = "tsv"
    delimiters = "\t"
    # Many TSV files quote nothing, and a cell may simply begin with a quotation mark.
    dialects = ({}, {"quoting": csv.QUOTE_NONE})
