"""What is known of each gap once a text is spaced, in 18 bytes, as a text can have millions."""

from itertools import compress

import numpy as np

from seqdemo.models.spacing.tags import LINE_END, SPACE, to_codes, to_text

GAP = np.dtype(
    [
        ("position", np.int32),  # in the input, just after the character before the gap
        ("chance", np.float32),  # of a space, by the network and the typed spaces
        ("unaided", np.float16),  # the network's own logit
        ("code", np.uint16),  # of the character before
        ("typed", bool),  # the input has a space here
        ("surplus", np.uint8),  # and so many more, which go: only where spaces are reset
        ("space", bool),  # the result has
        ("ends_line", bool),
        ("decided_by", np.uint8),  # an index into DECIDERS
        ("korean", bool),  # the spacer is a Korean one, so the judge can tell the gap's kind
    ]
)
DECIDERS = ("network", "rule", "word list", "writer")
NETWORK, RULE, WORD_LIST, WRITER = range(len(DECIDERS))


def is_changed(gaps: np.ndarray) -> np.ndarray:
    return (gaps["space"] != gaps["typed"]) | (gaps["surplus"] > 0)


def typed_spaces(gaps: np.ndarray) -> np.ndarray:
    return gaps["surplus"].astype(np.int32) + gaps["typed"]


def only_narrows(gaps: np.ndarray) -> np.ndarray:
    """Where several typed spaces become one."""
    return (gaps["surplus"] > 0) & gaps["space"]


def edits_at(gaps: np.ndarray) -> np.ndarray:
    """A (position, spaces removed) row for a change at each gap. None removed means one added."""
    return np.stack([gaps["position"], typed_spaces(gaps) - only_narrows(gaps)], axis=1)


def edits_of(gaps: np.ndarray) -> np.ndarray:
    """The edits at the gaps that changed."""
    return edits_at(gaps[is_changed(gaps)])


def apply_edits(text: str, edits: np.ndarray) -> str:
    positions, removed = edits.T
    keep = np.ones(len(text), bool)
    for nth in range(removed.max(initial=0)):
        keep[positions[removed > nth] + nth] = False
    added = positions[removed == 0]
    return to_text(np.insert(to_codes(text), added, SPACE)[np.insert(keep, added, True)])


def lines_of(text: str, gaps: np.ndarray, marked: np.ndarray) -> tuple[str, np.ndarray]:
    """The result's lines that hold a marked gap, as one text, and which of `gaps` lie in them."""
    line_ends = np.append(np.flatnonzero(to_codes(text) == LINE_END) + 1, len(text) + 1)
    numbers = np.searchsorted(line_ends, gaps["position"])
    is_chosen = np.zeros(len(line_ends), bool)
    is_chosen[numbers[marked]] = True
    lines = apply_edits(text, edits_of(gaps[is_chosen[numbers]])).split("\n")
    return "\n".join(compress(lines, is_chosen)), np.flatnonzero(is_chosen[numbers])


def merge(gaps: np.ndarray, rows: np.ndarray, later: np.ndarray) -> None:
    """Take over the changes that a `later` look at these rows made."""
    changed = later["space"] != later["typed"]
    for name in ("space", "chance", "decided_by"):
        gaps[name][rows[changed]] = later[name][changed]
