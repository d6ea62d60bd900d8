"""Weigh the spaces that the writer typed against the network's odds, by Bayes' rule.

A typed space, or a missing one, is evidence. How strong depends on how often such a gap goes wrong:

- Careful writers slip at certain kinds of gap, such as before a dependent noun, and hardly ever at
  others. Where the orthography allows both spacings, their choice simply stands.
- In OCR or a hurried message any gap can be wrong. There the errors nearby give the rate.

The constants were fitted to real slips and to damaged text: see docs/results.md.
"""

import numpy as np

from seqdemo.layers import sigmoid
from seqdemo.spacing import kinds
from seqdemo.spacing.kind_network import kind_network
from seqdemo.spacing.kinds import LABELS
from seqdemo.spacing.layout import Layout

REACH = 60  # characters to either side that count as nearby
UNSPACED = 8  # so many characters without a space are no single word: nobody tried to space them
IN_QUESTION = 0.1  # a gap's kind is looked up if the network gives the other spacing this chance
SURE = 0.95  # from here on, the other spacing counts as an error
FREE = 0.6  # from this chance of a free kind on, a gap is the writer's
CAREFUL = 0.021  # careful text has fewer errors than this for each character

# How readily a careful writer's gap of this kind is overruled. The network's odds are multiplied by
# this: at 1 it simply decides, and at 0.1 it must be ten to one.
SLIP_ODDS = {
    kinds.PARTICLE: 0.75,
    kinds.ENDING: 0.5,
    kinds.SUFFIX: 0.5,
    kinds.ONE_WORD: 0.03,
    kinds.PUNCTUATION: 0.1,
    kinds.DEPENDENT_NOUN: 2.0,
    kinds.UNIT: 0.3,
    kinds.NEGATION: 0.3,
    kinds.NAME: 1.0,
    kinds.AUXILIARY: 0.5,
    kinds.WORD: 0.3,
}
ANY_SLIP_ODDS = 0.002  # in case the kind is mistaken
KIND_WEIGHT = 0.15  # the network learned people's slips too, so the kinds get a small say
SLOPPY_TRUST = 0.5  # on sloppy text, the network is too sure of itself

# Each has an item for each of LABELS.
_ODDS = np.array([SLIP_ODDS.get(kind, 0) for kind in LABELS])
_IS_FREE, _NEEDS_SPACE, _NEEDS_NONE = (
    np.array([kind.space is space for kind in LABELS]) for space in (None, True, False)
)
# Words run together or split are what sloppy text has. Other errors, careful writers make too.
_IS_PLAIN = np.array([kind in (kinds.WORD, kinds.ONE_WORD) for kind in LABELS])
_SLOPPINESS = np.select([_IS_PLAIN, _IS_FREE], [1, 0], 0.2)


def proofread(
    layout: Layout, logits: np.ndarray, open_gaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The chance of a space in each gap, and which gaps are left to the writer.

    Only `open_gaps`, which no rule decides, are evidence.
    """
    typed, nearby, unaided = layout.typed, Nearby(layout), sigmoid(logits[:, 0])
    # A space nowhere tells nothing, and neither does one everywhere.
    nowhere, everywhere = (nearby.sum(gaps & open_gaps) == 0 for gaps in (typed, ~typed))
    no_evidence = (nowhere | everywhere) & (nearby.count >= UNSPACED)
    doubt = np.where(open_gaps, np.where(typed, 1 - unaided, unaided), 0)
    asked = np.flatnonzero((doubt > IN_QUESTION) & ~no_evidence)
    if not len(asked):
        return unaided, np.zeros(len(layout), bool)

    likely_spaces = typed ^ (doubt > 0.8)
    kind_chances = kind_network().chances(layout.codes, likely_spaces, layout.ends_line, asked)

    def by_kind(values: np.ndarray) -> np.ndarray:
        """For each asked gap, the mean of a value for each kind. 0 for the other gaps."""
        means = np.zeros(len(layout), np.float32)
        means[asked] = kind_chances @ values
        return means

    # A gap is judged by the errors in the others, since anyone can make one mistake.
    errors = (doubt > SURE) * by_kind(_SLOPPINESS)
    careful = nearby.sum(errors) - errors < CAREFUL * (nearby.count + 10)

    def slip_odds(needs: np.ndarray) -> np.ndarray:
        """Their mean over the kinds that allow the other spacing. Low if hardly any kind does."""
        return by_kind(_ODDS * needs) / (by_kind(needs | _IS_FREE) + 0.17)

    if_careful = np.where(typed, slip_odds(_NEEDS_NONE), slip_odds(_NEEDS_SPACE))
    if_sloppy = np.maximum(error_odds(typed, unaided, open_gaps, nearby), if_careful / 7)
    odds_of_error = np.where(careful, if_careful + ANY_SLIP_ODDS, if_sloppy)
    for_space = np.where(open_gaps, np.where(typed, 1 / odds_of_error, odds_of_error), 1)

    kinds_logit = np.log((by_kind(_NEEDS_SPACE) + 0.02) / (by_kind(_NEEDS_NONE) + 0.02))
    opinions = np.where(careful, logits.T + KIND_WEIGHT * kinds_logit, SLOPPY_TRUST * logits.T)
    chances = np.where(no_evidence, unaided, combine(opinions, for_space, open_gaps))
    return chances, careful & (by_kind(_IS_FREE) > FREE)


def error_odds(
    typed: np.ndarray, unaided: np.ndarray, open_gaps: np.ndarray, nearby: "Nearby"
) -> np.ndarray:
    """The odds that a gap is typed wrong, judging by those nearby that the network is sure of."""
    needs_space, needs_none = open_gaps & (unaided > SURE), open_gaps & (unaided < 1 - SURE)
    # The added gaps keep one error in a short line from counting for too much.
    missing = (nearby.sum(needs_space & ~typed) + 0.2) / (nearby.sum(needs_space) + 1.3)
    extra = (nearby.sum(needs_none & typed) + 0.2) / (nearby.sum(needs_none) + 6.5)
    return np.where(typed, extra / (1 - missing), missing / (1 - extra)).clip(max=1)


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
