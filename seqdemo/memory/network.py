"""A recurrent network that reads a letter and then many digits, and must name the letter."""

import string

import numpy as np
from pydantic import Field

from seqdemo.layers import CellKind, Recurrent, Shapes, State, Weights, dense, one_hot, step_stack
from seqdemo.store.folder import Settings

LETTERS = string.ascii_uppercase
ALPHABET = LETTERS + string.digits


class MemorySettings(Settings):
    cell: CellKind = "lstm"
    distance: int = Field(default=100, ge=1, le=1000)  # the digits after the letter, in training
    units: int = Field(default=32, ge=1, le=1024)
    layers: int = Field(default=1, ge=1, le=4)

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
