"""The notes that a backward pass needs, kept out of the networks' forward passes.

A forward pass calls its layers through `ops`. Usually that is the module layers.py. Given a Tape
instead, the same lines also leave a note for each layer, as they do on TensorFlow's GradientTape.
A backward pass then calls `back` once for each of those layers, from the last to the first.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from seqdemo.models import layers
from seqdemo.models.layers import Recurrent, StateGradient, Step


class Tape:
    def __init__(self, dropout_rate: float = 0, rng: Any = None) -> None:
        self._rate, self._rng = dropout_rate if rng else 0, rng
        self._notes: list[Callable[..., Any]] = []
        # The page looks inside a network with these two. Each has an item for each such layer.
        self.states: list[list[Step]] = []  # the one that it started from, and then its steps
        self.attention_weights: list[np.ndarray] = []

    def back(self, *d_outputs: Any) -> Any:
        """Undo the latest layer that is left: what its function `…_backward` returns."""
        return self._notes.pop()(*d_outputs)

    def dense(self, x: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
        return self.product(x, kernel) + bias

    def product(self, x: np.ndarray, kernel: np.ndarray) -> np.ndarray:
        self._notes.append(lambda d_y: layers.dense_backward(d_y, x, kernel))
        return layers.product(x, kernel)

    def relu(self, x: np.ndarray) -> np.ndarray:
        self._notes.append(lambda d_y: d_y * (x > 0))
        return layers.relu(x)

    def layer_norm(self, x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> np.ndarray:
        self._notes.append(lambda d_y: layers.layer_norm_backward(d_y, x, gamma))
        return layers.layer_norm(x, gamma, beta)

    def rms_norm(self, x: np.ndarray, scale: np.ndarray) -> np.ndarray:
        self._notes.append(lambda d_y: layers.rms_norm_backward(d_y, x, scale))
        return layers.rms_norm(x, scale)

    def convolution(self, x: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
        y = layers.convolution(x, kernel, bias)
        self._notes.append(lambda d_y: layers.convolution_backward(d_y, x, y, kernel))
        return y

    def attention(
        self, queries: np.ndarray, keys: np.ndarray, values: np.ndarray, bias: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        y, weights = layers.attention(queries, keys, values, bias)
        self.attention_weights.append(weights)
        self._notes.append(lambda d: layers.attention_backward(d, queries, keys, values, weights))
        return y, weights

    def recurrent(self, layer: Recurrent, x: np.ndarray, before: Step) -> tuple[np.ndarray, Step]:
        states = [before, *layer.read(x, before)]
        self.states.append(states)
        self._notes.append(lambda d_y, d_last: layer.read_backward(d_y, d_last, x, states))
        return layers.outputs_of(states[1:]), states[-1]

    def lstm(self, x: np.ndarray, *weights: np.ndarray) -> np.ndarray:
        layer = Recurrent("lstm", *weights)
        outputs, _ = self.recurrent(layer, x, layer.blank(len(x)))

        def back(d_y: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
            d_x, _, d_weights = self.back(d_y, StateGradient())  # nothing goes on from its end
            return d_x, d_weights

        self._notes.append(back)
        return outputs

    def two_way_lstm(self, x: np.ndarray, *weights: np.ndarray) -> np.ndarray:
        from_start, from_end = self.lstm(x, *weights[:3]), self.lstm(x[:, ::-1], *weights[3:])

        def back(d_y: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
            d_from_start, d_from_end = np.split(d_y, 2, axis=-1)
            d_reversed, d_backwards = self.back(d_from_end[:, ::-1])
            d_x, d_forwards = self.back(d_from_start)
            return d_x + d_reversed[:, ::-1], d_forwards + d_backwards

        self._notes.append(back)
        return np.concatenate([from_start, from_end[:, ::-1]], axis=-1)

    def dropout(self, x: np.ndarray, same_at_every_step: bool = False) -> np.ndarray:
        """Set some of the numbers to 0, so that the network leans on no single one."""
        mask: Any = 1
        if self._rate:
            shape = x[:, :1].shape if same_at_every_step else x.shape
            is_kept = self._rng.random(shape, np.float32) >= self._rate
            mask = is_kept / np.float32(1 - self._rate)  # the rest make up for the dropped
        self._notes.append(lambda d_y: d_y * mask)
        return x * mask
