import os
from importlib.util import find_spec

import pytest

from tests.helpers import assert_refused, python, run

needs_jax = pytest.mark.skipif(not (find_spec("jax") or os.getenv("CI")), reason="needs JAX")


@needs_jax
def test_every_recipe_trains_on_jax(tmp_path):
    options = ["-p", "no:cacheprovider", "--basetemp", tmp_path / "inner"]
    # XLA's optimisations take longer than these few steps.
    env = {"KERAS_BACKEND": "jax", "JAX_PLATFORMS": "cpu", "JAX_DISABLE_MOST_OPTIMIZATIONS": "1"}
    done = run("pytest", "tests/training/on_jax.py", *options, env=env)
    assert done.returncode == 0, done.stdout


@needs_jax  # Keras builds its NumPy backend on it
def test_on_another_backend_a_model_loads_and_training_is_refused(tmp_path):
    program = (
        "from seqdemo.training import load_keras; from seqdemo.cli import main;"
        "assert load_keras('addition-long').count_params(); main()"
    )
    command = ["train", "addition", "--out", tmp_path / "model"]
    done = python("-c", program, *command, env={"KERAS_BACKEND": "numpy"})
    assert_refused(done, "Keras runs on numpy here, and seqdemo trains on tensorflow or jax")
    assert list(tmp_path.iterdir()) == []


def test_a_backend_that_keras_lacks_is_named(tmp_path):
    done = run("train.addition", "--out", tmp_path / "model", env={"KERAS_BACKEND": "abacus"})
    assert_refused(done, "KERAS_BACKEND=abacus")
