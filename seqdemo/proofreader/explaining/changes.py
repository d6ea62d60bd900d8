"""Each change with its place, its context and the reason for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqdemo.models.judge.network import LONGEST
from seqdemo.models.spacing.tags import to_text
from seqdemo.proofreader.deciding.judge import Text, judge, kinds_of
from seqdemo.proofreader.deciding.lexicon import piece_lengths
from seqdemo.proofreader.gaps.kinds import HEADWORD_REASON, ONE_WORD, Kind
from seqdemo.proofreader.gaps.layout import BREAKS
from seqdemo.proofreader.gaps.table import DECIDERS, NETWORK, edits_at, only_narrows

CONTEXT = 12  # characters on each side
_BREAK = re.compile(f"[{BREAKS}]")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Change:
    """A space added or removed. Places are the input's, and lines and columns count from 1."""

    position: int  # just after the character before the gap
    removed: int  # 0 where a space is added. More than 1 only where spaces are reset
    line: int
    column: int
    before: str
    after: str
    confidence: float
    decided_by: str  # "network" or "word list"
    kind: str | None = None  # a key of KINDS, or None where the kind is unsure
    reason: str | None = None
    example: str | None = None
    article: int | None = None  # of 한글 맞춤법
    word: str | None = None  # the dictionary's headword, where that is the reason


def _headword_at(gaps: np.ndarray, index: int) -> str | None:
    """The dictionary's word that runs across the gap after character `index`."""
    codes, spaces = Text.as_decided(gaps).around(np.array([index]))
    (before,), (after,) = piece_lengths(codes, spaces)
    left, right = codes[0, LONGEST - before : LONGEST], codes[0, LONGEST : LONGEST + after]
    return judge().dictionary.word_across(to_text(left), to_text(right)) if before else None


def _grounds(gaps: np.ndarray, index: int, kind: Kind) -> tuple[Any, ...]:
    """The last fields of a Change."""
    if kind is ONE_WORD and (word := _headword_at(gaps, index)):
        return kind.name, HEADWORD_REASON.format(word=word), None, kind.article, word
    return kind.name, kind.reason, kind.example, kind.article


def describe(source: str, gaps: np.ndarray, asked: np.ndarray) -> Iterator[Change]:
    """For each asked gap, the change from what was typed to the other spacing."""
    rows = gaps[asked]
    line_starts = np.array([0, *(end.end() for end in _LINE_END.finditer(source))])
    lines = np.searchsorted(line_starts, rows["position"], side="right")
    columns = rows["position"] - line_starts[lines - 1] + 1
    found = kinds_of(gaps, asked, ~rows["typed"])
    # To narrow a gap takes no judgement, and no reason.
    is_judged = (rows["decided_by"] == NETWORK) & ~only_narrows(rows)
    edits, facts = edits_at(rows).tolist(), rows[["typed", "chance", "decided_by"]].tolist()
    places = zip(asked.tolist(), lines.tolist(), columns.tolist(), strict=True)
    for (at, removed), (typed, chance, decider), (index, line, column), kind, by_network in zip(
        edits, facts, places, found, is_judged.tolist(), strict=True
    ):
        yield Change(
            at,
            removed,
            line,
            column,
            _BREAK.split(source[max(0, at - CONTEXT) : at])[-1],
            _BREAK.split(source[at + removed : at + removed + CONTEXT])[0],
            (1 - chance if typed else chance) if by_network else 1.0,
            DECIDERS[decider],
            *(_grounds(gaps, index, kind) if kind and by_network else ()),
        )
