"""How good a spacer is: on correct text, or on text as it was typed and as it was corrected."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np

from seqdemo.errors import InputError
from seqdemo.models.spacing.tags import Comparison, split_tags
from seqdemo.proofreader.documents.prose import lines
from seqdemo.proofreader.spacer import Spacer

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')  # as a spreadsheet saves a cell

BATCH = 2_000  # lines at a time, to keep memory down

T = TypeVar("T")


class Pair(NamedTuple):
    """Two texts that differ only in their spaces, if at all."""

    typed: str
    corrected: str


# A file of corrections has on each line a text as it was typed, a tab, and the text corrected.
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


@dataclass(frozen=True)
class TextScore:
    lines: int
    words: int
    # With the spaces taken out. Those that a rule keeps, as between English words, don't count.
    spaces: int
    restored: int  # of those spaces
    misplaced: int  # spaces put where the text has none
    # With the text as it is.
    needless_changes: int

    @property
    def f1(self) -> float:
        return 2 * self.restored / (self.spaces + self.restored + self.misplaced)

    @property
    def needless_per_1000_words(self) -> float:
        return 1000 * self.needless_changes / self.words


@dataclass(frozen=True)
class PairScore:
    pairs: int
    slips: int  # gaps that differ between the typed and the corrected text
    found: int  # of those slips
    changes: int

    @property
    def wrong(self) -> int:
        """Changes that the corrected text doesn't have."""
        return self.changes - self.found


def score_text(spacer: Spacer, lines: Sequence[str]) -> TextScore | None:
    """Measure on correctly spaced lines. None if they have no space that a spacer decides."""
    spaces = restored = misplaced = needless_changes = 0
    for batch in _batches(lines):
        text = "\n".join(batch)
        needless_changes += int((_tags(spacer.space(text).text) != _tags(text)).sum())
        for line in _restore(spacer, batch):
            spaces += int(line.truth.sum())
            restored += int((line.guess & line.truth).sum())
            misplaced += int((line.guess & ~line.truth).sum())
    if not spaces:
        return None
    words = sum(len(line.split()) for line in lines)
    return TextScore(len(lines), words, spaces, restored, misplaced, needless_changes)


def score_pairs(proofread: Callable[[str], object], pairs: Sequence[Pair]) -> PairScore:
    """`proofread` is `Spacer.space`, or any other system whose result prints as the new text."""
    slips = found = changes = 0
    for batch in _batches(pairs):
        typed, corrected = ("\n".join(side) for side in zip(*batch, strict=True))
        is_slip = _tags(typed) != _tags(corrected)
        is_changed = _tags(typed) != _tags(str(proofread(typed)))
        slips += int(is_slip.sum())
        found += int((is_slip & is_changed).sum())
        changes += int(is_changed.sum())
    return PairScore(len(pairs), slips, found, changes)


def _restore(spacer: Spacer, lines: Sequence[str]) -> tuple[Comparison, ...]:
    """One line that can't serve as a test mustn't cost us the others, so we halve to find it."""
    try:
        return spacer.test("\n".join(lines)).lines
    except InputError:
        if len(lines) == 1 or not any(" " in line for line in lines):
            return ()
        half = len(lines) // 2
        return _restore(spacer, lines[:half]) + _restore(spacer, lines[half:])


def _tags(text: str) -> np.ndarray:
    return split_tags(text)[1]


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
