"""Decide every gap of a piece of text: the network, the rules, the typed spaces, the word list."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqdemo.errors import InputError, check_number
from seqdemo.spacing.changes import kinds_of
from seqdemo.spacing.gaps import GAP, NETWORK, RULE, WORD_LIST, WRITER
from seqdemo.spacing.kinds import KINDS
from seqdemo.spacing.layout import Layout, is_korean
from seqdemo.spacing.proofreading import proofread
from seqdemo.spacing.rules import locked_gaps, solid_gaps
from seqdemo.spacing.tagger import Tagger
from seqdemo.spacing.words import WordList

_OTHER_CHARACTER = 0xFFFD  # for emoji and all else that takes more than 16 bits


@dataclass(frozen=True)
class Options:
    keep_spaces: bool
    words: WordList | None
    threshold: float
    ignore: frozenset[str]

    @classmethod
    def checked(cls, keep_spaces: bool, words: object, threshold: float, ignore: Any) -> "Options":
        names = ignore if isinstance(ignore, Iterable) and not isinstance(ignore, str) else [ignore]
        names = [str(name) for name in names if name is not None]
        if unknown := [name for name in names if name not in KINDS]:
            raise InputError(
                "There is no kind {kind!r}. The kinds are: {kinds}.",
                kind=unknown[0],
                kinds=", ".join(KINDS),
            )
        return cls(
            bool(keep_spaces),
            None if words is None else WordList.of(words),
            check_number("threshold", threshold, 0, 1),
            frozenset(names),
        )


def decide(text: str, tagger: Tagger, options: Options) -> np.ndarray:
    """A row of the type GAP for each character of `text`."""
    layout = Layout(text)
    gaps, typed = np.empty(len(layout), GAP), layout.typed
    if not len(layout):
        return gaps
    has_korean = layout.in_lines_with(is_korean(layout.codes))[layout.lines[:, 0]]
    logits = tagger.logits(layout.codes, layout.lines, skip=~has_korean)
    locked = locked_gaps(layout, logits[:, 0] > 0) | (typed & options.keep_spaces)
    by_rule = locked | solid_gaps(layout)
    chances, by_writer = proofread(layout, logits, ~by_rule)
    decided_by = np.select([by_rule, by_writer], [RULE, WRITER], NETWORK)
    wanted = np.where(decided_by == NETWORK, chances > options.threshold, typed)
    if options.words:
        in_words = options.words.apply(layout, chances, wanted) & ~locked
        wanted[locked], decided_by[in_words] = typed[locked], WORD_LIST

    gaps["position"], gaps["code"] = layout.positions, np.minimum(layout.codes, _OTHER_CHARACTER)
    gaps["chance"], gaps["unaided"] = chances, logits[:, 0]
    gaps["typed"], gaps["space"], gaps["ends_line"] = typed, wanted, layout.ends_line
    gaps["decided_by"] = decided_by
    if options.ignore:
        _undo_changes(gaps, options.ignore)
    return gaps


def _undo_changes(gaps: np.ndarray, ignored: frozenset[str]) -> None:
    changed = np.flatnonzero((gaps["space"] != gaps["typed"]) & (gaps["decided_by"] == NETWORK))
    found = kinds_of(gaps, changed, gaps["space"][changed])
    undone = changed[np.array([bool(kind and kind.name in ignored) for kind in found], bool)]
    gaps["space"][undone], gaps["decided_by"][undone] = gaps["typed"][undone], WRITER
