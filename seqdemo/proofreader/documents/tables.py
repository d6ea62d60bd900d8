"""Where the tables of a sheet or a CSV file lie, and which row names each one's columns.

Nothing in a file says so. A header is told from data by its place, and by the kinds of its cells.
"""

import csv
import io
import re
import sys
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, pairwise, takewhile
from typing import NamedTuple

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.columns import Columns, tidy
from seqdemo.proofreader.documents.excel.areas import column_letters

TOP_ROWS = 100  # a header is looked for among this many rows that aren't empty
SAMPLE_ROWS = 20  # and a column is judged by this many
NOTE_CELLS = 8  # a block above a wider one is a note on it, unless it has more
ENDS_TABLE = Phrase(
    "It is read as the header of another table, so the one above ends here. "
    "If it is data, remove the empty row."
)

_YEAR = re.compile(r"(?:19|20)\d\d")
_NUMBER = re.compile(r"\W*+\d[\d\W]*+(?:[eE][+-]?\d+)?")  # with dates, prices and phone numbers
# 개요 and 바다 are nouns. A survey's header is a question, or a request in 세요.
_SENTENCE = re.compile(
    r"(?:[가-힣][가-힣 ](?:(?<!바)다|(?<![개필수소중주])요|죠)|[가-힣][.!…])\W*+$"
)
_QUESTION = re.compile(r"[?？]|세요|시오")
_LONG = re.compile(r"(?:[^가-힣]*+[가-힣]){16}")


class Row(NamedTuple):
    number: int
    cells: dict[int, str]  # those that aren't empty, by column from 0

    def __str__(self) -> str:
        return ", ".join(self.cells.values())


Block = list[Row]  # some rows that have no empty one between them: see `in_blocks`


class Table(NamedTuple):
    header: Row  # without one, its first row: that still tells users which column is which
    first: int  # the number of its first row of data
    last: int = sys.maxsize - 1
    filled: frozenset[int] = frozenset()  # the columns that hold data

    @property
    def names(self) -> dict[int, str]:
        """A column without a header is called by its letter: (C)."""
        cells = self.header.cells
        return {
            column: tidy(cells[column]) if column in cells else f"({column_letters(column)})"
            for column in sorted({*cells, *self.filled})
        }


def find_tables(stacks: list[list[Block]], columns: Columns) -> list[list[Table]]:
    """The tables in each stack of blocks. Give all of a file's stacks at once."""
    if columns.ticked:  # the tables must be those whose headers were listed
        columns = Columns()
    found = [_Finder(columns, anywhere=False).tables(blocks) for blocks in stacks]
    if columns.names and not any(_is_named(t.header, columns) for t in chain(*found)):
        # Only now may a name that stands among data make its row a header.
        return [_Finder(columns, anywhere=True).tables(blocks) for blocks in stacks]
    return found


def headers_that_end(tables: list[Table], columns: Columns) -> Iterator[Row]:
    """Those above which the chosen columns end. Each is a guess, so the user is told of it."""
    for upper, lower in pairwise(tables):
        chosen = set(columns.chosen(upper.names).values())
        if chosen and chosen.isdisjoint(columns.names_for(lower.names).values()):
            yield lower.header


def table_text(rows: Iterable[list[str]]) -> str:
    """A line a row, with tabs between its cells: a spreadsheet takes that from the clipboard."""
    text = io.StringIO()
    for cells in rows:  # the writer would give a lone empty cell as ""
        csv.writer(text, "excel-tab", lineterminator="\n").writerow(cells if cells != [""] else [])
    return text.getvalue()


def most_common(numbers: Iterable[int]) -> int:
    """Of those that are equally common, the largest."""
    counts = Counter(numbers)
    return max(counts, key=lambda number: (counts[number], number))


class _Finder(NamedTuple):
    columns: Columns
    anywhere: bool  # whether a named row may be a header though it stands below another

    def tables(self, blocks: list[Block]) -> list[Table]:
        if not blocks:
            return []
        tables = [self._table(self._top_of_first(blocks))]
        above = _data(tables[0], blocks, 0)
        titles_from = None  # where the lone cells begin that stand just before this block
        for index, block in enumerate(blocks):
            if block[0].number <= tables[-1].header.number or block[0] is above.rows[0]:
                continue  # the header, or the data that it begins with
            if len(block) == len(block[0].cells) == 1:  # a title, if a header follows
                if above.is_wide and not titles_from:
                    titles_from = block[0].number
                continue
            if table := self._next_table(block, tables[-1], above):
                tables[-1] = tables[-1]._replace(last=(titles_from or block[0].number) - 1)
                tables.append(table)
                above = _data(table, blocks, index)
            titles_from = None
        return _with_filled_columns(tables, blocks)

    def _top_of_first(self, blocks: list[Block]) -> list[Row]:
        """Small blocks at the top may be titles and notes, so they are judged with what follows."""
        rows = list(islice(chain(*blocks[:TOP_ROWS]), TOP_ROWS))
        spanning = rows[_spanning(rows)]
        for block in takewhile(lambda block: block[-1].number < spanning.number, blocks):
            header = block[_spanning(block)]
            is_large = len(block) > 2 and len(header.cells) * len(block) > NOTE_CELLS
            if len(block) > 1 and len(header.cells) > 1 and (is_large or self._is_named(header)):
                return block
        return rows

    def _table(self, rows: list[Row]) -> Table:
        guess = _spanning(rows)
        if (named := self._named_header(rows, guess)) is not None:
            return Table(named, named.number + 1)
        # A header whose last cell is blank, or a first row that is short, doesn't span its table.
        first = guess + 1
        while first and _is_data(rows, first - 1, guess):
            first -= 1
        if first == 0:
            return Table(rows[0], rows[0].number)
        header = _header_at_or_above(rows, first - 1, len(rows[guess].cells))
        return Table(header, header.number + 1)

    def _named_header(self, rows: list[Row], guess: int) -> Row | None:
        """A name that the user gave is good evidence, but a title or a cell can spell it too."""
        if not self.columns.names:
            return None
        if self._is_named(rows[guess]):
            return rows[guess]
        for index, row in enumerate(rows):
            if not self._is_named(row):
                continue
            below = _Sample(rows[index + 1 :])
            if index < guess:
                leaning = _Sample(rows[guess + 1 :]).leaning(rows[guess])
                is_likely = leaning > 0 or (leaning == 0 and len(row.cells) > 1)
            else:
                is_fullest = all(len(other.cells) < len(row.cells) for other in rows[:index])
                is_lower_half = index == guess + 1 and min(row.cells) > min(rows[guess].cells)
                is_likely = is_fullest or is_lower_half
            is_possible = below.leaning(row) < 0 or self._heads_prose(row, below)
            if (is_likely or (self.anywhere and is_possible)) and below.leaning(row) <= 0:
                return row
        return None

    def _next_table(self, block: Block, upper: Table, above: "_Sample") -> Table | None:
        """After an empty row, the table above goes on unless a header follows."""
        if len(block) == 1:  # some programs leave a row empty after each
            [row] = block
            leaning = above.leaning(row)
            is_header = leaning < 0 or (leaning == 0 and self._is_named(row))
            return Table(row, row.number + 1) if is_header else None
        table = self._table(block)
        header, below = table.header, _Sample([row for row in block if row.number >= table.first])
        if table.first == header.number or (len(header.cells) == 1 and not above.is_wide):
            return None
        if len(header.cells) == 1 and below.is_wide:  # a subheading
            return None
        leaning = above.leaning(header) + above.repeats(header) + min(below.leaning(header), 0)
        if leaning != 0:
            return table if leaning < 0 else None
        # Short words alone could be either, and most empty rows lie within a table.
        has_names = self._is_named(header) or _Sample([upper.header]).repeats(header)
        return table if has_names or not above.resembles(_Sample(block)) else None

    def _is_named(self, row: Row) -> bool:
        return _is_named(row, self.columns)

    def _heads_prose(self, header: Row, below: "_Sample") -> bool:
        named = [column for column, name in header.cells.items() if self.columns.is_named(name)]
        return any(_kind(text) == "sentence" for column in named for text in below.texts[column])


class _Sample:
    """A few rows of data, which show what each column holds."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows[:SAMPLE_ROWS]
        self.is_wide = all(len(row.cells) > 1 for row in self.rows)
        self.texts: dict[int, list[str]] = defaultdict(list)  # by column
        for row in self.rows:
            for column, text in row.cells.items():
                self.texts[column].append(text)

    @cached_property
    def _kinds(self) -> dict[int, str]:
        kinds = {column: Counter(map(_kind, texts)) for column, texts in self.texts.items()}
        return {column: counts.most_common(1)[0][0] for column, counts in kinds.items() if counts}

    def leaning(self, row: Row) -> int:
        """Above 0 if the row looks like more of this data, and below 0 if like a header."""
        votes = 0
        for column, text in row.cells.items():
            kind, usual = _kind(text), self._kinds.get(column)
            if usual in ("number", "year") and kind in ("label", "sentence"):
                votes -= 1
            elif kind == "sentence" or (kind == usual and kind in ("number", "year")):
                votes += 1
        return votes

    def resembles(self, other: "_Sample") -> bool:
        """Whether both have sentences in one column, or else cells of one kind in every column."""
        columns = {*self.texts, *other.texts}
        shared = [self._kinds_in(column) & other._kinds_in(column) for column in columns]
        return all(shared) or any("sentence" in kinds for kinds in shared)

    def _kinds_in(self, column: int) -> set[str]:
        return {_kind(row.cells.get(column, "")) for row in self.rows}

    def repeats(self, row: Row) -> int:
        """How many of the row's cells already stand in their columns."""
        return sum(text in self.texts.get(column, ()) for column, text in row.cells.items())


def _kind(text: str) -> str:
    text = text.strip()
    if _NUMBER.fullmatch(text):
        return "year" if _YEAR.fullmatch(text) else "number"  # years often head columns
    if not any(map(str.isalnum, text)):
        return "blank"
    is_sentence = _LONG.match(text) or _SENTENCE.search(text[-20:])
    return "sentence" if is_sentence and not _QUESTION.search(text) else "label"


def _spanning(rows: list[Row]) -> int:
    """The first row that is as wide as its table. Those above it are titles and notes."""
    usual_end = most_common(max(row.cells) for row in rows)
    usual_count = most_common(len(row.cells) for row in rows)
    for index, (_, cells) in enumerate(rows):
        # pandas leaves the first cell of its header empty.
        is_filled = len(cells) * 2 > usual_count or (
            0 not in cells and len(cells) + 1 == usual_count
        )
        if max(cells) >= usual_end and is_filled:
            return index
    return 0


def _is_data(rows: list[Row], index: int, spanning: int) -> bool:
    is_title = len(rows[index].cells) == 1 and index < spanning
    below = rows[index + 1 :] or [rows[index]]  # the last row is judged by its own cells
    return not is_title and _Sample(below).leaning(rows[index]) > 0


def _header_at_or_above(rows: list[Row], index: int, width: int) -> Row:
    """Short words alone may be data too. They are, right below names for most of their columns."""
    top = index
    while top and rows[top - 1].number + 1 == rows[top].number:
        if len(rows[top - 1].cells) * 2 <= width:
            break
        top -= 1
    texts = [*rows[top].cells.values(), *rows[index].cells.values()]
    is_unsure = _Sample(rows[index + 1 :]).leaning(rows[index]) == 0
    return rows[top if is_unsure and set(map(_kind, texts)) <= {"label", "blank"} else index]


def _is_named(row: Row, columns: Columns) -> bool:
    return bool(columns.names) and any(map(columns.is_named, row.cells.values()))


def _data(table: Table, blocks: list[Block], start: int) -> _Sample:
    """A sample of a table's data, which lies in the block `start` or soon after it."""
    for block in blocks[start : start + TOP_ROWS]:
        if rows := [row for row in block if row.number >= table.first]:
            return _Sample(rows)
    return _Sample([table.header])


def _with_filled_columns(tables: list[Table], blocks: list[Block]) -> list[Table]:
    firsts = [table.first for table in tables]
    filled: list[set[int]] = [set() for _ in tables]
    for row in chain(*blocks):
        index = bisect_right(firsts, row.number) - 1
        if index >= 0 and row.number <= tables[index].last:
            filled[index].update(row.cells)
    return [
        table._replace(filled=frozenset(own)) for table, own in zip(tables, filled, strict=True)
    ]


def in_blocks(rows: Iterable[Row]) -> Iterator[Block]:
    """Rows that aren't empty, in order, cut wherever a number is skipped.

    Past its TOP_ROWS, a block keeps only the rows that are the first to fill a column.
    """
    block: Block = []
    filled: set[int] = set()
    last = 0
    for row in rows:
        if block and row.number > last + 1:
            yield block
            block, filled = [], set()
        if len(block) < TOP_ROWS or not filled.issuperset(row.cells):
            block.append(row)
            filled.update(row.cells)
        last = row.number
    if block:
        yield block
