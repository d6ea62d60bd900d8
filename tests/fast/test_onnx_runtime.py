"""ONNX Runtime only makes spacing faster: it must not report on users, or stop them."""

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
        ("onnx", "# an install that has lost its other files"),
    ],
)
def test_a_broken_install_falls_back_on_numpy(tmp_path, module, stand_in):
    assert spaced_with(stand_in, module, tmp_path) == "나는 학교에 간다\n"


def test_telemetry_is_off_before_the_import(tmp_path):
    stand_in = "import os; print(os.environ['ORT_DISABLE_TELEMETRY']); raise ImportError"
    assert spaced_with(stand_in, "onnxruntime", tmp_path) == "1\n나는 학교에 간다\n"
