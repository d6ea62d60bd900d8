"""ONNX Runtime only makes spacing faster: it must not report on users, or stop them."""

import numpy as np
import pytest

from tests.helpers import python

PROGRAM = "import seqdemo; print(seqdemo.Spacer.load().space('나는학교에간다'))"


def spaced_with(stand_in, module, folder):
    (folder / f"{module}.py").write_text(stand_in)
    env = {"PYTHONPATH": str(folder), "PYTHONIOENCODING": "utf-8", "ORT_DISABLE_TELEMETRY": "0"}
    done = python("-c", PROGRAM, env=env)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    ("module", "stand_in"),
    [
        ("onnxruntime", "raise ImportError('DLL load failed')"),
        ("onnxruntime", "raise OSError('cannot enable executable stack')"),
    ],
)
def test_a_broken_install_falls_back_on_numpy(tmp_path, module, stand_in):
    assert spaced_with(stand_in, module, tmp_path) == "나는 학교에 간다\n"


def test_telemetry_is_off_before_the_import(tmp_path):
    stand_in = "import os; print(os.environ['ORT_DISABLE_TELEMETRY']); raise ImportError"
    assert spaced_with(stand_in, "onnxruntime", tmp_path) == "1\n나는 학교에 간다\n"


def test_the_onnx_package_reads_a_graph_as_it_was_written():
    onnx = pytest.importorskip("onnx")
    from seqdemo.fast.onnx_graph import Graph, Port

    graph = Graph()
    attributes = {"axis": -1, "epsilon": 0.25, "direction": "both", "pads": [0, 127, 128, 2**40]}
    arrays = [
        np.arange(300).astype(kind).reshape(3, 100) for kind in ["f4", "u1", "i1", "i4", "i8"]
    ]
    graph.node("Any", "x", *arrays, output="y", **attributes)
    file = graph.finish(Port("x", "int64", ("rows",)), Port("y", "float32", ("rows",)), "About")

    model = onnx.load_from_string(file)
    assert model.SerializeToString() == file
    [node] = model.graph.node
    read = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
    assert read == attributes | {"direction": b"both"}
    for array, tensor in zip(arrays, model.graph.initializer, strict=True):
        np.testing.assert_array_equal(onnx.numpy_helper.to_array(tensor), array, strict=True)
