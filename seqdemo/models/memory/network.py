"""A recurrent network that reads a letter and then many digits, and must name the letter."""

import string
from typing import Annotated

import numpy as np

from seqdemo.models import starting
from seqdemo.models.layers import (
    CellKind,
    Recurrent,
    Shapes,
    State,
    StateGradient,
    Weights,
    dense,
    dense_backward,
    one_hot,
    stack_backward,
    step_stack,
)
from seqdemo.store.folder import Settings, between

LETTERS = string.ascii_uppercase
ALPHABET = LETTERS + string.digits


class MemorySettings(Settings):
    cell: CellKind = "lstm"
    distance: Annotated[int, between(1, 1000)] = 100  # the digits after the letter, in training
    units: Annotated[int, between(1, 1024)] = 32
    layers: Annotated[int, between(1, 4)] = 1

    def shapes(self) -> Shapes:
        inputs = [len(ALPHABET)] + [self.units] * (self.layers - 1)
        recurrent = {
            f"{self.cell}_{n}": Recurrent.shapes(self.cell, size, self.units)
            for n, size in enumerate(inputs)
        }
        return recurrent | {"logits": [(self.units, len(LETTERS)), (len(LETTERS),)]}


def starting_weights(settings: MemorySettings, rng: np.random.Generator) -> Weights:
    shapes, weights = settings.shapes(), {}
    for n in range(settings.layers):
        name = f"{settings.cell}_{n}"
        kernel, recurrent_kernel, _ = starting.recurrent(rng, settings.cell, shapes[name])
        if n == 0:
            kernel = rng.normal(0, starting.ONE_HOT_SPREAD, kernel.shape)
        weights[name] = [kernel, recurrent_kernel, starting_bias(settings)]
    return weights | {"logits": starting.dense(rng, shapes["logits"])}


def starting_bias(settings: MemorySettings) -> np.ndarray:
    """Start the gates at keeping a value for 1 to `distance` steps (Tallec and Ollivier, 2018).

    A gate that starts half open halves the gradient at every step, so it would never learn to
    keep anything. A simple RNN has no gate to set. All else starts alike for the three cells.
    """
    keep, zeros = (
        np.log(np.linspace(1, settings.distance, settings.units)),
        np.zeros(settings.units),
    )
    parts = {"rnn": [zeros], "gru": [keep, zeros, zeros], "lstm": [-keep, keep, zeros, zeros]}
    return np.concatenate(parts[settings.cell])


def draw_questions(rng: np.random.Generator, count: int, distance: int) -> np.ndarray:
    """Rows of ids in ALPHABET: a letter, and then `distance` digits."""
    ids = rng.integers(len(LETTERS), len(ALPHABET), (count, 1 + distance), np.int32)
    ids[:, 0] = rng.integers(len(LETTERS), size=count)
    return ids


class MemoryNetwork:
    def __init__(self, settings: MemorySettings, weights: Weights) -> None:
        self.settings, self.weights = settings, weights
        self.layers = [
            Recurrent(settings.cell, *weights[f"{settings.cell}_{n}"])
            for n in range(settings.layers)
        ]

    def read(self, ids: np.ndarray) -> list[State]:
        """The blank state, and then the state after each character."""
        states = [[layer.blank(len(ids)) for layer in self.layers]]
        for x in one_hot(ids.T, len(ALPHABET)):
            states.append(step_stack(self.layers, x, states[-1]))
        return states

    def logits(self, state: State) -> np.ndarray:
        return dense(state[-1].output, *self.weights["logits"])

    def backward(
        self, d_logits: np.ndarray, ids: np.ndarray, states: list[State]
    ) -> tuple[Weights, list[list[StateGradient]]]:
        """Undo `logits` and `read`: the gradients by the weights, and by each layer's states."""
        last_output = states[-1][-1].output
        d_last_output, d_to_logits = dense_backward(
            d_logits, last_output, self.weights["logits"][0]
        )
        d_outputs = np.zeros((*ids.shape, self.settings.units), np.float32)
        d_outputs[:, -1] = d_last_output  # no other output is marked, so all must come from here
        nothing_later, x = [StateGradient()] * len(self.layers), one_hot(ids, len(ALPHABET))
        d_states, d_layers = stack_backward(d_outputs, nothing_later, self.layers, x, states)
        gradients = {f"{self.settings.cell}_{n}": d for n, d in enumerate(d_layers)}
        return gradients | {"logits": d_to_logits}, d_states
