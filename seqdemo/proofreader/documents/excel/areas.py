"""Rectangles of cells, and sets of them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

LAST_ROW, LAST_COLUMN = 1_048_576, 16_383  # rows count from 1, and columns from 0
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d{1,7}))?")

Span = tuple[int, int]  # the first and the last


class Area(NamedTuple):
    sheet: str | None  # in lower case; None stands for every sheet
    top: int = 1
    bottom: int = LAST_ROW
    left: int = 0
    right: int = LAST_COLUMN

    @property
    def size(self) -> int:
        return (self.bottom - self.top + 1) * (self.right - self.left + 1)

    def column(self, index: int) -> "Area":
        return self._replace(left=self.left + index, right=self.left + index)

    def row(self, index: int) -> "Area":
        return self._replace(top=self.top + index, bottom=self.top + index)


class Reach(NamedTuple):
    """How far a formula is copied. Its references move with it, but for the parts after a $."""

    rows: Span = (0, 0)
    columns: Span = (0, 0)

    @classmethod
    def over(cls, area: Area, row: int, column: int) -> "Reach":
        """That of a formula which is written for one cell, and holds for all of `area`."""
        return cls((area.top - row, area.bottom - row), (area.left - column, area.right - column))


IN_PLACE = Reach()


def read_area(sheet: str | None, address: str, reach: Reach = IN_PLACE) -> Area:
    """All that an address such as B2, $A$1:C9, A:A or 1:3 covers. A bad one covers the sheet."""
    rows: list[int] = []
    columns: list[int] = []
    for corner in filter(None, map(_CORNER.fullmatch, address.split(":"))):
        fixed_column, letters, fixed_row, digits = corner.groups()
        if letters:
            moves = (0,) if fixed_column else reach.columns
            columns += (column_number(letters) + move for move in moves)
        if digits:
            rows += (int(digits) + move for move in ((0,) if fixed_row else reach.rows))
    top, bottom = max(min(rows, default=1), 1), min(max(rows, default=LAST_ROW), LAST_ROW)
    left = max(min(columns, default=0), 0)
    return Area(sheet, top, bottom, left, min(max(columns, default=LAST_COLUMN), LAST_COLUMN))


def hull(areas: Iterable[Area]) -> Area:
    """The least area that holds all of these."""
    sheets, tops, bottoms, lefts, rights = zip(*areas, strict=True)
    sheet = sheets[0] if len(set(sheets)) == 1 else None
    return Area(sheet, min(tops), max(bottoms), min(lefts), max(rights))


class Region:
    """A set of cells. It stays quick when each of many formulas adds an area of its own."""

    def __init__(self, areas: Iterable[Area] = ()) -> None:
        self._rows: dict[tuple[str | None, int, int], set[Span]] = defaultdict(set)  # by columns
        self._merged: dict[tuple[str | None, int, int], tuple[list[int], list[int]]] = {}
        self.add(areas)

    def add(self, areas: Iterable[Area]) -> None:
        for sheet, top, bottom, left, right in areas:
            self._rows[sheet, left, right].add((top, bottom))
            self._merged.clear()

    def __bool__(self) -> bool:
        return bool(self._rows)

    def has(self, sheet: str, row: int, column: int) -> bool:
        return self._meets((sheet, column, column), row, row)

    def overlaps(self, area: Area) -> bool:
        return self._meets((area.sheet, area.left, area.right), area.top, area.bottom)

    def _meets(self, columns: tuple[str | None, int, int], top: int, bottom: int) -> bool:
        if columns not in self._merged:
            self._merged[columns] = self._merge(*columns)
        tops, bottoms = self._merged[columns]
        above = bisect_right(tops, bottom)
        return above > 0 and bottoms[above - 1] >= top

    def _merge(self, sheet: str | None, left: int, right: int) -> tuple[list[int], list[int]]:
        """The tops and bottoms of the stretches of rows that have a cell in these columns."""
        spans = (
            span
            for (its_sheet, first, last), rows in self._rows.items()
            if first <= right
            and left <= last
            and (its_sheet == sheet or None in (its_sheet, sheet))
            for span in rows
        )
        tops: list[int] = []
        bottoms: list[int] = []
        for top, bottom in sorted(spans):
            if bottoms and top <= bottoms[-1] + 1:
                bottoms[-1] = max(bottoms[-1], bottom)
            else:
                tops.append(top)
                bottoms.append(bottom)
        return tops, bottoms


@cache
def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return max(number - 1, 0)


@cache
def column_letters(number: int) -> str:
    before, last = divmod(number, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
