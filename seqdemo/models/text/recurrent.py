"""The recurrent text network: each layer carries the past along in a state of a fixed size."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from seqdemo.models import starting
from seqdemo.models.layers import (
    CELL_NAMES,
    NO_DROPOUT,
    CellKind,
    Dropout,
    Recurrent,
    Shapes,
    State,
    StateGradient,
    Step,
    Weights,
    outputs_of,
)
from seqdemo.models.text.network import LearningTextNetwork, TextSettings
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

    def starting_layers(self, rng: np.random.Generator) -> Weights:
        shapes = self.layer_shapes()
        return {name: starting.recurrent(rng, self.cell, shapes[name]) for name in shapes}


class Reading(NamedTuple):
    """One layer's way through a sequence."""

    inputs: np.ndarray
    states: list[Step]  # the one that it started from, and then one for each token


class RecurrentNetwork(LearningTextNetwork[RecurrentSettings]):
    drops_alike_at_every_step = True  # or the noise would wipe out its memory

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
        outputs, readings = self.read_and_note(x, state, NO_DROPOUT)
        return outputs, [list(it) for it in zip(*(r.states[1:] for r in readings), strict=True)]

    def read_and_note(
        self, x: np.ndarray, state: State, drop: Dropout
    ) -> tuple[np.ndarray, list[Reading]]:
        readings = []
        for n, layer in enumerate(self.layers):
            inputs = drop(x)
            steps = list(layer.read(inputs, state[n]))
            readings.append(Reading(inputs, [state[n], *steps]))
            # A residual: each layer sees the sum of all below it.
            x = x + outputs_of(steps) if n else outputs_of(steps)
        return x, readings

    def read_backward(
        self, d_x: np.ndarray, notes: list[Reading], drop: Dropout
    ) -> tuple[np.ndarray, Weights]:
        gradients = {}
        for n, name in reversed(list(enumerate(self.settings.layer_shapes()))):
            layer = self.layers[n]
            d_inputs, _, gradients[name] = layer.read_backward(d_x, StateGradient(), *notes[n])
            d_inputs = drop.backward(d_inputs)
            d_x = d_x + d_inputs if n else d_inputs  # the residual hands the gradient down whole
        return d_x, gradients

    def step(self, x: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """The same as `read` gives, without the cost of making sequences."""
        after = []
        for n, layer in enumerate(self.layers):
            after.append(layer.step(x, state[n]))
            x = x + after[n].output if n else after[n].output
        return x, after
