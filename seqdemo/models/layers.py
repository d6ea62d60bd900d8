"""The layers of every network here, in plain NumPy: forwards to run it, and backwards to train it.

A sequence is an array of [batch, time, features]. Each function takes its weights in the order in
which Keras' layer of that name stores them.

`d_x` is the gradient of the loss by `x`: how fast the loss rises as each number in `x` does. A
backward pass is the chain rule. Given the gradient by a layer's output, it undoes the forward pass
line by line, from the last to the first, and returns the gradients by the input and the weights.
Only the static site trains this way, with tape.py. Keras works its backward passes out by itself.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from seqdemo.fast.arrays import mean, product, rows_of

Weights = dict[str, list[np.ndarray]]  # by layer name
Shapes = dict[str, list[tuple[int, ...]]]
NORM_EPSILON = 1e-3  # Keras' default


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)  # equal to 1 / (1 + exp(-x)), but it can't overflow


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def softmax(logits: np.ndarray) -> np.ndarray:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def softmax_backward(d_y: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A logit raises its own probability at the cost of all the others."""
    return y * (d_y - (d_y * y).sum(axis=-1, keepdims=True))


def one_hot(ids: np.ndarray, size: int) -> np.ndarray:
    return np.eye(size, dtype=np.float32)[ids]


def dense(x: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
    return product(x, kernel) + bias


def dense_backward(
    d_y: np.ndarray, x: np.ndarray, kernel: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Every row used the same weights, so their gradients are sums over all rows."""
    d_kernel, d_bias = product(rows_of(x).T, rows_of(d_y)), rows_of(d_y).sum(axis=0)
    return product(d_y, kernel.T), [d_kernel, d_bias]


def layer_norm(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> np.ndarray:
    centred = x - mean(x)
    variance = mean(np.square(centred))
    return centred / np.sqrt(variance + NORM_EPSILON) * gamma + beta


def layer_norm_backward(
    d_y: np.ndarray, x: np.ndarray, gamma: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """It is an RMS norm of the centred input, plus beta."""
    d_centred, [d_gamma] = rms_norm_backward(d_y, x - mean(x), gamma)
    return d_centred - mean(d_centred), [d_gamma, rows_of(d_y).sum(axis=0)]


def rms_norm(x: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A layer norm that doesn't centre. It takes half the time, and serves as well."""
    return x / np.sqrt(mean(np.square(x)) + NORM_EPSILON) * scale


def rms_norm_backward(
    d_y: np.ndarray, x: np.ndarray, scale: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    size = np.sqrt(mean(np.square(x)) + NORM_EPSILON)
    normed, d_normed = x / size, d_y * scale
    along_x = normed * mean(d_normed * normed)  # a longer x would only be scaled down again
    return (d_normed - along_x) / size, [rows_of(d_y * normed).sum(axis=0)]


def dropout(x: np.ndarray, same_at_every_step: bool = False) -> np.ndarray:
    """It does nothing to a network in use. In training, `Tape.dropout` takes its place."""
    return x


def convolution(x: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """A dense layer with a ReLU over each step and its neighbours, with zeros beyond the ends."""
    return relu(dense(_with_neighbours(x, len(kernel)), rows_of(kernel), bias))


def convolution_backward(
    d_y: np.ndarray, x: np.ndarray, y: np.ndarray, kernel: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each step was read by its neighbours too, so their gradients meet in it."""
    width, (batch, steps, features) = len(kernel), x.shape
    read = _with_neighbours(x, width)
    d_read, [d_kernel, d_bias] = dense_backward(d_y * (y > 0), read, rows_of(kernel))
    d_padded = np.zeros((batch, steps + width - 1, features), np.float32)
    for n, d_neighbour in enumerate(np.split(d_read, width, axis=-1)):
        d_padded[:, n : n + steps] += d_neighbour
    return d_padded[:, width // 2 :][:, :steps], [d_kernel.reshape(kernel.shape), d_bias]


def _with_neighbours(x: np.ndarray, width: int) -> np.ndarray:
    padded = np.pad(x, [(0, 0), (width // 2, width // 2), (0, 0)])
    return np.concatenate([padded[:, n : n + x.shape[1]] for n in range(width)], axis=-1)


def attention(
    queries: np.ndarray, keys: np.ndarray, values: np.ndarray, bias: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each query takes an average of the values, weighted by how well it matches their keys.

    That is softmax(Q Kᵀ / √size + bias) V, and a bias of -inf hides a key from a query. The inputs
    are [..., token, size]. It also returns the attention weights, as [..., query, key].
    """
    scores = queries @ keys.swapaxes(-1, -2) / keys.shape[-1] ** 0.5
    weights = softmax(scores + bias)
    return weights @ values, weights


def attention_backward(
    d_y: np.ndarray, queries: np.ndarray, keys: np.ndarray, values: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The gradients by the queries, keys, values and bias."""
    d_weights, d_values = d_y @ values.swapaxes(-1, -2), weights.swapaxes(-1, -2) @ d_y
    d_scores = softmax_backward(d_weights, weights)
    d_matches = d_scores / keys.shape[-1] ** 0.5
    return d_matches @ keys, d_matches.swapaxes(-1, -2) @ queries, d_values, d_scores


class StateGradient(NamedTuple):
    """What flows back in time: the gradient by all that one step hands to the next."""

    output: Any = 0
    cell: Any = 0  # only an LSTM has one


# From one step back: the gradients by `from_input`, by the state before, and by `recurrent_kernel`.
StepGradients = tuple[np.ndarray, StateGradient, np.ndarray]


class RNNStep(NamedTuple):
    """A simple RNN has no gates: it rewrites its whole state at every step."""

    output: np.ndarray


def rnn_step(from_input: np.ndarray, output: np.ndarray, recurrent_kernel: np.ndarray) -> RNNStep:
    """`from_input` is this step's input after the layer's dense part."""
    return RNNStep(np.tanh(from_input + output @ recurrent_kernel))


def rnn_step_backward(
    d: StateGradient, step: RNNStep, before: RNNStep, recurrent_kernel: np.ndarray
) -> StepGradients:
    """Each step multiplies the gradient by the same matrix, so it soon fades or blows up."""
    d_sum = d.output * (1 - step.output**2)  # where tanh gives t, its slope is 1 - t²
    d_previous, [d_kernel, _] = dense_backward(d_sum, before.output, recurrent_kernel)
    return d_sum, StateGradient(d_previous), d_kernel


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


def gru_step_backward(
    d: StateGradient, step: GRUStep, before: GRUStep, recurrent_kernel: np.ndarray
) -> StepGradients:
    (z, r, g, _), previous = step, before.output
    to_z, to_r, to_g = recurrent_kernel.reshape(len(recurrent_kernel), 3, -1).swapaxes(0, 1)
    # These are by the sums inside the gates. Where a sigmoid gives s, its slope is s (1 - s).
    d_z = d.output * (previous - g) * z * (1 - z)
    d_g = d.output * (1 - z) * (1 - g**2)
    d_let_through, [d_to_g, _] = dense_backward(d_g, r * previous, to_g)
    d_r = d_let_through * previous * r * (1 - r)
    through_z, [d_to_z, _] = dense_backward(d_z, previous, to_z)
    through_r, [d_to_r, _] = dense_backward(d_r, previous, to_r)
    # The first term meets no matrix. While z is near 1, it passes the gradient back whole.
    d_previous = d.output * z + d_let_through * r + through_z + through_r
    d_kernel = np.concatenate([d_to_z, d_to_r, d_to_g], axis=1)
    return np.concatenate([d_z, d_r, d_g], axis=1), StateGradient(d_previous), d_kernel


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


def lstm_step_backward(
    d: StateGradient, step: LSTMStep, before: LSTMStep, recurrent_kernel: np.ndarray
) -> StepGradients:
    i, f, g, o, cell, _ = step
    shown = np.tanh(cell)
    d_cell = d.cell + d.output * o * (1 - shown**2)  # the cell is both handed on and shown
    # By the sums inside the gates: what each gate multiplied, times the gate's slope.
    d_i = d_cell * g * i * (1 - i)
    d_f = d_cell * before.cell * f * (1 - f)
    d_g = d_cell * i * (1 - g**2)
    d_o = d.output * shown * o * (1 - o)
    d_sums = np.concatenate([d_i, d_f, d_g, d_o], axis=1)
    d_previous, [d_kernel, _] = dense_backward(d_sums, before.output, recurrent_kernel)
    # The cell's gradient meets no matrix. While f is near 1, it goes back whole.
    return d_sums, StateGradient(d_previous, d_cell * f), d_kernel


CellKind = Literal["rnn", "gru", "lstm"]
CELL_NAMES: dict[CellKind, str] = {"rnn": "simple RNN", "gru": "GRU", "lstm": "LSTM"}
Step = Any  # an RNNStep, GRUStep or LSTMStep. The last one taken is a layer's state
STEPS_BACKWARD: dict[CellKind, Any] = {
    "rnn": rnn_step_backward,
    "gru": gru_step_backward,
    "lstm": lstm_step_backward,
}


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

    def read_backward(
        self, d_outputs: np.ndarray, d_last: StateGradient, x: np.ndarray, states: Sequence[Step]
    ) -> tuple[np.ndarray, list[StateGradient], list[np.ndarray]]:
        """Backpropagation through time: the gradients by `x`, by each state and by the weights.

        `states` are the one that `read` started from, and then its steps. `d_last` comes from
        whatever went on from the last of them.
        """
        d, d_states, d_from_inputs = d_last, [], []
        d_recurrent_kernel = np.zeros(self.recurrent_kernel.shape, np.float32)
        for time in reversed(range(x.shape[1])):
            # An output went two ways, up and on to the next step, so two gradients meet in it.
            d_states.append(StateGradient(d_outputs[:, time] + d.output, d.cell))
            d_from_input, d, d_this_step = STEPS_BACKWARD[self.cell](
                d_states[-1], states[time + 1], states[time], self.recurrent_kernel
            )
            d_from_inputs.append(d_from_input)
            d_recurrent_kernel += d_this_step
        d_x, [d_kernel, d_bias] = dense_backward(np.stack(d_from_inputs[::-1], 1), x, self.kernel)
        return d_x, [d, *d_states[::-1]], [d_kernel, d_recurrent_kernel, d_bias]

    def _step(self, from_input: np.ndarray, before: Step) -> Step:
        if self.cell == "lstm":
            return lstm_step(from_input, before.output, before.cell, self.recurrent_kernel)
        step = gru_step if self.cell == "gru" else rnn_step
        return step(from_input, before.output, self.recurrent_kernel)


def outputs_of(steps: Iterable[Step]) -> np.ndarray:
    return np.stack([step.output for step in steps], axis=1)


def recurrent(layer: Recurrent, x: np.ndarray, before: Step) -> tuple[np.ndarray, Step]:
    """The layer's output at each step of `x`, and its state after the last."""
    steps = list(layer.read(x, before))
    return outputs_of(steps), steps[-1]


def lstm(x: np.ndarray, *weights: np.ndarray) -> np.ndarray:
    """It reads from the start, so each step knows only what came before."""
    layer = Recurrent("lstm", *weights)
    return outputs_of(layer.read(x, layer.blank(len(x))))


def two_way_lstm(x: np.ndarray, *weights: np.ndarray) -> np.ndarray:
    """One LSTM reads forwards and another backwards, so each step knows both sides."""
    from_start, from_end = lstm(x, *weights[:3]), lstm(x[:, ::-1], *weights[3:])
    return np.concatenate([from_start, from_end[:, ::-1]], axis=-1)


def take_rows(step: Step, rows: np.ndarray) -> Step:
    """The state of some sequences of a batch. A row may be taken many times."""
    return step._make(values[rows] for values in step)


State = list[Step]  # of a stack of layers, lowest first


def stack_shapes(name: str, cell: CellKind, inputs: int, units: int, count: int) -> Shapes:
    """Of the layers NAME_0, NAME_1…, which each read the output of the one below."""
    return {
        f"{name}_{n}": Recurrent.shapes(cell, units if n else inputs, units) for n in range(count)
    }


def step_stack(layers: list[Recurrent], x: np.ndarray, before: State) -> State:
    """One step of such layers."""
    after = []
    for layer, step in zip(layers, before, strict=True):
        after.append(layer.step(x, step))
        x = after[-1].output
    return after
