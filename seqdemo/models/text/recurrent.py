"""The recurrent text network: each layer carries the past along in a state of a fixed size."""

from typing import Annotated

import numpy as np
from pydantic import Field

from seqdemo.models.layers import (
    CELL_NAMES,
    CellKind,
    Recurrent,
    Shapes,
    State,
    Step,
    Weights,
    outputs_of,
)
from seqdemo.models.text.network import TextNetwork, TextSettings
from seqdemo.store.folder import between


class RecurrentSettings(TextSettings):
    # Not saved, so that a seqdemo from before there were others can open these models too.
    architecture: str = Field(default="recurrent", exclude=True)
    cell: CellKind = Field(default="lstm", description="rnn is the simple RNN, which has no gates")
    embedding: Annotated[int, between(1, 1024)] = Field(
        default=64, description="numbers for each token"
    )

    @property
    def embedding_size(self) -> int:
        return self.embedding

    def describe(self) -> str:
        return f"A language model of {CELL_NAMES[self.cell]} cells"

    def layer_shapes(self) -> Shapes:
        inputs = [self.embedding] + [self.units] * (self.layers - 1)
        return {
            f"{self.cell}_{n}": Recurrent.shapes(self.cell, size, self.units)
            for n, size in enumerate(inputs)
        }


class RecurrentNetwork(TextNetwork[RecurrentSettings]):
    def __init__(self, settings: RecurrentSettings, weights: Weights) -> None:
        super().__init__(settings, weights)
        self.layers = [
            Recurrent(settings.cell, *self.weights[name]) for name in settings.layer_shapes()
        ]

    def blank(self) -> State:
        return [layer.blank(1) for layer in self.layers]

    def read(self, x: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        outputs, states = self.unroll(x, state)
        return outputs, states[-1]

    def unroll(self, x: np.ndarray, state: State) -> tuple[np.ndarray, list[State]]:
        """The outputs, and the state after each token."""
        by_layer: list[list[Step]] = []
        for n, layer in enumerate(self.layers):
            by_layer.append(list(layer.read(x, state[n])))
            outputs = outputs_of(by_layer[n])
            x = x + outputs if n else outputs  # a residual: each layer sees the sum of all below it
        return x, [list(steps) for steps in zip(*by_layer, strict=True)]

    def step(self, x: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """The same as `read` gives, without the cost of making sequences."""
        after = []
        for n, layer in enumerate(self.layers):
            after.append(layer.step(x, state[n]))
            x = x + after[n].output if n else after[n].output
        return x, after
