"""Where each character of a text went when the text was edited. White space doesn't count.

After Heckel (1978): what stands once in each text is the same thing, and so are its equal
neighbours. Unlike difflib, that follows a moved paragraph, and is quick on a million characters.
"""

import re
from collections import Counter, defaultdict

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from seqdemo.models.spacing.tags import to_codes

LOST = -1
STRETCH = 8  # characters, or about three words: enough to know a place by
_SENTENCE = re.compile(r"""[^.?!…。？！\n]*+[.?!…。？！]*+["'”’)」』]*+""")


def follow(old: str, new: str) -> np.ndarray:
    """For each character of `old`, its number in `new`. LOST if it has gone, or we can't tell."""
    before, after = (to_codes("".join(text.split())) for text in (old, new))
    if np.array_equal(before, after):
        return np.arange(len(before))
    in_sentences = _match_sentences(old, new, len(before))
    anchors = _match_stretches(before, after, in_sentences)
    forwards = _grow(before, after, anchors)
    backwards = _mirror(_grow(before[::-1], after[::-1], _mirror(anchors, len(after))), len(after))

    # Among repeated lines, nothing says which of them was added or removed.
    found = np.maximum(forwards, backwards)
    found[(forwards != backwards) & (forwards != LOST) & (backwards != LOST)] = LOST
    found[np.isin(found, np.flatnonzero(np.bincount(found[found != LOST]) > 1))] = LOST
    return found if _is_edit(len(before), len(after), (found != LOST).sum()) else in_sentences


def _is_edit(old: int, new: int, shared: int) -> bool:
    """By their lengths. Two different texts share a few phrases too."""
    was_added_to = shared >= old - 1  # its full stop may have gone
    was_cut = shared >= new - 1 and shared > STRETCH
    is_enough = shared >= min(old, new) / 4 and shared >= 2 * STRETCH
    return was_added_to or was_cut or is_enough or shared >= max(old, new) / 2


def _match_sentences(old: str, new: str, length: int) -> np.ndarray:
    """A repeated one is matched in order, where it stands as often between the same lone ones."""
    before, after = _sentences(old), _sentences(new)
    lone = _lone(before) & _lone(after)
    found, new_starts = np.full(length, LOST), _starts(after, lone)
    for key, starts in _starts(before, lone).items():
        if len(starts) == len(new_starts.get(key, ())):
            steps = np.arange(len(key[0]))
            found[np.add.outer(starts, steps)] = np.add.outer(new_starts[key], steps)
    return found


def _sentences(text: str) -> list[str]:
    return [joined for one in _SENTENCE.findall(text) if (joined := "".join(one.split()))]


def _lone(sentences: list[str]) -> set[str]:
    return {sentence for sentence, count in Counter(sentences).items() if count == 1}


def _starts(sentences: list[str], lone: set[str]) -> dict[tuple[str, ...], list[int]]:
    """Where each sentence starts. A repeated one is known by the lone ones around it, too."""
    landmarks = ["", *(sentence for sentence in sentences if sentence in lone), ""]
    starts, start, passed = defaultdict(list), 0, 0
    for sentence in sentences:
        around = [] if sentence in lone else landmarks[passed : passed + 2]
        starts[sentence, *around].append(start)
        start, passed = start + len(sentence), passed + (sentence in lone)
    return starts


def _match_stretches(before: np.ndarray, after: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Of the characters that `known` leaves over, match those that begin the same lone stretch."""
    size = min(STRETCH, max(len(before), 1))
    old, old_starts = _lone_stretches(before, known == LOST, size)
    new, new_starts = _lone_stretches(after, _untaken(known, len(after)), size)
    _, in_old, in_new = np.intersect1d(old, new, assume_unique=True, return_indices=True)
    found = known.copy()
    found[old_starts[in_old]] = new_starts[in_new]
    return found


def _lone_stretches(
    codes: np.ndarray, is_free: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    padded = np.pad(codes, (0, size))  # a shorter text would have no window at all
    starts = np.flatnonzero(is_free[: max(len(codes) - size + 1, 0)])
    rows = sliding_window_view(padded, size)[starts]
    stretches, first, counts = np.unique(
        rows.view(f"U{size}"), return_index=True, return_counts=True
    )
    return stretches[counts == 1], starts[first[counts == 1]]


def _grow(before: np.ndarray, after: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """Go on from the texts' starts and from each anchor, for as long as the texts agree."""
    numbers, is_anchor = np.arange(len(before)), anchors != LOST
    last_anchor = np.maximum.accumulate(np.where(is_anchor, numbers, -1))
    shifts = np.where(last_anchor < 0, 0, (anchors - numbers)[last_anchor])
    targets = np.minimum(numbers + shifts, len(after))
    free_codes = np.append(np.where(_untaken(anchors, len(after)), after, -1), -1)
    agrees = is_anchor | (free_codes[targets] == before)
    last_difference = np.maximum.accumulate(np.where(agrees, -1, numbers))
    return np.where(last_difference <= last_anchor, targets, LOST)


def _untaken(found: np.ndarray, length: int) -> np.ndarray:
    is_free = np.ones(length, bool)
    is_free[found[found != LOST]] = False
    return is_free


def _mirror(found: np.ndarray, length: int) -> np.ndarray:
    """The same matches, with both texts read from their ends."""
    return np.where(found == LOST, LOST, length - 1 - found)[::-1]
