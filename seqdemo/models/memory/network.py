"""A recurrent network that reads a letter and then many digits, and must name the letter."""

import string
from typing import Annotated

import numpy as np

from seqdemo.models.layers import (
    CellKind,
    Recurrent,
    Shapes,
    State,
    Weights,
    dense,
    one_hot,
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
