"""Which columns of a table, or keys of a JSON file, hold prose. Only the user can say."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from seqdemo.errors import InputError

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
