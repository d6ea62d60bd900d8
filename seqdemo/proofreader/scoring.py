"""How good a spacer is: on correct text, or on text as it was typed and as it was corrected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from seqdemo.errors import InputError
from seqdemo.models.spacing.tags import Comparison, split_tags
from seqdemo.proofreader.pairs import Pair
from seqdemo.proofreader.spacer import Spacer

BATCH = 2_000  # lines at a time, to keep memory down

T = TypeVar("T")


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


def score_pairs(spacer: Spacer, pairs: Sequence[Pair]) -> PairScore:
    slips = found = changes = 0
    for batch in _batches(pairs):
        typed, corrected = ("\n".join(side) for side in zip(*batch, strict=True))
        is_slip = _tags(typed) != _tags(corrected)
        is_changed = _tags(typed) != _tags(spacer.space(typed).text)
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
