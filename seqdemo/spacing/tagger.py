"""Run the network over lines of any length."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from seqdemo.spacing.features import Features
from seqdemo.spacing.network import SpacingSettings, embed, forward
from seqdemo.spacing.tags import to_codes
from seqdemo.spacing.windows import Windows, pad_lines
from seqdemo.store.folder import ModelFolder


class Tagger:
    def __init__(self, folder: ModelFolder, *, full_precision: bool = False) -> None:
        self.settings, self.features = folder.settings(SpacingSettings), Features.load(folder)
        self.weights = folder.weights(self.settings.shapes(self.features.sizes))
        # One choice for texts of every size, or a line's result would depend on its company.
        self.full_precision = full_precision

    def run(self, ids: np.ndarray) -> np.ndarray:
        """From ids [batch, time, 3] to logits [batch, time, 3]."""
        if self.full_precision or self._quantized is None:
            return forward(embed(ids, self.weights), self.weights, self.settings)
        return self._quantized(embed(ids.swapaxes(0, 1), self.weights)).swapaxes(0, 1)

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

    @cached_property
    def _quantized(self) -> Callable[[np.ndarray], np.ndarray] | None:
        """None where ONNX Runtime is absent, or can't start."""
        try:
            from seqdemo.spacing.quantized import QuantizedNetwork
        except MemoryError:
            raise
        except Exception:  # a missing DLL, or a protobuf of the wrong version: each has its own
            return None

        # Triples from all over the model's own vocabulary stand in for text.
        triples = self.features.grams[2]
        codes = to_codes("".join(triples[n * len(triples) // 320] for n in range(320)))
        sample = embed(self.features.ids(codes.reshape(32, -1)), self.weights)
        return QuantizedNetwork(self.weights, self.settings, sample)

    def __getstate__(self) -> dict[str, object]:
        """A session of ONNX Runtime can't be pickled. The copy makes its own."""
        return {name: value for name, value in vars(self).items() if name != "_quantized"}
