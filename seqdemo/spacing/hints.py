"""Weigh the spaces that the user typed against the network's odds, by Bayes' rule.

Korean often allows two spacings, and the network has its favourites, so a typed space should win
where the typing is careful and count for little where it is sloppy. Which of the two it is shows in
how well the spaces nearby agree with the network.
"""

import numpy as np

from seqdemo.spacing.layout import Layout

# Ways in which text gets spaced: how common each is taken to be, the chance that a right space is
# missing, and the chance of a wrong one at any other gap.
PRIOR, MISSING, WRONG = np.array(
    [
        (4.0, 0.01, 0.002),  # careful
        (0.05, 0.3, 0.002),  # typed in a hurry
        (0.05, 0.8, 0.002),  # a space here and there
        (1.0, 0.2, 0.05),  # OCR, or speech recognition
        (0.01, 0.4, 0.3),  # no better than chance
        (0.001, 0.001, 0.999),  # a space after every character
    ],
    np.float32,
).T[..., None]
# On text from a new source the network is too sure of itself, and most of all of a space.
SCALE, SHIFT = 0.6, -0.4
REACH = 60  # characters to either side that count as nearby


def weigh_hints(layout: Layout, logits: np.ndarray, open_gaps: np.ndarray) -> np.ndarray:
    """The chance of a space in each gap. Only `open_gaps`, which no rule decides, are evidence."""
    unaided = sigmoid(logits[:, 0])
    if not layout.typed.any():
        return unaided
    alone, after_none, after_space = sigmoid(SCALE * logits.T + SHIFT)

    # How likely what was typed is if a space belongs there, and if none does. A row for each way.
    if_space = np.where(open_gaps, np.where(layout.typed, 1 - MISSING, MISSING), 1)
    if_none = np.where(open_gaps, np.where(layout.typed, WRONG, 1 - WRONG), 1)

    def likelihood(chance: np.ndarray) -> np.ndarray:
        return chance * if_space + (1 - chance) * if_none

    # Gaps depend on their neighbours: a space after 아버지 speaks against one after 아버지가.
    before = np.roll(alone * if_space / likelihood(alone), 1, axis=1)
    expected = before * after_space + (1 - before) * after_none
    expected = np.where(np.roll(open_gaps, 1), expected, alone)
    space = expected * if_space * np.roll(likelihood(after_space), -1, axis=1)
    none = (1 - expected) * if_none * np.roll(likelihood(after_none), -1, axis=1)

    fit = np.log(PRIOR) + _sum_nearby(layout, np.log(likelihood(expected)))
    belief = np.exp(fit - fit.max(axis=0))
    weighed = np.average(space / (space + none), axis=0, weights=belief)
    return np.where(_sum_nearby(layout, layout.typed) > 0, weighed, unaided)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits.clip(-15, 15)))  # never quite 0 or 1, even in float32


def _sum_nearby(layout: Layout, values: np.ndarray) -> np.ndarray:
    """For each gap, the sum of the values within reach in the same line, along the last axis."""
    starts, ends = layout.lines.T
    here = np.arange(len(layout))
    first = np.maximum(here - REACH, np.repeat(starts, ends - starts))
    last = np.minimum(here + REACH + 1, np.repeat(ends, ends - starts))
    sums = np.insert(np.cumsum(values, axis=-1, dtype=np.float64), 0, 0, axis=-1)
    return sums[..., last] - sums[..., first]
