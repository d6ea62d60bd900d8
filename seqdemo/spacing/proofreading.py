"""Weigh the spaces that the writer typed against the network's odds, by Bayes' rule.

A typed space, or a missing one, is evidence. How strong depends on how often such a gap goes wrong:

- Careful writers slip at certain kinds of gap, such as before a dependent noun, and hardly ever at
  others. Where the orthography allows both spacings, their choice simply stands.
- In OCR or a hurried message any gap can be wrong. There the errors nearby give the rate.

What tells the two apart is plain errors: two words run together, or one word split.
"""

import numpy as np

from seqdemo.layers import sigmoid
from seqdemo.spacing import kinds
from seqdemo.spacing.kind_network import kind_network
from seqdemo.spacing.kinds import LABELS
from seqdemo.spacing.layout import Layout

REACH = 60  # characters to either side that count as nearby
SURE = 0.95
IN_QUESTION = 0.1  # a gap's kind is looked up if the network gives the other spacing this chance
UNSPACED = 8  # so many characters without a space are no single word: nobody tried to space them
CAREFUL = 2.2  # fewer plain errors than this in 100 characters
LOST_CONTROL = 2.5  # from so many on, even a free gap's spacing may be an accident
FREE = 0.55  # from this chance of a free kind on, a gap is the writer's

# How readily a careful writer's gap of this kind is overruled. The network's odds are multiplied by
# this: at 1 it simply decides, and at 0.1 it must be ten to one.
SLIP_ODDS = {
    kinds.PARTICLE: 0.5,
    kinds.ENDING: 0.5,
    kinds.SUFFIX: 0.5,
    kinds.ONE_WORD: 0.03,
    kinds.PUNCTUATION: 0.1,
    kinds.DEPENDENT_NOUN: 2.0,
    kinds.UNIT: 0.5,
    kinds.NEGATION: 0.3,
    kinds.NAME: 1.0,
    kinds.AUXILIARY: 0.5,
    kinds.WORD: 0.2,
}
ANY_SLIP_ODDS = 0.003  # in case the kind is mistaken
# The corpus has people's slips in it too. The kinds come from grammar, so they get a say.
KIND_WEIGHT = 0.25
# On sloppy text, the network is too sure of itself.
SLOPPY_TRUST = 0.6
SLOPPY_MARGIN = 2.0
SLOPPY_SHARE = 0.1

_IS_FREE, _NEEDS_SPACE, _NEEDS_NONE = (
    np.array([kind.space is space for kind in LABELS]) for space in (None, True, False)
)
_IS_PLAIN = np.array([kind in (kinds.WORD, kinds.ONE_WORD) for kind in LABELS])


def proofread(
    layout: Layout, logits: np.ndarray, open_gaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The chance of a space in each gap, and which gaps are left to the writer.

    Only `open_gaps`, which no rule decides, are evidence.
    """
    typed, nearby = layout.typed, Nearby(layout)
    unaided = sigmoid(logits[:, 0])
    sure_of_space, sure_of_none = open_gaps & (unaided > SURE), open_gaps & (unaided < 1 - SURE)
    unspaced = (nearby.sum(typed & open_gaps) == 0) & (nearby.count >= UNSPACED)
    doubt = np.where(typed, 1 - unaided, unaided)
    asked = np.flatnonzero(open_gaps & ~unspaced & (doubt > IN_QUESTION))
    if not len(asked):
        return unaided, np.zeros(len(layout), bool)

    likely = typed ^ (open_gaps & (doubt > 0.8))
    kind_chances = kind_network().chances(layout.codes, likely, layout.ends_line, asked)

    def by_kind(values: np.ndarray) -> np.ndarray:
        """For each asked gap, the mean of a value for each kind. 0 for the other gaps."""
        means = np.zeros(len(layout), np.float32)
        means[asked] = kind_chances @ values
        return means

    missing, wrong = sure_of_space & ~typed, sure_of_none & typed
    is_plain_error = (missing | wrong) * by_kind(_IS_PLAIN)
    # A gap is judged by the others: anyone can make one mistake.
    plain_errors = 100 * (nearby.sum(is_plain_error) - is_plain_error) / nearby.count
    careful = plain_errors < CAREFUL

    # The odds that what was typed is wrong, before the network has its say.
    odds = np.array([SLIP_ODDS.get(kind, 0) for kind in LABELS])
    if_careful = np.where(typed, by_kind(odds * _NEEDS_NONE), by_kind(odds * _NEEDS_SPACE))
    # The extra gaps in these shares keep one error in a short line from counting for too much.
    missing_rate = (nearby.sum(missing) + 0.2) / (nearby.sum(sure_of_space) + SLOPPY_MARGIN)
    wrong_rate = (nearby.sum(wrong) + 0.2) / (nearby.sum(sure_of_none) + 5 * SLOPPY_MARGIN)
    if_sloppy = np.where(typed, wrong_rate / (1 - missing_rate), missing_rate / (1 - wrong_rate))
    slip_odds = np.where(
        careful,
        if_careful + ANY_SLIP_ODDS,
        np.maximum(if_sloppy.clip(max=1), SLOPPY_SHARE * if_careful),
    )

    kinds_logit = np.log((by_kind(_NEEDS_SPACE) + 0.02) / (by_kind(_NEEDS_NONE) + 0.02))
    opinions = np.where(careful, logits.T + KIND_WEIGHT * kinds_logit, SLOPPY_TRUST * logits.T)
    for_space = np.where(open_gaps, np.where(typed, 1 / slip_odds, slip_odds), 1)
    chances = combine(opinions, for_space, open_gaps)
    is_writers = (by_kind(_IS_FREE) > FREE) & (plain_errors < LOST_CONTROL)
    return np.where(unspaced, unaided, chances), is_writers


def combine(logits: np.ndarray, for_space: np.ndarray, open_gaps: np.ndarray) -> np.ndarray:
    """The chance of a space, from the network's three rows of logits and the typing.

    `for_space` multiplies each gap's odds. It reaches the gaps beside it too: a space after 아버지
    speaks against one after 아버지가.
    """
    alone, after_none, after_space = sigmoid(logits.clip(-12, 12))

    def fit(chance: np.ndarray) -> np.ndarray:
        """How well the typing fits, if a space has this chance."""
        return chance * for_space + (1 - chance)

    space_before = np.roll(alone * for_space / fit(alone), 1)
    given_before = space_before * after_space + (1 - space_before) * after_none
    chance = np.where(np.roll(open_gaps, 1), given_before, alone)
    from_next = np.roll(np.where(open_gaps, fit(after_space) / fit(after_none), 1), -1)
    space = chance * for_space * from_next
    return space / (space + 1 - chance)


class Nearby:
    """Sums over the gaps within reach of each gap, in the same line."""

    def __init__(self, layout: Layout) -> None:
        starts, ends = layout.lines.T
        here = np.arange(len(layout))
        self.first = np.maximum(here - REACH, np.repeat(starts, ends - starts))
        self.last = np.minimum(here + REACH + 1, np.repeat(ends, ends - starts))
        self.count = self.last - self.first

    def sum(self, values: np.ndarray) -> np.ndarray:
        so_far = np.append(0, np.cumsum(values, dtype=np.float64))
        return (so_far[self.last] - so_far[self.first]).astype(np.float32)
