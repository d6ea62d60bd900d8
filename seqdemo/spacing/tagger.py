"""Run the network over lines of any length, in batches."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from seqdemo.runtime import traced
from seqdemo.spacing.features import ORDERS, Features
from seqdemo.spacing.network import SpacingSettings, build_tagger
from seqdemo.spacing.tags import LINE_END
from seqdemo.store.folder import ModelFolder

WINDOW = 160
MARGIN = 16  # characters at a cut edge give context only; the next window decides them
WIDTH_STEP = 4  # windows are padded to a multiple of this, so that they can share a batch
BATCH_CHARACTERS = 32_000


def _check_grams(grams: list[list[str]]) -> list[list[str]]:
    if [set(map(len, known)) for known in grams] != [{order} for order in ORDERS]:
        raise ValueError("expected lists of characters, pairs and triples")
    return grams


class Tagger:
    def __init__(self, settings: SpacingSettings, features: Features) -> None:
        self.settings, self.features = settings, features
        self.network = build_tagger(settings, features.sizes)
        self.run = traced(self.network, ("int32", (None, None, 3)))

    @classmethod
    def load(cls, folder: ModelFolder) -> "Tagger":
        grams = folder.vocabulary(Annotated[list[list[str]], AfterValidator(_check_grams)])
        tagger = cls(folder.settings(SpacingSettings), Features(grams))
        folder.load_weights(tagger.network)
        return tagger

    def logits(self, codes: np.ndarray, lines: np.ndarray) -> np.ndarray:
        """The three logits of each character. `lines` has a (start, end) row for each line.

        A line's windows and their padding depend on that line alone, and so does its result.
        """
        result = np.zeros((len(codes), 3), np.float32)

        def decide(batch: np.ndarray) -> None:
            first, _, start, end, keep_from, keep_to = batch.T[..., None]
            at = first + np.arange(_padded_widths(batch)[0])
            # As in training, a line stands between two line ends; more of them pad it.
            inside = (start <= at) & (at < end)
            ids = self.features.ids(np.where(inside, codes.take(at, mode="clip"), LINE_END))
            keep = (keep_from <= at) & (at < keep_to)
            result[at[keep]] = self.run(ids)[keep]

        # NumPy uses one core, so one batch is looked up while the network runs another.
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(decide, _batches(cut_windows(lines))))
        return result


def _padded_widths(windows: np.ndarray) -> np.ndarray:
    return -((windows[:, 0] - windows[:, 1]) // WIDTH_STEP) * WIDTH_STEP


def _batches(windows: np.ndarray) -> Iterator[np.ndarray]:
    widths = _padded_widths(windows)
    for width in np.unique(widths):
        alike = windows[widths == width]
        yield from np.array_split(alike, -(-len(alike) * width // BATCH_CHARACTERS))


def cut_windows(lines: np.ndarray) -> np.ndarray:
    """Rows of (first, last, line start, line end, keep from, keep to), as half-open ranges."""
    stride = WINDOW - 2 * MARGIN
    starts, ends = lines.T
    counts = np.maximum(1, -((starts - ends + MARGIN) // stride))
    start, end = np.repeat(starts, counts), np.repeat(ends, counts)
    nth = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    keep_from = start + nth * stride
    keep_to = np.where(nth == np.repeat(counts, counts) - 1, end, keep_from + stride)
    first = np.maximum(keep_from - MARGIN, start - 1)
    last = np.minimum(keep_to + MARGIN, end + 1)
    return np.stack([first, last, start, end, keep_from, keep_to], axis=1)
