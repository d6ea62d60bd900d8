"""The spacer's network: for each character, three logits for "a space follows".

The first is the answer. The other two are the answer if the gap before is known to be empty, and if
it is known to hold a space. The network never sees typed spaces: the judge weighs those.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from seqdemo.models import layers
from seqdemo.models.layers import Recurrent, Shapes, Weights
from seqdemo.models.spacing.features import TABLES
from seqdemo.store.folder import Settings, between


class SpacingSettings(Settings):
    character_embedding: Annotated[int, between(1, 512)] = 48
    pair_embedding: Annotated[int, between(1, 256)] = 48
    triple_embedding: Annotated[int, between(1, 256)] = 28
    units: Annotated[int, between(2, 1024), Field(multiple_of=2)] = 128
    convolutions: Annotated[int, between(0, 12)] = 2
    layers: Annotated[int, between(1, 4)] = 1
    dropout: Annotated[float, between(0, 0.9)] = 0.12

    @property
    def widths(self) -> tuple[int, int, int]:
        return self.character_embedding, self.pair_embedding, self.triple_embedding

    def shapes(self, vocabulary_sizes: Sequence[int]) -> Shapes:
        units, half = self.units, self.units // 2
        tables = zip(TABLES, vocabulary_sizes, self.widths, strict=True)
        convolution: list[tuple[int, ...]] = [(3, units, units), (units,)]
        lstm = Recurrent.shapes("lstm", units, half)
        return {
            **{name: [(size, width)] for name, size, width in tables},
            "first": [(3, sum(self.widths), units), (units,)],
            **{f"convolution_{n}": convolution for n in range(self.convolutions)},
            "norm": [(units,), (units,)],
            **{f"lstm_{n}": lstm + lstm for n in range(self.layers)},
            "mix": convolution,
            "last": [(3, units, half), (half,)],
            "logits": [(half, 3), (3,)],
        }


def embed(ids: np.ndarray, weights: Weights) -> np.ndarray:
    """From the ids of a character, its pair and its triple [batch, time, 3] to their embeddings."""
    rows = [weights[name][0].take(ids[..., n], axis=0) for n, name in enumerate(TABLES)]
    return np.concatenate(rows, axis=-1)  # [batch, time, the three widths]


def forward(x: Any, weights: Weights, settings: SpacingSettings, ops: Any = layers) -> Any:
    """From embeddings to logits. With other `ops`, the same lines write down an ONNX graph."""
    # Convolutions see the few characters around a gap; the LSTM sees the whole sentence.
    x = ops.convolution(x, *weights["first"])  # [batch, time, units]
    for n in range(settings.convolutions):
        x = x + ops.convolution(x, *weights[f"convolution_{n}"])
    x = ops.layer_norm(x, *weights["norm"])
    for n in range(settings.layers):
        x = x + ops.two_way_lstm(x, *weights[f"lstm_{n}"])
    x = x + ops.convolution(x, *weights["mix"])
    x = ops.convolution(x, *weights["last"])  # [batch, time, units / 2]
    return ops.dense(x, *weights["logits"])  # [batch, time, 3]
