"""How much to trust the spaces that the user typed.

Korean often allows two spacings, and the network has its favourites. Correct text should come back
as it was, so mild doubts count only near a clear mistake, where the typing is evidently sloppy.
"""

import numpy as np

from seqdemo.spacing.layout import Layout

# Both are in logits. They trade fixing sloppy text against leaving correct text alone.
CLEAR_MISTAKE = 4.25  # odds of 70 to 1 against what was typed
TRUST = 1.0  # added to the side of what was typed
REACH = 40  # characters to either side that count as near


def weigh_hints(
    layout: Layout, probabilities: np.ndarray, threshold: float, open_gaps: np.ndarray
) -> np.ndarray:
    """Which gaps get a space. Only `open_gaps`, which no rule decides, can hold a mistake."""
    with np.errstate(divide="ignore"):  # a threshold of 0 or 1 is infinitely sure
        for_space = _logit(probabilities.clip(1e-6, 1 - 1e-6)) - _logit(np.array(threshold))
    against_typed = np.where(layout.typed, -for_space, for_space)
    is_sloppy = _near(layout, open_gaps & (against_typed > CLEAR_MISTAKE))
    # Where nothing was typed there is nothing to trust.
    needed = np.where(_near(layout, layout.typed), np.where(is_sloppy, TRUST, np.inf), 0)
    return layout.typed ^ (against_typed > needed)


def _logit(probability: np.ndarray) -> np.ndarray:
    return np.log(probability) - np.log1p(-probability)


def _near(layout: Layout, marked: np.ndarray) -> np.ndarray:
    """For each gap, whether a marked one lies within reach in the same line."""
    starts, ends = layout.lines.T
    here = np.arange(len(layout))
    first = np.maximum(here - REACH, np.repeat(starts, ends - starts))
    last = np.minimum(here + REACH + 1, np.repeat(ends, ends - starts))
    marked_before = np.append(0, np.cumsum(marked))
    return marked_before[last] > marked_before[first]
