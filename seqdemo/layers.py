"""The layers of every network here, in plain NumPy. Keras trains the weights; these run them.

A sequence is an array of [batch, time, features]. Each function takes its weights in the order in
which Keras' layer of that name stores them.
"""

from typing import NamedTuple

import numpy as np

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


def dense(x: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
    rows = x.reshape(-1, x.shape[-1])  # one large product is faster than one for each sequence
    return (rows @ kernel + bias).reshape(*x.shape[:-1], len(bias))


def layer_norm(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> np.ndarray:
    centred = x - x.mean(axis=-1, keepdims=True)
    variance = np.square(centred).mean(axis=-1, keepdims=True)
    return centred / np.sqrt(variance + NORM_EPSILON) * gamma + beta


def convolution(x: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """A dense layer over each step and its neighbours, with zeros beyond the ends."""
    width, steps = len(kernel), x.shape[1]
    padded = np.pad(x, [(0, 0), (width // 2, width // 2), (0, 0)])
    neighbours = np.concatenate([padded[:, n : n + steps] for n in range(width)], axis=-1)
    return dense(neighbours, kernel.reshape(-1, len(bias)), bias)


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
    """`from_input` is this step's input after the layer's dense part."""
    sums = from_input + output @ recurrent_kernel
    i, f, g, o = sums.reshape(len(sums), 4, -1).swapaxes(0, 1)
    input_gate, forget_gate, output_gate = sigmoid(i), sigmoid(f), sigmoid(o)
    candidate = np.tanh(g)
    cell = forget_gate * cell + input_gate * candidate  # keep some of the old, add some of the new
    output = output_gate * np.tanh(cell)
    return LSTMStep(input_gate, forget_gate, candidate, output_gate, cell, output)


def lstm(
    x: np.ndarray, kernel: np.ndarray, recurrent_kernel: np.ndarray, bias: np.ndarray
) -> np.ndarray:
    """The output at each step, from a blank state."""
    from_inputs = dense(x, kernel, bias)  # needs no state, so all steps are done at once
    output = cell = np.zeros((len(x), len(recurrent_kernel)), np.float32)
    outputs = []
    for from_input in from_inputs.swapaxes(0, 1):
        *_, cell, output = lstm_step(from_input, output, cell, recurrent_kernel)
        outputs.append(output)
    return np.stack(outputs, axis=1)


def two_way_lstm(x: np.ndarray, *weights: np.ndarray) -> np.ndarray:
    """One LSTM reads forwards and another backwards, so each step knows both sides."""
    forwards = lstm(x, *weights[:3])
    backwards = lstm(x[:, ::-1], *weights[3:])[:, ::-1]
    return np.concatenate([forwards, backwards], axis=-1)
