"""A recurrent network that reads one column of digits a step, and the proof that it is right.

Code lines the columns up. The network learns the sums and the carry, from whole sums alone.
"""

import itertools
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from seqdemo.models import layers
from seqdemo.models.addition.question import Question
from seqdemo.models.layers import Shapes, Weights, one_hot, softmax
from seqdemo.store.folder import Settings, between


class ColumnSettings(Settings):
    kind: Literal["columns"] = "columns"
    digits: Annotated[int, between(1, 9)] = 8  # in training
    units: Annotated[int, between(1, 1024)] = 64
    layers: Annotated[int, between(1, 4)] = 1
    state_units: Annotated[int, between(1, 8)] = 3

    def shapes(self) -> Shapes:
        inputs = [20 + self.state_units] + [self.units] * (self.layers - 1)
        return {
            **{f"hidden_{n}": [(size, self.units), (self.units,)] for n, size in enumerate(inputs)},
            "digit": [(self.units, 10), (10,)],
            "state": [(self.units, self.state_units), (self.state_units,)],
        }


def line_up(question: Question) -> list[tuple[int, int]]:
    """The digit pairs, lowest first. A last column of zeros lets a final carry come out."""
    left, right = (n.zfill(question.digits + 1)[::-1] for n in (question.left, question.right))
    return list(zip(map(int, left), map(int, right), strict=True))


@dataclass(frozen=True)
class ColumnNetwork:
    settings: ColumnSettings
    weights: Weights

    def forward(self, columns: np.ndarray) -> np.ndarray:
        """From digit pairs [batch, column, 2] to the logits of the sum [batch, column, 10]."""
        state, logits = -np.ones((len(columns), self.settings.state_units), np.float32), []
        for column in columns.swapaxes(0, 1):
            digit, state = self.step(column, state)
            logits.append(digit)
        return np.stack(logits, axis=1)

    def step(
        self, column: np.ndarray, state: np.ndarray, ops: Any = layers
    ) -> tuple[np.ndarray, np.ndarray]:
        digits = one_hot(column, 10).reshape(-1, 20)  # [batch, 2] → [batch, 20]
        x = np.concatenate([digits, state], axis=-1)  # [batch, 20 + state units]
        for n in range(self.settings.layers):
            x = ops.relu(ops.dense(x, *self.weights[f"hidden_{n}"]))  # [batch, units]
        # Each unit of the state is snapped to ±1, which leaves nothing to drift in a long sum.
        state = np.where(ops.dense(x, *self.weights["state"]) > 0, 1, -1).astype(np.float32)
        return ops.dense(x, *self.weights["digit"]), state  # [batch, 10], [batch, state units]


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
        probabilities = softmax(logits).reshape(*shape, 10)
        next_state = (after > 0) @ (2 ** np.arange(units)[::-1])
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
