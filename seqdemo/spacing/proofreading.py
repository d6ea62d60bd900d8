"""Weigh the spaces that the writer typed against the network's odds, by Bayes' rule.

A typed space, or a missing one, is evidence. How strong depends on two things:

- How carefully the text nearby is typed. In OCR or a hurried message, it counts for little.
- The kind of gap. Careful writers often slip before a dependent noun, and hardly ever inside a word.
  Where the orthography allows both spacings, a careful writer's choice simply stands.
"""

import numpy as np

from seqdemo.layers import sigmoid
from seqdemo.spacing import kinds
from seqdemo.spacing.kind_network import kind_network
from seqdemo.spacing.kinds import LABELS
from seqdemo.spacing.layout import Layout

REACH = 60  # characters to either side that count as nearby
SURE = 0.95
IN_QUESTION = 0.1  # the kind is looked up where the network gives the other spacing this chance
UNSPACED = 4  # with so many missing spaces nearby and no typed one, nobody tried to space the text
SLOPPY = 1.5
BENEFIT_OF_DOUBT = 2.0
FREE = 0.4
RARE = 0.003
TRUST = 1.0
SECOND = 0.3

SLIPS = {
    kinds.PARTICLE: 0.5,
    kinds.ENDING: 0.5,
    kinds.SUFFIX: 0.5,
    kinds.ONE_WORD: 0.1,
    kinds.PUNCTUATION: 0.1,
    kinds.DEPENDENT_NOUN: 0.5,
    kinds.UNIT: 0.5,
    kinds.NEGATION: 0.5,
    kinds.NAME: 0.5,
    kinds.AUXILIARY: 0.5,
    kinds.WORD: 0.1,
}
_IS_FREE = np.array([kind.space is None for kind in LABELS])
_IS_PLAIN = np.array([kind in (kinds.WORD, kinds.ONE_WORD) for kind in LABELS])
_NEEDS_SPACE = np.array([kind.space is True for kind in LABELS])
_NEEDS_NONE = np.array([kind.space is False for kind in LABELS])


def proofread(
    layout: Layout, logits: np.ndarray, open_gaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The chance of a space in each gap, and the gaps that are left to the writer."""
    typed, nearby = layout.typed, _Nearby(layout)
    unaided = sigmoid(logits[:, 0])
    sure_of_space, sure_of_none = open_gaps & (unaided > SURE), open_gaps & (unaided < 1 - SURE)
    unspaced = (nearby.sum(typed & open_gaps) == 0) & (nearby.sum(sure_of_space) >= UNSPACED)
    if (unspaced | ~open_gaps).all():
        return unaided, np.zeros(len(layout), bool)

    doubt = np.where(typed, 1 - unaided, unaided)
    asked = np.flatnonzero(open_gaps & ~unspaced & (doubt > IN_QUESTION))
    likely = np.where(open_gaps & (doubt > 0.8), ~typed, typed)
    kind_chances = kind_network().chances(layout.codes, likely, layout.ends_line, asked)
    free, plain, slip, second = np.zeros((4, len(layout)), np.float32)
    free[asked], plain[asked] = kind_chances @ _IS_FREE, kind_chances @ _IS_PLAIN
    other = np.where(typed[asked, None], _NEEDS_NONE, _NEEDS_SPACE)
    slip[asked] = (kind_chances * other) @ np.array([SLIPS.get(kind, 0) for kind in LABELS])
    second[asked] = np.log(
        (kind_chances @ _NEEDS_SPACE + 0.02) / (kind_chances @ _NEEDS_NONE + 0.02)
    )

    errors = np.where(typed, sure_of_none, sure_of_space)
    missing = nearby.sum((errors & ~typed) * (1 - free)) / (
        nearby.sum(sure_of_space * (1 - free * errors)) + BENEFIT_OF_DOUBT
    )
    wrong = nearby.sum((errors & typed) * (1 - free)) / (
        nearby.sum(sure_of_none) + BENEFIT_OF_DOUBT
    )
    careful = nearby.sum(errors * plain) < SLOPPY
    missing, wrong = (missing + RARE).clip(max=0.99), (wrong + RARE).clip(max=0.99)
    missing, wrong = (
        np.where(careful, missing * CAREFUL, missing),
        np.where(careful, wrong * CAREFUL, wrong),
    )
    for_typed = np.where(
        typed, (1 - missing) / np.maximum(wrong, slip), (1 - wrong) / np.maximum(missing, slip)
    )
    evidence = np.log(for_typed.clip(min=0.1)) * np.where(typed, 1, -1)
    evidence = np.where(open_gaps, evidence, 0)
    alone, after_none, after_space = TRUST * logits.T + SHIFT
    chances = sigmoid(alone + evidence + SECOND * second)
    if CHAIN:
        e = np.exp(evidence)
        p0, p1 = sigmoid(after_none), sigmoid(after_space)
        pa = sigmoid(alone).clip(1e-6, 1 - 1e-6)
        l0, l1 = p0 * e + 1 - p0, p1 * e + 1 - p1
        b = np.roll(sigmoid(alone + evidence), 1)
        ex = np.where(np.roll(open_gaps, 1), b * p1 + (1 - b) * p0, pa).clip(1e-6, 1 - 1e-6)
        chances = sigmoid(
            np.log(ex / (1 - ex)) + evidence + np.roll(np.log(l1 / l0), -1) + SECOND * second
        )
    return np.where(unspaced, unaided, chances), careful & (free > FREE)


CAREFUL = 1.0
CHAIN = 1
SHIFT = 0.0


class _Nearby:
    """Sums over the gaps within reach of each gap, in the same line."""

    def __init__(self, layout: Layout) -> None:
        starts, ends = layout.lines.T
        here = np.arange(len(layout))
        self.first = np.maximum(here - REACH, np.repeat(starts, ends - starts))
        self.last = np.minimum(here + REACH + 1, np.repeat(ends, ends - starts))

    def sum(self, values: np.ndarray) -> np.ndarray:
        so_far = np.append(0, np.cumsum(values, dtype=np.float64))
        return (so_far[self.last] - so_far[self.first]).astype(np.float32)
