"""Run the network over lines of any length: cut into windows, and batched by their width."""

import random
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from seqdemo.models import layers
from seqdemo.models.layers import Weights, sigmoid
from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.network import SpacingSettings, embed, forward
from seqdemo.models.spacing.tags import LINE_END, to_codes
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import TaggedLine

WINDOW = 160
MARGIN = 16  # characters at a cut edge give context only; the next window decides them
STRIDE = WINDOW - 2 * MARGIN
WIDTH_STEP = 4  # windows are padded to a multiple of this, so that they can share a batch
BATCH_CHARACTERS = 2_400  # a larger batch no longer fits in the processor's cache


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


class Tagger:
    def __init__(
        self, settings: SpacingSettings, features: Features, weights: Weights, full_precision: bool
    ) -> None:
        self.settings, self.features, self.weights = settings, features, weights
        # One choice for texts of every size, or a line's result would depend on its company.
        self.full_precision = full_precision

    @classmethod
    def load(cls, folder: ModelFolder, *, full_precision: bool = False) -> "Tagger":
        settings, features = folder.settings(SpacingSettings), Features.load(folder)
        weights = folder.weights(settings.shapes(features.sizes))
        return cls(settings, features, weights, full_precision)

    def run(self, ids: np.ndarray) -> np.ndarray:
        """From ids [batch, time, 3] to logits [batch, time, 3]."""
        if self.full_precision or self.quantized is None:
            return forward(embed(ids, self.weights), self.weights, self.settings)
        return self.quantized(embed(ids.swapaxes(0, 1), self.weights)).swapaxes(0, 1)

    def logits(
        self, codes: np.ndarray, lines: np.ndarray, skip: np.ndarray | None = None
    ) -> np.ndarray:
        """The three logits of each character, or zeros in the lines that `skip` marks.

        `lines` has a (start, end) row for each line.
        """
        padded, places, padded_lines = pad_lines(codes, lines)
        ids, logits = self.features.ids(padded), np.zeros((len(padded), 3), np.float32)
        for batch in Windows.cut(padded_lines if skip is None else padded_lines[~skip]).batches():
            read = batch.read_from[:, None] + np.arange(batch.width[0])
            decided = (batch.decide_from[:, None] <= read) & (read < batch.decide_to[:, None])
            logits[read[decided]] = self.run(ids.take(read, axis=0))[decided]
        return logits.take(places, axis=0)

    def tag(self, lines: Iterable[str]) -> list[TaggedLine]:
        """The network's own view of some lines, of which it isn't shown the spaces."""
        lines = [" ".join(unicodedata.normalize("NFC", line).split()) for line in lines]
        bare = [line.replace(" ", "") for line in lines]
        bounds = np.cumsum([0, *map(len, bare)])
        logits = self.logits(to_codes("".join(bare)), np.stack([bounds[:-1], bounds[1:]], axis=1))
        each = np.split(sigmoid(logits[:, 0]).astype(float).round(3), bounds[1:-1])
        for probabilities in each:
            probabilities[-1:] = 0  # nothing follows a line's last character
        return [
            TaggedLine(line=line, probabilities=probabilities.tolist())
            for line, probabilities in zip(lines, each, strict=False)
        ]

    @cached_property
    def quantized(self) -> Callable[[np.ndarray], np.ndarray] | None:
        """None where ONNX Runtime is absent, or can't start. The static site sets its own."""
        try:
            from seqdemo.fast.quantized import QuantizedNetwork
        except MemoryError:
            raise
        except Exception:  # a missing DLL, or a protobuf of the wrong version: each has its own
            return None

        # Triples from all over the model's own vocabulary stand in for text.
        characters, _, triples = self.features.grams
        if not triples:
            triples = ["".join(random.Random(n).choices(characters, k=3)) for n in range(320)]
        codes = to_codes("".join(triples[n * len(triples) // 320] for n in range(320)))
        sample = embed(self.features.ids(codes.reshape(32, -1)), self.weights)
        network = partial(forward, weights=self.weights, settings=self.settings)
        return QuantizedNetwork(network, layers, sample)

    def __getstate__(self) -> dict[str, object]:
        """A session of ONNX Runtime can't be pickled. The copy makes its own."""
        return {name: value for name, value in vars(self).items() if name != "quantized"}
