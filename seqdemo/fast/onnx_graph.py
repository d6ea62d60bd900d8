"""Write down an ONNX graph, node by node, and hand it to ONNX Runtime."""

import itertools
import os
import runpy
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

# Without this, the import itself stores a device id, and later events are sent to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable

# `import onnx` takes as long as all the rest of our start, and only its file format is needed.
_FORMAT = runpy.run_path(str(Path(find_spec("onnx").origin).with_name("onnx_ml_pb2.py")))  # type: ignore[union-attr,arg-type]
Attribute, Tensor = _FORMAT["AttributeProto"], _FORMAT["TensorProto"]
_TYPES = {
    "float32": Tensor.FLOAT,
    "uint8": Tensor.UINT8,
    "int8": Tensor.INT8,
    "int32": Tensor.INT32,
    "int64": Tensor.INT64,
}
_FLOATS = {"tensor_type": {"elem_type": Tensor.FLOAT, "shape": {"dim": [{}] * 3}}}  # of any size
# These forms are ONNX Runtime's own, and no part of the standard.
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = ("DynamicQuantizeLSTM", "MatMulIntegerToFloat", "QLinearConv")
INPUT = "input"


class Graph:
    """Values are named by strings. An array among a node's inputs becomes a constant."""

    def __init__(self) -> None:
        self.proto = _FORMAT["GraphProto"](name="seqdemo", input=[{"name": INPUT, "type": _FLOATS}])
        self._numbers = itertools.count()

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        node = self.proto.node.add(
            op_type=operator,
            domain=_RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else "",
            input=[each if isinstance(each, str) else self._constant(each) for each in inputs],
            output=[self._new_name()],
        )
        for name, value in attributes.items():
            if isinstance(value, str):
                node.attribute.add(name=name, type=Attribute.STRING, s=value.encode())
            elif isinstance(value, list):
                node.attribute.add(name=name, type=Attribute.INTS, ints=value)
            elif isinstance(value, float):
                node.attribute.add(name=name, type=Attribute.FLOAT, f=value)
            else:
                node.attribute.add(name=name, type=Attribute.INT, i=value)
        return node.output[0]

    def finish(self, output: str) -> bytes:
        """The graph as the contents of an .onnx file."""
        self.proto.output.add(name=output, type=_FLOATS)
        versions = [{"domain": "", "version": 18}, {"domain": _RUNTIME_DOMAIN, "version": 1}]
        model = _FORMAT["ModelProto"](ir_version=8, opset_import=versions, graph=self.proto)
        return model.SerializeToString()

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, np.int64 if isinstance(value, list) else None)
        return self.proto.initializer.add(
            name=self._new_name(),
            dims=array.shape,
            data_type=_TYPES[array.dtype.name],
            raw_data=array.tobytes(),
        ).name

    def _new_name(self) -> str:
        return f"value_{next(self._numbers)}"


def open_session(onnx_file: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the Spacer has its own threads, and these break a fork
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    return onnxruntime.InferenceSession(onnx_file, options, providers=["CPUExecutionProvider"])
