"""A recurrent network that reads a letter and then many digits, and must name the letter."""

import string
from typing import Annotated, Any

import numpy as np

from seqdemo.models import layers, starting
from seqdemo.models.layers import CellKind, Recurrent, Shapes, StateGradient, Weights, one_hot
from seqdemo.models.tape import Tape
from seqdemo.store.folder import Settings, between

LETTERS = string.ascii_uppercase
ALPHABET = LETTERS + string.digits


class MemorySettings(Settings):
    cell: CellKind = "lstm"
    distance: Annotated[int, between(1, 1000)] = 100  # the digits after the letter, in training
    units: Annotated[int, between(1, 1024)] = 32
    layers: Annotated[int, between(1, 4)] = 1

    def shapes(self) -> Shapes:
        stack = layers.stack_shapes(self.cell, self.cell, len(ALPHABET), self.units, self.layers)
        return stack | {"logits": [(self.units, len(LETTERS)), (len(LETTERS),)]}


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
    keep = np.log(np.linspace(1, settings.distance, settings.units))
    zeros = np.zeros(settings.units)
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

    def forward(self, ids: np.ndarray, ops: Any = layers) -> np.ndarray:
        x = one_hot(ids, len(ALPHABET))  # [batch, time] → [batch, time, 36]
        for layer in self.layers:
            x, _ = ops.recurrent(layer, x, layer.blank(len(ids)))  # [batch, time, units]
        return ops.dense(x[:, -1], *self.weights["logits"])  # [batch, 26], from the last output

    def backward(
        self, d_logits: np.ndarray, ids: np.ndarray, tape: Tape
    ) -> tuple[Weights, list[list[StateGradient]]]:
        """Undo `forward`: the gradients by the weights, and by each layer's states."""
        gradients, d_states = {}, []
        d_x = np.zeros((*ids.shape, self.settings.units), np.float32)
        d_x[:, -1], gradients["logits"] = tape.back(d_logits)  # no other output was used
        for n in reversed(range(self.settings.layers)):
            d_x, d_its_states, d_weights = tape.back(d_x, StateGradient())
            gradients[f"{self.settings.cell}_{n}"] = d_weights
            d_states.append(d_its_states)
        return gradients, d_states
