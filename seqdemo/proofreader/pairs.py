"""A file of corrections: on each line, a text as it was typed, a tab, and the text corrected."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.prose import lines

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')  # as a spreadsheet saves a cell


class Pair(NamedTuple):
    """Two texts that differ only in their spaces, if at all."""

    typed: str
    corrected: str


def holds_pairs(text: str) -> bool:
    """Whether most of its lines are pairs."""
    votes = [_is_pair(cells) for _, cells in _rows(text)]
    return 2 * sum(votes) > len(votes)


def read_pairs(text: str, name: str) -> list[Pair]:
    """The first line may be a header, if each of its two names is a single word."""
    pairs = []
    for row, (line, cells) in enumerate(_rows(text)):
        if len(cells) != 2:
            raise InputError(
                "{name}, line {line}: a pair is the typed text, one tab, and the corrected text. "
                "For a table of correct text, use --column NAME.",
                name=name,
                line=line,
            )
        if _is_pair(cells):
            pairs.append(Pair(*cells))
        elif row > 0 or " " in "".join(cells):
            typed, corrected = map(_without_spaces, cells)
            at = next(i for i in count() if typed[i : i + 1] != corrected[i : i + 1])
            raise InputError(
                "{name}, line {line}: the two texts differ in more than spaces: "
                "{typed!r} and {corrected!r}.",
                name=name,
                line=line,
                typed=typed[max(at - 3, 0) : at + 5],
                corrected=corrected[max(at - 3, 0) : at + 5],
            )
    if not pairs:
        raise InputError("{name} has no pairs of typed and corrected text.", name=name)
    return pairs


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the filled cells of each line that has some."""
    for number, (_, line) in enumerate(lines(unicodedata.normalize("NFC", text)), 1):
        if cells := list(filter(None, map(_tidy, line.split("\t")))):
            yield number, cells


def _tidy(cell: str) -> str:
    if quoted := _QUOTED.fullmatch(cell.strip()):
        cell = quoted[1].replace('""', '"')
    return " ".join(cell.split())


def _is_pair(cells: list[str]) -> bool:
    return len(cells) == 2 and _without_spaces(cells[0]) == _without_spaces(cells[1])


def _without_spaces(text: str) -> str:
    return text.replace(" ", "")
