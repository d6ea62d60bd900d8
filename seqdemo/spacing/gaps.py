"""What is known of each gap once a text is spaced, in 16 bytes, as a text can have millions."""

import numpy as np

from seqdemo.spacing.tags import SPACE, to_codes, to_text

GAP = np.dtype(
    [
        ("position", np.int32),  # in the input, just after the character before the gap
        ("chance", np.float32),  # of a space, by the network and the typed spaces
        ("unaided", np.float16),  # the network's own logit
        ("code", np.uint16),  # of the character before
        ("typed", bool),  # the input has a space here
        ("space", bool),  # the result has
        ("ends_line", bool),
        ("decided_by", np.uint8),  # an index into DECIDERS
    ]
)
DECIDERS = ("network", "rule", "word list", "writer")
NETWORK, RULE, WORD_LIST, WRITER = range(len(DECIDERS))


def edits_of(gaps: np.ndarray) -> np.ndarray:
    """A (position, spaces removed) row for each changed gap. None removed means one added."""
    changed = gaps["space"] != gaps["typed"]
    return np.stack([gaps["position"][changed], gaps["typed"][changed]], axis=1)


def apply_edits(text: str, edits: np.ndarray) -> str:
    positions, removed = edits.T
    keep = np.ones(len(text), bool)
    keep[positions[removed > 0]] = False  # a gap of several spaces is never changed
    added = positions[removed == 0]
    return to_text(np.insert(to_codes(text), added, SPACE)[np.insert(keep, added, True)])
