"""A recurrent network that reads one column of digits a step, and the proof that it is right.

Code lines the columns up. The network learns the sums and the carry, from whole sums alone.
"""

import itertools
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from seqdemo.addition.question import Question
from seqdemo.runtime import Tensor, keras
from seqdemo.store.folder import Settings


class ColumnSettings(Settings):
    kind: Literal["columns"] = "columns"
    units: int = Field(default=64, ge=1, le=1024)
    layers: int = Field(default=1, ge=1, le=4)
    state_units: int = Field(default=3, ge=1, le=8)


def line_up(question: Question) -> list[tuple[int, int]]:
    """The digit pairs, lowest first. A last column of zeros lets a final carry come out."""
    left, right = (n.zfill(question.digits + 1)[::-1] for n in (question.left, question.right))
    return list(zip(map(int, left), map(int, right), strict=True))


class ColumnNetwork(keras.Model):
    def __init__(self, settings: ColumnSettings) -> None:
        super().__init__()
        self.settings = settings
        self.hidden = [
            keras.layers.Dense(settings.units, activation="relu", name=f"hidden_{n}")
            for n in range(settings.layers)
        ]
        self.to_digit = keras.layers.Dense(10, name="digit")
        self.to_state = keras.layers.Dense(settings.state_units, name="state")
        # Only a state far from zero survives this noise, so the network learns one that is
        # nearly binary. Snapping it to ±1 then changes nothing, and leaves nothing to drift.
        self.noise = keras.layers.GaussianNoise(1.0)
        self(np.zeros((1, 1, 2), np.int32))  # creates the weights

    def call(self, columns: Tensor, training: bool = False) -> Tensor:
        state = -keras.ops.ones((keras.ops.shape(columns)[0], self.settings.state_units))
        digits = []
        for column in keras.ops.unstack(columns, axis=1):
            logits, state = self.step(column, state, training)
            digits.append(logits)
        return keras.ops.stack(digits, axis=1)

    def step(self, column: Tensor, state: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        pair = keras.ops.reshape(keras.ops.one_hot(column, 10), (-1, 20))
        x = keras.ops.concatenate([pair, state], axis=-1)
        for layer in self.hidden:
            x = layer(x)
        if training:
            state = keras.ops.tanh(self.noise(self.to_state(x), training=True))
        else:
            state = keras.ops.where(self.to_state(x) > 0, 1.0, -1.0)
        return self.to_digit(x), state


@dataclass(frozen=True)
class Machine:
    """The network's output for every state and digit pair: there are only 800 of them.

    Looking a step up gives what running the network would, at a thousandth of the cost.
    The arrays are indexed [state, left digit, right digit]. State 0, all -1, is the start.
    """

    states: np.ndarray  # the ±1 units of each state
    digit: np.ndarray
    confidence: np.ndarray
    next_state: np.ndarray

    @classmethod
    def of(cls, network: ColumnNetwork) -> "Machine":
        units = network.settings.state_units
        states = np.array(list(itertools.product([-1, 1], repeat=units)), np.float32)
        shape = (len(states), 10, 10)
        state, left, right = np.indices(shape, np.int32).reshape(3, -1)
        logits, after = network.step(np.stack([left, right], axis=1), states[state])
        probabilities = np.asarray(keras.ops.softmax(logits)).reshape(*shape, 10)
        next_state = (np.asarray(after) > 0) @ (2 ** np.arange(units)[::-1])
        return cls(
            states, probabilities.argmax(-1), probabilities.max(-1), next_state.reshape(shape)
        )

    def walk(self, columns: list[tuple[int, int]]) -> tuple[np.ndarray, ...]:
        """The (state, left, right) of each step, ready to index the arrays with."""
        state, steps = 0, []
        for left, right in columns:
            steps.append((state, left, right))
            state = self.next_state[state, left, right]
        return tuple(np.array(steps).T)


@dataclass(frozen=True)
class Proof:
    reachable: frozenset[tuple[int, int]]  # (state, true carry)
    checked: int
    wrong: int


def prove(machine: Machine) -> Proof:
    """Try all 100 digit pairs from each (state, true carry) that any sum can lead to.

    Every column of every sum is one of these cases. If none is wrong, no sum is, at any length.
    """
    reachable, waiting, wrong = {(0, 0)}, [(0, 0)], 0
    while waiting:
        state, carry = waiting.pop()
        for left, right in itertools.product(range(10), repeat=2):
            next_carry, digit = divmod(left + right + carry, 10)
            wrong += int(machine.digit[state, left, right] != digit)
            after = (int(machine.next_state[state, left, right]), next_carry)
            if after not in reachable:
                reachable.add(after)
                waiting.append(after)
    return Proof(frozenset(reachable), checked=100 * len(reachable), wrong=wrong)
