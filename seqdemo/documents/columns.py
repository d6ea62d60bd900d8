"""Which columns of a table, or keys of a JSON file, hold prose. Only the user can say."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from seqdemo.errors import InputError

TOP_ROWS = 100  # the header is looked for among this many rows that aren't empty

Row = dict[int, str]  # the cells that aren't empty, by column from 0


class NoColumnError(InputError):
    """None of a file's columns was chosen."""


@dataclass(frozen=True)
class Columns:
    names: tuple[str, ...] = ()
    all: bool = False

    def __contains__(self, name: str) -> bool:
        return self.all or self.is_named(name)

    def is_named(self, name: str) -> bool:
        return _key(name) in self._keys

    def missing(self, found: Iterable[str]) -> list[str]:
        keys = set(map(_key, found))
        return [name for name in self.names if _key(name) not in keys]

    def check(self, file_name: str, found: Sequence[str], *, need_each: bool) -> None:
        """Refuse a choice that picks none of the columns `found`, or names one that isn't there."""
        missing = self.missing(found)
        listed = ", ".join(found[:30]) + (", …" if len(found) > 30 else "") or "-"
        if missing and (need_each or len(missing) == len(self.names)):
            raise NoColumnError(
                "{name} has no column {column!r}. Its columns: {columns}",
                name=file_name,
                column=missing[0],
                columns=listed,
            )
        if not self.names and not self.all:
            raise NoColumnError(
                "{name}: choose what to space, with --column NAME or --all-columns. "
                "Its columns: {columns}",
                name=file_name,
                columns=listed,
            )

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(map(_key, self.names))


def tidy(name: str) -> str:
    """A column's name as users would type it: a header cell may hold a line break."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def _key(name: str) -> str:
    return tidy(name).casefold()


def find_header(rows: Sequence[Row], columns: Columns) -> int:
    """Which of a table's top rows is its header. Those above it are titles and notes."""
    usual_end = most_common(max(row) for row in rows)
    usual_count = most_common(len(row) for row in rows)

    def spans_table(row: Row) -> bool:
        # pandas leaves the first cell of its header empty.
        is_filled = len(row) * 2 > usual_count or (0 not in row and len(row) + 1 == usual_count)
        return max(row) >= usual_end and is_filled

    guess = next((i for i, row in enumerate(rows) if spans_table(row)), 0)
    # A name that the user gave is better evidence than the shape of the rows.
    named = (i for i in (guess, *range(len(rows))) if any(map(columns.is_named, rows[i].values())))
    return next(named, guess)


def most_common(numbers: Iterable[int]) -> int:
    """Of those that are equally common, the largest."""
    counts = Counter(numbers)
    return max(counts, key=lambda number: (counts[number], number))
