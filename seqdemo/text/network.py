"""The text network, a language model: from the tokens so far, a score for each next token."""

from typing import Annotated

import numpy as np

from seqdemo.blas import aligned
from seqdemo.layers import (
    CellKind,
    Recurrent,
    Shapes,
    State,
    Step,
    Weights,
    dense,
    layer_norm,
    outputs_of,
)
from seqdemo.store.folder import Settings, between
from seqdemo.text.vocabulary import Unit


class TextSettings(Settings):
    unit: Unit = "char"
    cell: CellKind = "lstm"
    embedding: Annotated[int, between(1, 1024)] = 64
    units: Annotated[int, between(1, 2048)] = 256
    layers: Annotated[int, between(1, 4)] = 2
    dropout: Annotated[float, between(0, 0.9)] = 0.1

    def shapes(self, vocabulary_size: int) -> Shapes:
        inputs = [self.embedding] + [self.units] * (self.layers - 1)
        return {
            "embedding": [(vocabulary_size, self.embedding)],
            **{
                f"{self.cell}_{n}": Recurrent.shapes(self.cell, size, self.units)
                for n, size in enumerate(inputs)
            },
            "norm": [(self.units,), (self.units,)],
            "project": [(self.units, self.embedding), (self.embedding,)],
        }


class TextNetwork:
    def __init__(self, settings: TextSettings, weights: Weights) -> None:
        weights = {name: list(map(aligned, arrays)) for name, arrays in weights.items()}
        self.settings, self.weights = settings, weights
        # One table both reads tokens and scores them ("tied" embeddings), which halves its cost.
        [self.embedding] = weights["embedding"]
        self.layers = [
            Recurrent(settings.cell, *weights[f"{settings.cell}_{n}"])
            for n in range(settings.layers)
        ]

    def __reduce__(self) -> tuple[type, tuple[TextSettings, Weights]]:
        """A pickled copy is built anew, so that its weights are aligned too."""
        return TextNetwork, (self.settings, self.weights)

    def blank(self) -> State:
        return [layer.blank(1) for layer in self.layers]

    def read(self, ids: np.ndarray, state: State) -> list[State]:
        """The state after each token of `ids`, which is [batch, time]."""
        x = self.embedding[ids] * self.settings.embedding**0.5
        by_layer: list[list[Step]] = []
        for n, layer in enumerate(self.layers):
            by_layer.append(layer.read(x, state[n]))
            outputs = outputs_of(by_layer[n])
            x = x + outputs if n else outputs  # a residual: each layer sees the sum of all below it
        return [list(steps) for steps in zip(*by_layer, strict=True)]

    def step(self, token: int, state: State) -> State:
        """`read` for one token, without the cost of making sequences."""
        x, after = self.embedding[token, None] * self.settings.embedding**0.5, []
        for n, layer in enumerate(self.layers):
            after.append(layer.step(x, state[n]))
            x = x + after[n].output if n else after[n].output
        return after

    def logits(self, states: list[State]) -> np.ndarray:
        """The scores for the token after each of `states`: a row for each sequence of each."""
        x = np.concatenate([sum(step.output for step in state) for state in states])
        return (
            dense(layer_norm(x, *self.weights["norm"]), *self.weights["project"]) @ self.embedding.T
        )
