"""The layers of every network here, in plain NumPy. Keras trains the weights; these run them.

A sequence is an array of [batch, time, features]. Each function takes its weights in the order in
which Keras' layer of that name stores them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from seqdemo.fast.arrays import mean, product

Weights = dict[str, list[np.ndarray]]  # by layer name
Shapes = dict[str, list[tuple[int, ...]]]
NORM_EPSILON = 1e-3  # Keras' default


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)  # equal to 1 / (1 + exp(-x)), but it can't overflow


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def one_hot(ids: np.ndarray, size: int) -> np.ndarray:
    return np.eye(size, dtype=np.float32)[ids]


def dense(x: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
    return product(x, kernel) + bias


def layer_norm(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> np.ndarray:
    centred = x - mean(x)
    variance = mean(np.square(centred))
    return centred / np.sqrt(variance + NORM_EPSILON) * gamma + beta


def rms_norm(x: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A layer norm that doesn't centre. It takes half the time, and serves as well."""
    return x / np.sqrt(mean(np.square(x)) + NORM_EPSILON) * scale


def convolution(x: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """A dense layer with a ReLU over each step and its neighbours, with zeros beyond the ends."""
    width, steps = len(kernel), x.shape[1]
    padded = np.pad(x, [(0, 0), (width // 2, width // 2), (0, 0)])
    neighbours = np.concatenate([padded[:, n : n + steps] for n in range(width)], axis=-1)
    return relu(dense(neighbours, kernel.reshape(-1, len(bias)), bias))


def attention(
    queries: np.ndarray, keys: np.ndarray, values: np.ndarray, bias: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each query takes an average of the values, weighted by how well it matches their keys.

    That is softmax(Q Kᵀ / √size + bias) V, and a bias of -inf hides a key from a query. The inputs
    are [..., token, size]. It also returns the weights, as [..., query, key].
    """
    scores = queries @ keys.swapaxes(-1, -2) / keys.shape[-1] ** 0.5
    shares = softmax(scores + bias)
    return shares @ values, shares


class RNNStep(NamedTuple):
    """A simple RNN has no gates: it rewrites its whole state at every step."""

    output: np.ndarray


def rnn_step(from_input: np.ndarray, output: np.ndarray, recurrent_kernel: np.ndarray) -> RNNStep:
    """`from_input` is this step's input after the layer's dense part."""
    return RNNStep(np.tanh(from_input + output @ recurrent_kernel))


class GRUStep(NamedTuple):
    """All that a GRU computes in one step."""

    update_gate: np.ndarray
    reset_gate: np.ndarray
    candidate: np.ndarray
    output: np.ndarray


def gru_step(from_input: np.ndarray, output: np.ndarray, recurrent_kernel: np.ndarray) -> GRUStep:
    """The form of Cho et al. (2014), which is Keras' with `reset_after=False`."""
    z, r, g = from_input.reshape(len(output), 3, -1).swapaxes(0, 1)
    to_z, to_r, to_g = recurrent_kernel.reshape(len(recurrent_kernel), 3, -1).swapaxes(0, 1)
    update_gate, reset_gate = sigmoid(z + output @ to_z), sigmoid(r + output @ to_r)
    candidate = np.tanh(g + (reset_gate * output) @ to_g)
    output = update_gate * output + (1 - update_gate) * candidate  # one gate both keeps and adds
    return GRUStep(update_gate, reset_gate, candidate, output)


class LSTMStep(NamedTuple):
    """All that an LSTM computes in one step."""

    input_gate: np.ndarray
    forget_gate: np.ndarray
    candidate: np.ndarray
    output_gate: np.ndarray
    cell: np.ndarray
    output: np.ndarray


def lstm_step(
    from_input: np.ndarray, output: np.ndarray, cell: np.ndarray, recurrent_kernel: np.ndarray
) -> LSTMStep:
    sums = (from_input + output @ recurrent_kernel).reshape(len(output), 4, -1).swapaxes(0, 1)
    input_gate, forget_gate, _, output_gate = sigmoid(sums)  # one call is quicker than three
    candidate = np.tanh(sums[2])
    cell = forget_gate * cell + input_gate * candidate  # keep some of the old, add some of the new
    output = output_gate * np.tanh(cell)
    return LSTMStep(input_gate, forget_gate, candidate, output_gate, cell, output)


CellKind = Literal["rnn", "gru", "lstm"]
CELL_NAMES: dict[CellKind, str] = {"rnn": "simple RNN", "gru": "GRU", "lstm": "LSTM"}
Step = Any  # an RNNStep, GRUStep or LSTMStep. The last one taken is a layer's state


@dataclass(frozen=True)
class Recurrent:
    """A layer of any of the three cells, which can stop and go on from where it was."""

    cell: CellKind
    kernel: np.ndarray
    recurrent_kernel: np.ndarray
    bias: np.ndarray

    @staticmethod
    def shapes(cell: CellKind, inputs: int, units: int) -> list[tuple[int, ...]]:
        sums = units * {"rnn": 1, "gru": 3, "lstm": 4}[cell]  # the candidate's, and each gate's
        return [(inputs, sums), (units, sums), (sums,)]

    def blank(self, batch: int) -> Step:
        """The state before anything is read."""
        kind: Step = {"rnn": RNNStep, "gru": GRUStep, "lstm": LSTMStep}[self.cell]
        zeros = np.zeros((batch, len(self.recurrent_kernel)), np.float32)
        return kind(*[zeros] * len(kind._fields))

    def step(self, x: np.ndarray, before: Step) -> Step:
        """Read one input of [batch, features]."""
        return self._step(x @ self.kernel + self.bias, before)

    def read(self, x: np.ndarray, before: Step) -> Iterator[Step]:
        """Read a sequence, a step at a time: each starts from what the last one left."""
        for from_input in dense(x, self.kernel, self.bias).swapaxes(0, 1):
            before = self._step(from_input, before)
            yield before

    def _step(self, from_input: np.ndarray, before: Step) -> Step:
        if self.cell == "lstm":
            return lstm_step(from_input, before.output, before.cell, self.recurrent_kernel)
        step = gru_step if self.cell == "gru" else rnn_step
        return step(from_input, before.output, self.recurrent_kernel)


def outputs_of(steps: Iterable[Step]) -> np.ndarray:
    return np.stack([step.output for step in steps], axis=1)


def two_way_lstm(x: np.ndarray, *weights: np.ndarray) -> np.ndarray:
    """One LSTM reads forwards and another backwards, so each step knows both sides."""
    forwards, backwards = Recurrent("lstm", *weights[:3]), Recurrent("lstm", *weights[3:])
    from_start = outputs_of(forwards.read(x, forwards.blank(len(x))))
    from_end = outputs_of(backwards.read(x[:, ::-1], backwards.blank(len(x))))
    return np.concatenate([from_start, from_end[:, ::-1]], axis=-1)


def take_rows(step: Step, rows: np.ndarray) -> Step:
    """The state of some sequences of a batch. A row may be taken many times."""
    return step._make(values[rows] for values in step)


State = list[Step]  # of a stack of layers, lowest first


def step_stack(layers: list[Recurrent], x: np.ndarray, before: State) -> State:
    """One step of layers that each read the output of the one below."""
    after = []
    for layer, step in zip(layers, before, strict=True):
        after.append(layer.step(x, step))
        x = after[-1].output
    return after
