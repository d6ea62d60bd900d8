"""The spacer as one ONNX file, from code points to probabilities, for programs in other languages.

It takes the steps of features.py and tagger.py in standard operators, and runs in full precision.
It needs no windows: those only keep the Tagger's batches small.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqdemo.fast.onnx_graph import TYPES, Graph, Port
from seqdemo.models.layers import NORM_EPSILON
from seqdemo.models.spacing.features import UNKNOWN_ID
from seqdemo.models.spacing.network import forward
from seqdemo.models.spacing.tagger import WIDTH_STEP, Tagger
from seqdemo.models.spacing.tags import CODE, LINE_END, to_codes

CODES = Port("codes", "int64", ("rows", "length"))
SPACE = Port("space", "float32", ("rows", "length"))
ABOUT = (
    "seqdemo's spacer: the network alone, without the judge or the rules. `codes` has a row for "
    "each line: its code points without spaces, padded at the end with 0. `space` is the "
    "probability of a space after each."
)
BASE = sys.maxunicode + 1  # a pair or triple is one number, whose digits are its code points
TIME = 1  # the axis


def onnx_file(tagger: Tagger) -> bytes:
    graph = Graph()
    node = graph.node
    # Line ends take the place of the padding. One more goes before each line, and some after it.
    codes = _replace(graph, CODES.name, node("Equal", CODES.name, [0]), LINE_END)
    # A spare row is added too, because a batch without any crashes ONNX Runtime.
    codes = node("Pad", codes, [0, 1, 1, WIDTH_STEP], np.int64(LINE_END))
    is_text = node("Not", node("Equal", codes, [LINE_END]))

    embedded, tables = [], tagger.settings.widths  # it may have none for pairs and triples
    for table, grams, keys in zip(tables, tagger.features.grams, _keys(graph, codes), strict=False):
        in_16_bits = tagger.weights[table][0].astype(np.float16)  # as in the model's folder
        embedded.append(node("Gather", in_16_bits, _look_up(graph, keys, grams)))
    x = node("Cast", node("Concat", *embedded, axis=-1), to=TYPES["float32"])
    logits = forward(Value(graph, x), tagger.weights, tagger.settings, StandardOps(graph, is_text))

    space = node("Sigmoid", node("Gather", logits.name, np.int64(0), axis=-1))
    # The network never learned what follows a line's last character, or the padding.
    is_gap = node("And", is_text, _shifted(graph, is_text, 1, np.False_))
    space = node("Where", is_gap, space, np.float32(0))
    node("Slice", space, [0, 1], [-1, -WIDTH_STEP], output=SPACE.name)
    return graph.finish(CODES, SPACE, ABOUT)


def _replace(graph: Graph, codes: str, where: str, code: int) -> str:
    return graph.node("Where", where, [code], codes)


def _shifted(graph: Graph, x: str, by: int, edge: Any) -> str:
    """At each place, the value that lies `by` places on. A negative pad cuts off."""
    return graph.node("Pad", x, [0, -by, 0, by], edge)


def _keys(graph: Graph, codes: str) -> list[str]:
    """As `gram_keys`: each place's character, pair and triple."""
    node = graph.node
    is_digit = node("And", node("Greater", codes, [ord("0")]), node("Less", codes, [ord("9") + 1]))
    is_code = node("Or", node("Equal", codes, [ord("`")]), node("Equal", codes, [ord(CODE)]))
    here = _replace(graph, _replace(graph, codes, is_digit, ord("0")), is_code, ord("t"))
    before, after = (_shifted(graph, here, by, np.int64(LINE_END)) for by in (-1, 1))
    pair = node("Add", node("Mul", here, [BASE]), after)
    return [here, pair, node("Add", node("Mul", before, [BASE**2]), pair)]


def _look_up(graph: Graph, keys: str, grams: Sequence[str]) -> str:
    """The id of each key, by a binary search. The core of ONNX has no operator for it."""
    node, length = graph.node, len(grams[0])
    digits = to_codes("".join(grams)).reshape(-1, length).astype(np.int64)
    by_id = graph.constant(np.insert(digits @ BASE ** np.arange(length)[::-1], UNKNOWN_ID, -1))
    found = graph.constant([UNKNOWN_ID])
    for power in reversed(range(len(grams).bit_length())):
        further = node("Min", node("Add", found, [2**power]), [len(grams)])
        found = node("Where", node("Greater", node("Gather", by_id, further), keys), found, further)
    return node("Where", node("Equal", node("Gather", by_id, found), keys), found, [UNKNOWN_ID])


@dataclass(frozen=True)
class Value:
    graph: Graph
    name: str  # of an array of [rows, time, features]

    def __add__(self, other: "Value") -> "Value":
        return Value(self.graph, self.graph.node("Add", self.name, other.name))


class StandardOps:
    """The functions of layers.py that the spacer uses, on Values.

    Each row is read only as far as the Tagger would pad it, so a longer row beside it changes
    nothing.
    """

    def __init__(self, graph: Graph, is_text: str) -> None:
        self.graph, node = graph, graph.node
        time = node("Gather", node("Shape", is_text), np.int64(TIME))
        places = node("Range", np.int64(0), time, np.int64(1))
        last = node("ReduceMax", node("Where", is_text, places, [0]), [TIME])  # [rows, 1]
        # At least one line end follows the last character, and more up to a multiple of the step.
        steps = node("Div", node("Add", last, [1 + WIDTH_STEP]), [WIDTH_STEP])
        widths = node("Mul", steps, [WIDTH_STEP])
        self.is_read = node("Unsqueeze", node("Less", places, widths), [-1])  # [rows, time, 1]
        self.widths = node("Cast", node("Squeeze", widths, [TIME]), to=TYPES["int32"])

    def layer_norm(self, x: Value, gamma: np.ndarray, beta: np.ndarray) -> Value:
        name = self.graph.node("LayerNormalization", x.name, gamma, beta, epsilon=NORM_EPSILON)
        return Value(self.graph, name)

    def dense(self, x: Value, kernel: np.ndarray, bias: np.ndarray) -> Value:
        node = self.graph.node
        return Value(self.graph, node("Add", node("MatMul", x.name, kernel), bias))

    def convolution(self, x: Value, kernel: np.ndarray, bias: np.ndarray) -> Value:
        node = self.graph.node
        inputs = node("Where", self.is_read, x.name, np.float32(0))
        inputs = node("Transpose", inputs, perm=[0, 2, 1])  # ONNX wants time last
        sums = node("Conv", inputs, kernel.T, bias, pads=[len(kernel) // 2] * 2)
        return Value(self.graph, node("Transpose", node("Relu", sums), perm=[0, 2, 1]))

    def lstm(self, x: Value, *weights: np.ndarray) -> Value:
        """There are three weights for each way that it reads."""
        node = self.graph.node
        kernels, recurrent_kernels, biases = (
            np.stack([_in_onnx_order(array) for array in weights[n::3]]) for n in range(3)
        )
        outputs = node(
            "LSTM",
            node("Transpose", x.name, perm=[1, 0, 2]),  # and here first
            *(kernels, recurrent_kernels),
            np.hstack([biases, np.zeros_like(biases)]),  # ONNX has a recurrent bias too
            self.widths,
            hidden_size=len(weights[1]),
            direction="bidirectional" if len(kernels) == 2 else "forward",
        )  # [time, way, rows, unit]
        side_by_side = node("Transpose", outputs, perm=[2, 0, 1, 3])
        return Value(self.graph, node("Reshape", side_by_side, [0, 0, -1]))

    two_way_lstm = lstm


def _in_onnx_order(weight: np.ndarray) -> np.ndarray:
    input_gate, forget_gate, candidate, output_gate = np.split(weight.T, 4)
    return np.concatenate([input_gate, output_gate, forget_gate, candidate])
