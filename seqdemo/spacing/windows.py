"""Cut lines into windows, and group windows of one width into batches for the network."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from seqdemo.spacing.tags import LINE_END

WINDOW = 160
MARGIN = 16  # characters at a cut edge give context only; the next window decides them
STRIDE = WINDOW - 2 * MARGIN
WIDTH_STEP = 4  # windows are padded to a multiple of this, so that they can share a batch
BATCH_CHARACTERS = 1_200  # a larger batch no longer fits in the processor's cache


def pad_lines(codes: np.ndarray, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As in training, put a line end before each line, and enough after it to fill its window.

    Returns the new codes, each character's place among them, and the lines' new (start, end) rows.
    """
    added = 1 + WIDTH_STEP
    shifts = 1 + added * np.arange(len(lines))
    places = np.arange(len(codes)) + np.repeat(shifts, lines[:, 1] - lines[:, 0])
    padded = np.full(len(codes) + added * len(lines), LINE_END, np.int32)
    padded[places] = codes
    return padded, places, lines + shifts[:, None]


class Windows(NamedTuple):
    """An item for each window. All are places among the characters, and each range is half open."""

    decide_from: np.ndarray
    decide_to: np.ndarray
    read_from: np.ndarray
    width: np.ndarray

    @classmethod
    def cut(cls, lines: np.ndarray) -> "Windows":
        """`lines` has a (start, end) row for each line. Its windows depend on that line alone."""
        lengths = lines[:, 1] - lines[:, 0]
        # The last window has no margin on its right, so it can decide that much more.
        counts = np.maximum(1, _divide_up(lengths - MARGIN, STRIDE))
        line_start, line_end = np.repeat(lines, counts, axis=0).T
        first_of_line = np.repeat(np.cumsum(counts) - counts, counts)
        nth = np.arange(len(line_start)) - first_of_line
        is_last = nth == np.repeat(counts, counts) - 1

        decide_from = line_start + nth * STRIDE
        decide_to = np.where(is_last, line_end, decide_from + STRIDE)
        read_from = np.maximum(decide_from - MARGIN, line_start - 1)
        read_to = np.minimum(decide_to + MARGIN, line_end + 1)
        width = _divide_up(read_to - read_from, WIDTH_STEP) * WIDTH_STEP
        return cls(decide_from, decide_to, read_from, width)

    def batches(self) -> Iterator["Windows"]:
        for width in sorted(set(self.width.tolist())):
            alike = np.flatnonzero(self.width == width)
            for batch in np.array_split(alike, _divide_up(len(alike) * width, BATCH_CHARACTERS)):
                yield Windows(*(column[batch] for column in self))


def _divide_up(number: np.ndarray | int, divisor: int) -> np.ndarray:
    return (np.asarray(number) + divisor - 1) // divisor
