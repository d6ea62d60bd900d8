"""Write down an ONNX graph, node by node."""

import itertools
import struct
from typing import Any, NamedTuple

import numpy as np

# An ONNX file is a protobuf message. These are the numbers that onnx.proto gives the few fields and
# types that we write. The onnx package has them all, but adds 20 MB to every install.
_FIELDS = {
    "model": {"ir_version": 1, "doc_string": 6, "graph": 7, "opset_import": 8},
    "opset": {"domain": 1, "version": 2},
    "graph": {"node": 1, "name": 2, "initializer": 5, "input": 11, "output": 12},
    "node": {"input": 1, "output": 2, "op_type": 4, "attribute": 5, "domain": 7},
    "attribute": {"name": 1, "f": 2, "i": 3, "s": 4, "ints": 8, "type": 20},
    "tensor": {"dims": 1, "data_type": 2, "name": 8, "raw_data": 9},
    "value": {"name": 1, "type": 2},
    "type": {"tensor_type": 1},
    "tensor_type": {"elem_type": 1, "shape": 2},
    "shape": {"dim": 1},
    "dimension": {"dim_param": 2},
}
TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7, "bool": 9, "float16": 10}
_ATTRIBUTES = {float: ("f", 1), int: ("i", 2), str: ("s", 3), list: ("ints", 7)}  # field and type
# These forms are ONNX Runtime's own, and no part of the standard.
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = ("DynamicQuantizeLSTM", "MatMulIntegerToFloat", "QLinearConv")


class Port(NamedTuple):
    """A graph's input or output. Its axes are named, and may have any size."""

    name: str
    dtype: str
    axes: tuple[str, ...]


class Graph:
    """Values are named by strings. An array among a node's inputs becomes a constant."""

    def __init__(self) -> None:
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []
        self._numbers = itertools.count()
        self._versions = {"": 18}  # of each set of operators in use

    def node(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = output or self._new_name()
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        self._versions.setdefault(domain, 1)
        node = _message(
            "node",
            input=names,
            output=output,
            op_type=operator,
            attribute=[_attribute(name, value) for name, value in attributes.items()],
            domain=domain,
        )
        self._nodes.append(node)
        return output

    def finish(self, input: Port, output: Port, about: str = "") -> bytes:
        """The graph as the contents of an .onnx file."""
        graph = _message(
            "graph",
            node=self._nodes,
            name="seqdemo",
            initializer=self._constants,
            input=_port(input),
            output=_port(output),
        )
        versions = [_message("opset", domain=it, version=n) for it, n in self._versions.items()]
        return _message("model", ir_version=8, doc_string=about, graph=graph, opset_import=versions)

    def constant(self, value: Any) -> str:
        array = np.asarray(value, np.int64 if isinstance(value, list) else None)
        name = self._new_name()
        tensor = _message(
            "tensor",
            dims=list(array.shape),
            data_type=TYPES[array.dtype.name],
            name=name,
            raw_data=array.tobytes(),
        )
        self._constants.append(tensor)
        return name

    def _new_name(self) -> str:
        return f"value_{next(self._numbers)}"


def _port(port: Port) -> bytes:
    shape = _message("shape", dim=[_message("dimension", dim_param=axis) for axis in port.axes])
    tensor = _message("tensor_type", elem_type=TYPES[port.dtype], shape=shape)
    return _message("value", name=port.name, type=_message("type", tensor_type=tensor))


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
