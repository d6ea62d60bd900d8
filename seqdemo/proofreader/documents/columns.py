"""Which columns of a table, or keys of a JSON file, hold prose. Only the user can say."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.excel.areas import column_letters

# How `score` and `train spacing` ask for them, as argparse takes each.
COLUMN_OPTIONS: dict[str, dict[str, Any]] = {
    "column": {
        "action": "append",
        "default": [],
        "metavar": "NAME",
        "help": "a spacer's text in tables and JSON: a column or key; repeatable",
    },
    "all_columns": {"action": "store_true", "help": "read every column or key"},
}


class NoColumnError(InputError):
    """None of a file's columns was chosen."""


@dataclass(frozen=True)
class Columns:
    """A typed name stands for every header that spells it, in any case. A ticked one is exact."""

    names: tuple[str, ...] = ()
    all: bool = False
    ticked: bool = False  # the names are picked from those that `list_columns` gave

    def __contains__(self, name: str) -> bool:
        return self.all or self.is_named(name)

    def is_named(self, name: str) -> bool:
        return name in self.names if self.ticked else _key(name) in self._keys

    def names_for(self, headers: dict[int, str]) -> dict[int, str]:
        """A table's headers by column. To be ticked apart, equal ones get their column's letter."""
        while self.ticked and len(counts := Counter(headers.values())) < len(headers):
            headers = {
                column: f"{name} ({column_letters(column)})" if counts[name] > 1 else name
                for column, name in headers.items()
            }
        return headers

    def chosen(self, headers: dict[int, str]) -> dict[int, str]:
        return {column: name for column, name in self.names_for(headers).items() if name in self}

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
                "{name}: choose what to space.",
                aside=f"Give --column NAME or --all-columns. Its columns: {listed}",
                name=file_name,
            )

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(map(_key, self.names))


def tidy(name: str) -> str:
    """A column's name as users would type it: a header cell may hold a line break."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def _key(name: str) -> str:
    return tidy(name).casefold()
