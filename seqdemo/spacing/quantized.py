"""Run the network in 8-bit integers under ONNX Runtime, which is about three times as fast.

`network.forward` runs once with `QuantizedOps` in place of layers.py, and each layer adds its nodes
to a graph. A sample passes through beside them, to show how large each layer's inputs get. That
fixes every scale for good: one that adapted to a batch would let a line depend on the others.
"""

from dataclasses import dataclass

import numpy as np

from seqdemo import layers
from seqdemo.layers import Weights
from seqdemo.spacing.network import SpacingSettings, forward
from seqdemo.spacing.onnx_graph import Graph

WEIGHT_STEPS = 63  # 7 bits: with 8, the sums overflow on processors without VNNI
HEADROOM = 1.1  # real text reaches a little further than the sample
TO_THE_END = 2**62


class QuantizedNetwork:
    def __init__(self, weights: Weights, settings: SpacingSettings, sample: np.ndarray) -> None:
        graph = Graph(axes=3)
        self._input = graph.input()
        logits = forward(Value(graph, self._input, sample), weights, settings, QuantizedOps(graph))
        graph.output(logits.name)
        self._session = graph.session()

    def __call__(self, embedded: np.ndarray) -> np.ndarray:
        """Unlike in layers.py, the axes are [time, batch, features], so a step is contiguous."""
        return self._session.run(None, {self._input: embedded})[0]


@dataclass(frozen=True)
class Value:
    """A value in the graph, and what it holds for the sample."""

    graph: Graph
    name: str
    sample: np.ndarray

    def __add__(self, other: "Value") -> "Value":
        name = self.graph.node("Add", self.name, other.name)
        return Value(self.graph, name, self.sample + other.sample)


@dataclass(frozen=True)
class Scale:
    """A byte b stands for the number (b - zero) * step."""

    step: np.float32
    zero: np.uint8

    @classmethod
    def covering(cls, sample: np.ndarray) -> "Scale":
        low, high = HEADROOM * min(sample.min(), 0), HEADROOM * max(sample.max(), 1e-6)
        step = (high - low) / 255
        return cls(np.float32(step), np.uint8(round(-low / step)))

    def to_bytes(self, graph: Graph, name: str) -> str:
        return graph.node("QuantizeLinear", name, self.step, self.zero)

    def dense(self, graph: Graph, name: str, kernel: np.ndarray, *bias: np.ndarray) -> str:
        """A dense layer on bytes of this scale. Each column of the kernel has its own step."""
        steps = np.abs(kernel).max(axis=0).clip(min=1e-12) / WEIGHT_STEPS
        rounded = np.round(kernel / steps).astype(np.int8)
        return graph.node(
            "MatMulIntegerToFloat", name, rounded, self.step, steps, self.zero, "", *bias
        )


class QuantizedOps:
    """The functions of layers.py that the spacer uses, on Values."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def relu(self, x: Value) -> Value:
        return Value(self.graph, self.graph.node("Relu", x.name), layers.relu(x.sample))

    def layer_norm(self, x: Value, gamma: np.ndarray, beta: np.ndarray) -> Value:
        epsilon = layers.NORM_EPSILON
        name = self.graph.node("LayerNormalization", x.name, gamma, beta, epsilon=epsilon)
        return Value(self.graph, name, layers.layer_norm(x.sample, gamma, beta))

    def dense(self, x: Value, kernel: np.ndarray, bias: np.ndarray) -> Value:
        scale = Scale.covering(x.sample)
        name = scale.dense(self.graph, scale.to_bytes(self.graph, x.name), kernel, bias)
        return Value(self.graph, name, layers.dense(x.sample, kernel, bias))

    def convolution(self, x: Value, kernel: np.ndarray, bias: np.ndarray) -> Value:
        node, scale = self.graph.node, Scale.covering(x.sample)
        padded = node("Pad", scale.to_bytes(self.graph, x.name), [1, 0, 0, 1, 0, 0], scale.zero)
        shifts = [(0, -2), (1, -1), (2, TO_THE_END)]
        neighbours = node("Concat", *(node("Slice", padded, [a], [b]) for a, b in shifts), axis=2)
        name = scale.dense(self.graph, neighbours, kernel.reshape(-1, len(bias)), bias)
        return Value(self.graph, name, layers.convolution(x.sample, kernel, bias))

    def two_way_lstm(self, x: Value, *weights: np.ndarray) -> Value:
        ways = [self._lstm(x, 0, *weights[:3]), self._lstm(x, 1, *weights[3:])]
        name = self.graph.node("Concat", *ways, axis=2)
        return Value(self.graph, name, layers.two_way_lstm(x.sample, *weights))

    def _lstm(
        self, x: Value, backwards: int, kernel: np.ndarray, recurrent: np.ndarray, bias: np.ndarray
    ) -> str:
        """ONNX Runtime has an 8-bit LSTM, but its scales adapt to the batch."""
        node = self.graph.node
        # tanh(z) = 2 sigmoid(2 z) - 1, so with its sums doubled, one Sigmoid serves all four parts.
        doubled = np.repeat(np.array([1, 1, 2, 1], np.float32), len(recurrent))
        from_inputs = self.dense(x, kernel * doubled, bias * doubled).name
        batch_size = node("Shape", x.name, start=1, end=2)
        blank = node("ConstantOfShape", node("Concat", batch_size, [len(recurrent)], axis=0))
        loop = {"scan_input_directions": [backwards], "scan_output_directions": [backwards]}
        step = self._lstm_step(recurrent * doubled)
        return self.graph.node_with_outputs(
            3, "Scan", blank, blank, from_inputs, body=step, num_scan_inputs=1, **loop
        )[-1]

    def _lstm_step(self, recurrent: np.ndarray) -> Graph:
        step = Graph(axes=2, outer=self.graph)
        node, scale = step.node, Scale.covering(np.array([-1.0, 1.0]))
        output, cell, from_input = step.input(), step.input(), step.input()
        sums = node("Add", from_input, scale.dense(step, scale.to_bytes(step, output), recurrent))
        i, f, g, o = step.node_with_outputs(
            4, "Split", node("Sigmoid", sums), axis=1, num_outputs=4
        )
        candidate = node("Sub", node("Add", g, g), np.float32(1))
        cell = node("Add", node("Mul", f, cell), node("Mul", i, candidate))
        output = node("Mul", o, node("Tanh", cell))
        for name in (output, cell, node("Identity", output)):  # the next state, and the result
            step.output(name)
        return step
