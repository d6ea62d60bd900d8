"""Run the network in 8-bit integers under ONNX Runtime, which is about four times as fast.

Its `forward` runs once with `QuantizedOps` in place of layers.py, and each layer adds its nodes
to a graph. A sample passes through beside them, to show how large each layer's inputs get. That
fixes every scale for good: one that adapted to a batch would let a line depend on the others.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from seqdemo.fast.onnx_graph import Graph, Port

# Without this, the import itself stores a device id, and later events are sent to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable

INPUT = Port("input", "float32", ("time", "batch", "features"))
WEIGHT_STEPS = 63  # 7 bits: with 8, the sums overflow on processors without VNNI
HEADROOM = 1.1  # real text reaches a little further than the sample
WIDE_OPEN = 30  # a sum at which a gate is 1


class QuantizedNetwork:
    def __init__(self, forward: Callable[..., "Value"], layers: Any, sample: np.ndarray) -> None:
        """`forward(x, ops=layers)` is the network in full precision."""
        graph = Graph()
        logits = forward(Value(graph, INPUT.name, sample), ops=QuantizedOps(graph, layers))
        output = Port(logits.name, "float32", ("time", "batch", "logits"))
        self.onnx_file = graph.finish(INPUT, output)  # the static site runs it too
        self._session = open_session(self.onnx_file)

    def __call__(self, embedded: np.ndarray) -> np.ndarray:
        """Unlike in layers.py, the axes are [time, batch, features], so a step is contiguous."""
        return self._session.run(None, {INPUT.name: embedded})[0]


def open_session(onnx_file: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the Spacer has its own threads, and these break a fork
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    return onnxruntime.InferenceSession(onnx_file, options, providers=["CPUExecutionProvider"])


@dataclass(frozen=True)
class Value:
    """A value in the graph, and what it holds for the sample."""

    graph: Graph
    name: str
    sample: np.ndarray

    def __add__(self, other: "Value") -> "Value":
        name = self.graph.node("Add", self.name, other.name)
        return Value(self.graph, name, self.sample + other.sample)


class Scale(NamedTuple):
    """A byte b stands for the number (b - zero) * step."""

    step: np.float32
    zero: np.uint8

    @classmethod
    def covering(cls, sample: np.ndarray) -> "Scale":
        low, high = _range_of(sample)
        step = (high - low) / 255
        return cls(step, np.uint8(round(-low / step)))


def _range_of(sample: np.ndarray) -> np.ndarray:
    return HEADROOM * np.array([min(sample.min(), 0), max(sample.max(), 1e-6)], np.float32)


def _rounded(kernel: np.ndarray, least_step: Any = 0) -> tuple[np.ndarray, np.ndarray]:
    """A kernel in whole numbers, and the step of each of its columns."""
    steps = np.maximum(np.abs(kernel).max(axis=-2) / WEIGHT_STEPS, least_step + 1e-12)
    return np.round(kernel / steps[..., None, :]).astype(np.int8), steps


class QuantizedOps:
    """The functions of layers.py that the spacer uses, on Values."""

    def __init__(self, graph: Graph, layers: Any) -> None:
        self.graph, self.layers = graph, layers

    def layer_norm(self, x: Value, gamma: np.ndarray, beta: np.ndarray) -> Value:
        epsilon = self.layers.NORM_EPSILON
        name = self.graph.node("LayerNormalization", x.name, gamma, beta, epsilon=epsilon)
        return Value(self.graph, name, self.layers.layer_norm(x.sample, gamma, beta))

    def dense(self, x: Value, kernel: np.ndarray, bias: np.ndarray) -> Value:
        node, scale = self.graph.node, Scale.covering(x.sample)
        in_bytes, (whole, steps) = node("QuantizeLinear", x.name, *scale), _rounded(kernel)
        name = node(
            "MatMulIntegerToFloat", in_bytes, whole, scale.step, steps, scale.zero, "", bias
        )
        return Value(self.graph, name, self.layers.dense(x.sample, kernel, bias))

    def convolution(self, x: Value, kernel: np.ndarray, bias: np.ndarray) -> Value:
        node, sample = self.graph.node, self.layers.convolution(x.sample, kernel, bias)
        # No byte of the second scale is below zero, so rounding to it is the ReLU.
        before, after = Scale.covering(x.sample), Scale.covering(sample)
        # The bias is counted in steps too, and must fit in 32 bits.
        least_steps = np.abs(bias) / before.step / 2**30
        whole, steps = _rounded(kernel.reshape(-1, len(bias)), least_steps)
        whole_bias = np.round(bias / before.step / steps).astype(np.int32)
        # To ONNX the batch is one picture, with time running down it, and a filter is one column.
        picture = node("Unsqueeze", node("QuantizeLinear", x.name, *before), [0])
        filters = whole.reshape(kernel.shape).T[..., None]
        picture = node(
            "QLinearConv",
            *(picture, *before),
            *(filters, steps, np.zeros_like(steps, np.int8)),
            *(*after, whole_bias),
            pads=[len(kernel) // 2, 0] * 2,
            channels_last=1,
        )
        name = node("DequantizeLinear", node("Squeeze", picture, [0]), *after)
        return Value(self.graph, name, sample)

    def lstm(self, x: Value, *weights: np.ndarray) -> Value:
        return Value(self.graph, self._lstm(x, weights), self.layers.lstm(x.sample, *weights))

    def two_way_lstm(self, x: Value, *weights: np.ndarray) -> Value:
        name = self._lstm(x, weights[:3], weights[3:])
        return Value(self.graph, name, self.layers.two_way_lstm(x.sample, *weights))

    def _lstm(self, x: Value, *ways: tuple[np.ndarray, ...]) -> str:
        """ONNX Runtime's 8-bit LSTM takes its scales from the extremes of the whole batch.

        So every row gets the same extremes: two more inputs, which hold the ends of the range,
        and two more units, whose outputs no real unit can pass. Nothing reads those four.
        """
        node, units = self.graph.node, len(ways[0][1])
        low, high = _range_of(x.sample)
        inputs = node("Clip", x.name, low, high)
        for end in (low, high):
            inputs = node("Pad", inputs, [0, 0, 0, 0, 0, 1], end)

        widened = [_with_extreme_units(*weights) for weights in ways]
        kernels, recurrent_kernels, biases = map(np.stack, zip(*widened, strict=True))
        (whole, steps), (whole_recurrent, recurrent_steps) = map(
            _rounded, (kernels, recurrent_kernels)
        )
        two_biases = np.hstack([biases, np.zeros_like(biases)])  # ONNX has a recurrent one too
        zeros = np.zeros_like(steps, np.int8)
        outputs = node(
            "DynamicQuantizeLSTM",
            *(inputs, whole, whole_recurrent, two_biases),
            *[""] * 4,  # no lengths, first states or peepholes
            *(steps, zeros, recurrent_steps, zeros),
            hidden_size=units + 2,
            direction="bidirectional" if len(ways) == 2 else "forward",
        )  # [time, way, batch, unit]
        real = node("Slice", outputs, [0], [units], [-1])
        return node("Reshape", node("Transpose", real, perm=[0, 2, 1, 3]), [0, 0, -1])


def _with_extreme_units(*weights: np.ndarray) -> list[np.ndarray]:
    """An LSTM's weights for two more inputs and units, with the gates in ONNX's order.

    The new units keep all their gates open. At each step one adds 1 to its cell, and the other -1.
    """
    kernel, recurrent_kernel, bias = (it.reshape(*it.shape[:-1], 4, -1) for it in weights)
    kernel, recurrent_kernel = (
        np.pad(it, [(0, 2), (0, 0), (0, 2)]) for it in (kernel, recurrent_kernel)
    )
    signs = np.array([[1, 1], [1, 1], [1, -1], [1, 1]], np.float32)
    bias = np.hstack([bias, WIDE_OPEN * signs])
    order = [0, 3, 1, 2]  # input gate, output gate, forget gate, candidate
    return [
        it[..., order, :].reshape(*it.shape[:-2], -1) for it in (kernel, recurrent_kernel, bias)
    ]
