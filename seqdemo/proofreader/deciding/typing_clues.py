"""What the judge knows of how a gap was typed: the spacer's logits, and the writer's care.

Careful writers slip at certain kinds of gap, and hardly ever at others. In OCR or a hurried message
any gap can be wrong. The other gaps nearby show which text this is.
"""

import numpy as np

from seqdemo.proofreader.gaps.layout import Layout, is_korean

SURE, VERY_SURE = 2.0, 5.0  # logits
LARGEST = 12  # a logit beyond this says no more
# Groups of the columns that `typing_clues` returns. SLIPS counts the extra and the missing spaces.
OPINIONS, CARE, SLIPS, TYPED = slice(0, 8), slice(8, 17), slice(9, 11), slice(17, 19)


def typing_clues(layout: Layout, logits: np.ndarray, gaps: np.ndarray, lost: bool) -> np.ndarray:
    """A row for each of `gaps`. At a line break, their own typing is `lost`."""
    typed, korean = layout.typed, is_korean(layout.codes)
    alone, after_none, after_space = logits.T

    def beside(values: np.ndarray, step: int) -> np.ndarray:
        at = gaps + step
        is_there = ~layout.ends_line.take(at, mode="wrap") & (at < len(layout))
        return np.where(is_there, values.take(at, mode="wrap"), 0)

    opinions = [
        *(beside(alone, step) for step in (-2, -1, 0, 1, 2)),
        np.where(typed[gaps - 1], after_space[gaps], after_none[gaps]),
        beside(after_none, 1),
        beside(after_space, 1),
    ]
    in_words = korean & np.roll(korean, -1) & ~layout.ends_line
    if lost:
        in_words[gaps] = False
    tallies = in_words & np.stack(
        [
            *(was & wanted for was in (typed, ~typed) for wanted in (alone > SURE, alone < -SURE)),
            typed & (alone < -VERY_SURE),
            ~typed & (alone > VERY_SURE),
        ]
    )
    # A gap is judged by the errors in the others, since anyone can make one mistake.
    counts = layout.nearby_sums(tallies, gaps) - tallies[:, gaps]
    right_spaces, extra, missing, right_joins = counts[:4]
    own = typed[gaps]
    return np.column_stack(
        [
            *(opinion.clip(-LARGEST, LARGEST) / 4 for opinion in opinions),
            *np.log1p(counts),
            missing / (missing + right_spaces + 1),
            extra / (extra + right_joins + 1),
            np.log1p(layout.nearby_sums(typed, gaps) - own),
            own & (not lost),
            ~own & (not lost),
        ]
    ).astype(np.float32)
