"""Run the network over lines of any length."""

from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec

import numpy as np

from seqdemo.spacing.features import Features
from seqdemo.spacing.network import SpacingSettings, embed, forward
from seqdemo.spacing.tags import LINE_END, to_codes
from seqdemo.spacing.windows import Windows
from seqdemo.store.folder import ModelFolder


class Tagger:
    def __init__(self, folder: ModelFolder, *, full_precision: bool = False) -> None:
        self.settings, self.features = folder.settings(SpacingSettings), Features.load(folder)
        self.weights = folder.weights(self.settings.shapes(self.features.sizes))
        # One choice for texts of every size, or a line's result would depend on its company.
        self.full_precision = full_precision or not (find_spec("onnxruntime") and find_spec("onnx"))

    def run(self, ids: np.ndarray) -> np.ndarray:
        """From ids [batch, time, 3] to logits [batch, time, 3]."""
        if self.full_precision:
            return forward(embed(ids, self.weights), self.weights, self.settings)
        return self._quantized(embed(ids.swapaxes(0, 1), self.weights)).swapaxes(0, 1)

    def logits(self, codes: np.ndarray, lines: np.ndarray) -> np.ndarray:
        """The three logits of each character. `lines` has a (start, end) row for each line."""
        result = np.zeros((len(codes), 3), np.float32)
        for batch in Windows.cut(lines).batches():
            line_start, line_end, decide_from, decide_to, read_from, _ = np.array(batch)[..., None]
            places = read_from + np.arange(batch.width[0])
            in_line = (line_start <= places) & (places < line_end)
            ids = self.features.ids(np.where(in_line, codes.take(places, mode="clip"), LINE_END))
            decided = (decide_from <= places) & (places < decide_to)
            result[places[decided]] = self.run(ids)[decided]
        return result

    @cached_property
    def _quantized(self) -> Callable[[np.ndarray], np.ndarray]:
        from seqdemo.spacing.quantized import QuantizedNetwork

        # Triples from all over the model's own vocabulary stand in for text.
        triples = self.features.grams[2]
        codes = to_codes("".join(triples[n * len(triples) // 320] for n in range(320)))
        sample = embed(self.features.ids(codes.reshape(32, -1)), self.weights)
        return QuantizedNetwork(self.weights, self.settings, sample)

    def __getstate__(self) -> dict[str, object]:
        """A session of ONNX Runtime can't be pickled. The copy makes its own."""
        return {name: value for name, value in vars(self).items() if name != "_quantized"}
