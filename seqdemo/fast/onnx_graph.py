"""Write down an ONNX graph, node by node, and hand it to ONNX Runtime."""

import itertools
import os
import struct
from typing import Any

import numpy as np

# Without this, the import itself stores a device id, and later events are sent to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable

# An ONNX file is a protobuf message. These are the numbers that onnx.proto gives the few fields and
# types that we write. The onnx package has them all, but adds 20 MB to every install.
_FIELDS = {
    "model": {"ir_version": 1, "graph": 7, "opset_import": 8},
    "opset": {"domain": 1, "version": 2},
    "graph": {"node": 1, "name": 2, "initializer": 5, "input": 11, "output": 12},
    "node": {"input": 1, "output": 2, "op_type": 4, "attribute": 5, "domain": 7},
    "attribute": {"name": 1, "f": 2, "i": 3, "s": 4, "ints": 8, "type": 20},
    "tensor": {"dims": 1, "data_type": 2, "name": 8, "raw_data": 9},
    "value": {"name": 1, "type": 2},
    "type": {"tensor_type": 1},
    "tensor_type": {"elem_type": 1, "shape": 2},
    "shape": {"dim": 1},
}
_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}
_ATTRIBUTES = {float: ("f", 1), int: ("i", 2), str: ("s", 3), list: ("ints", 7)}  # field and type
# These forms are ONNX Runtime's own, and no part of the standard.
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = ("DynamicQuantizeLSTM", "MatMulIntegerToFloat", "QLinearConv")
INPUT = "input"


class Graph:
    """Values are named by strings. An array among a node's inputs becomes a constant."""

    def __init__(self) -> None:
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []
        self._numbers = itertools.count()

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = self._new_name()
        node = _message(
            "node",
            input=names,
            output=output,
            op_type=operator,
            attribute=[_attribute(name, value) for name, value in attributes.items()],
            domain=_RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else "",
        )
        self._nodes.append(node)
        return output

    def finish(self, output: str) -> bytes:
        """The graph as the contents of an .onnx file."""
        shape = _message("shape", dim=[b""] * 3)  # three axes, of any size
        floats = _message("tensor_type", elem_type=_TYPES["float32"], shape=shape)
        value_type = _message("type", tensor_type=floats)
        graph = _message(
            "graph",
            node=self._nodes,
            name="seqdemo",
            initializer=self._constants,
            input=_message("value", name=INPUT, type=value_type),
            output=_message("value", name=output, type=value_type),
        )
        versions = [
            _message("opset", domain="", version=18),
            _message("opset", domain=_RUNTIME_DOMAIN, version=1),
        ]
        return _message("model", ir_version=8, graph=graph, opset_import=versions)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, np.int64 if isinstance(value, list) else None)
        name = self._new_name()
        tensor = _message(
            "tensor",
            dims=list(array.shape),
            data_type=_TYPES[array.dtype.name],
            name=name,
            raw_data=array.tobytes(),
        )
        self._constants.append(tensor)
        return name

    def _new_name(self) -> str:
        return f"value_{next(self._numbers)}"


def _attribute(name: str, value: float | str | list[int]) -> bytes:
    field, value_type = _ATTRIBUTES[type(value)]
    return _message("attribute", name=name, **{field: value}, type=value_type)


def _message(kind: str, **fields: Any) -> bytes:
    """In protobuf's wire format, a value follows a tag: its field's number, and how to read it."""
    parts = []
    for name, values in fields.items():
        tag = _FIELDS[kind][name] << 3
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                parts += [_varint(tag), _varint(value % 2**64)]
            elif isinstance(value, float):
                parts += [_varint(tag | 5), struct.pack("<f", value)]
            else:  # text, data or another message, after its length
                content = value.encode() if isinstance(value, str) else value
                parts += [_varint(tag | 2), _varint(len(content)), content]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    """Seven bits a byte, the lowest first. The eighth bit says that more follow."""
    rest, lowest = divmod(number, 128)
    return bytes([lowest + 128]) + _varint(rest) if rest else bytes([lowest])


def open_session(onnx_file: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the Spacer has its own threads, and these break a fork
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    return onnxruntime.InferenceSession(onnx_file, options, providers=["CPUExecutionProvider"])
