"""The spacer's network: for each character, three logits for "a space follows".

The first is the answer. The other two are the answer if the gap before is known to be empty, and if
it is known to hold a space. The network never sees typed spaces: the judge weighs those.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field, model_serializer

from seqdemo.models import layers, starting
from seqdemo.models.layers import Recurrent, Shapes, Weights
from seqdemo.models.spacing.features import TABLES
from seqdemo.models.tape import Tape
from seqdemo.store.folder import Settings, between


class SpacingSettings(Settings):
    character_embedding: Annotated[int, between(1, 512)] = 48
    pair_embedding: Annotated[int, between(1, 256)] = 48
    triple_embedding: Annotated[int, between(1, 256)] = 28
    units: Annotated[int, between(2, 1024), Field(multiple_of=2)] = 128
    convolutions: Annotated[int, between(0, 12)] = 2
    layers: Annotated[int, between(1, 4)] = 1
    dropout: Annotated[float, between(0, 0.9)] = 0.12
    # The three ways in which it reads ahead. Without them, it decides a gap by what came before.
    backward: bool = True  # if not, the LSTM reads forwards with all of the units
    convolve: bool = True  # if not, each convolution is one character wide: a dense layer
    ngrams: bool = True  # the pairs and triples, each of which holds the next character
    # Of the text that it learned from, as an ISO 639 code: "und" if that is undetermined.
    language: Annotated[str, Field(pattern="^[a-z]{2,3}$")] = "ko"

    @model_serializer(mode="wrap")
    def _saved(self, dump: Any) -> dict[str, Any]:
        """A folder or a checkpoint names these only where they differ from the usual."""
        usual = {"backward": True, "convolve": True, "ngrams": True, "language": "ko"}
        return {name: value for name, value in dump(self).items() if usual.get(name) != value}

    @property
    def is_korean(self) -> bool:
        """The judge and most of the rules know no other language."""
        return self.language == "ko"

    @property
    def widths(self) -> dict[str, int]:
        """Of each embedding table that it has, in the order of the ids."""
        widths = self.character_embedding, self.pair_embedding, self.triple_embedding
        return dict(zip(TABLES, widths if self.ngrams else widths[:1], strict=False))

    @property
    def kernel_size(self) -> int:
        return 3 if self.convolve else 1

    def shapes(self, vocabulary_sizes: Sequence[int]) -> Shapes:
        units, half, size = self.units, self.units // 2, self.kernel_size
        rows = dict(zip(TABLES, vocabulary_sizes, strict=True))
        convolution: list[tuple[int, ...]] = [(size, units, units), (units,)]
        ways = 2 if self.backward else 1
        lstm = Recurrent.shapes("lstm", units, units // ways)
        return {
            **{name: [(rows[name], width)] for name, width in self.widths.items()},
            "first": [(size, sum(self.widths.values()), units), (units,)],
            **{f"convolution_{n}": convolution for n in range(self.convolutions)},
            "norm": [(units,), (units,)],
            **{f"lstm_{n}": lstm * ways for n in range(self.layers)},
            "mix": convolution,
            "last": [(size, units, half), (half,)],
            "logits": [(half, 3), (3,)],
        }


def embed(ids: np.ndarray, weights: Weights) -> np.ndarray:
    """From the ids of a character, its pair and its triple [batch, time, 3] to their embeddings."""
    tables = [weights[name][0] for name in TABLES if name in weights]
    rows = [table.take(ids[..., n], axis=0) for n, table in enumerate(tables)]
    return np.concatenate(rows, axis=-1)  # [batch, time, the sum of the widths]


def forward(x: Any, weights: Weights, settings: SpacingSettings, ops: Any = layers) -> Any:
    """From embeddings to logits. With other `ops`, the same lines write down an ONNX graph."""
    # Convolutions see the few characters around a gap; the LSTM sees the whole sentence.
    x = ops.convolution(x, *weights["first"])  # [batch, time, units]
    for n in range(settings.convolutions):
        x = x + ops.convolution(x, *weights[f"convolution_{n}"])
    x = ops.layer_norm(x, *weights["norm"])
    lstm = ops.two_way_lstm if settings.backward else ops.lstm
    for n in range(settings.layers):
        x = x + lstm(x, *weights[f"lstm_{n}"])
    x = x + ops.convolution(x, *weights["mix"])
    x = ops.convolution(x, *weights["last"])  # [batch, time, units / 2]
    return ops.dense(x, *weights["logits"])  # [batch, time, 3]


def backward(
    d_logits: np.ndarray, settings: SpacingSettings, tape: Tape
) -> tuple[np.ndarray, Weights]:
    """Undo `forward`: the gradients by the embeddings and by the weights."""
    gradients = {}

    def back(name: str, d_y: np.ndarray) -> np.ndarray:
        d_x, gradients[name] = tape.back(d_y)
        return d_x

    d_x = back("last", back("logits", d_logits))
    d_x = d_x + back("mix", d_x)  # a residual also hands the gradient down whole
    for n in reversed(range(settings.layers)):
        d_x = d_x + back(f"lstm_{n}", d_x)
    d_x = back("norm", d_x)
    for n in reversed(range(settings.convolutions)):
        d_x = d_x + back(f"convolution_{n}", d_x)
    return back("first", d_x), gradients


def embed_backward(d_x: np.ndarray, ids: np.ndarray, weights: Weights) -> Weights:
    """A row of a table gets the sum of the gradients at the places where it was looked up."""
    gradients, start = {}, 0
    for n, name in enumerate(name for name in TABLES if name in weights):
        d_table = np.zeros_like(weights[name][0])
        end = start + d_table.shape[1]
        np.add.at(d_table, ids[..., n], d_x[..., start:end])
        gradients[name], start = [d_table], end
    return gradients


def starting_weights(shapes: Shapes, rng: np.random.Generator) -> Weights:
    weights = {}
    for name, layer in shapes.items():
        if name in TABLES:
            weights[name] = [rng.uniform(-0.05, 0.05, layer[0])]  # as in Keras
        elif name.startswith("lstm"):
            ways = (layer[n : n + 3] for n in range(0, len(layer), 3))
            weights[name] = [it for way in ways for it in starting.recurrent(rng, "lstm", way)]
        else:
            weights[name] = starting.norm(layer) if name == "norm" else starting.dense(rng, layer)
    return weights
