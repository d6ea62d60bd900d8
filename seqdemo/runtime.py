"""Keras, imported quietly, and the tracing that makes small calls to it fast."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

__all__ = ["ON_TENSORFLOW", "Spec", "Tensor", "keras", "traced"]

Tensor = Any  # whatever the Keras backend computes with
Spec = tuple[str, tuple[int | None, ...]]  # a dtype and a shape; None stands for any size


@contextmanager
def _muted_stderr() -> Iterator[None]:
    """TensorFlow's C++ side prints notices at start-up that no setting turns off."""
    sys.stderr.flush()
    real_stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(real_stderr, 2)
        os.close(real_stderr)


os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # lets two programs share a GPU

with _muted_stderr():
    import keras

    ON_TENSORFLOW = keras.backend.backend() == "tensorflow"
    if ON_TENSORFLOW:
        import tensorflow as tf

        tf.config.list_physical_devices()  # the first look for a GPU prints notices too


def traced(network: keras.Model, function: Callable[..., Any], *specs: Spec) -> Callable[..., Any]:
    """Turn `function`, which uses `network`, into a graph that takes and returns NumPy arrays.

    `model.predict` sets up a data pipeline on each call, which costs far more than these networks
    do. On TensorFlow, one trace serves every input that fits `specs`.
    """
    if ON_TENSORFLOW:
        signature = [tf.TensorSpec(shape, dtype) for dtype, shape in specs]
        graph = tf.function(function, input_signature=signature, autograph=False)
    else:
        graph = _traced_by_jax(network, function)

    def call(*arrays: np.ndarray) -> Any:
        results = graph(*arrays)
        if isinstance(results, tuple):
            return tuple(np.asarray(result) for result in results)
        return np.asarray(results)

    return call


def _traced_by_jax(network: keras.Model, function: Callable[..., Any]) -> Callable[..., Any]:
    import jax

    # The weights go in as arguments. Otherwise JAX would freeze them while training goes on.
    @jax.jit
    def pure(weights: list[Tensor], *arrays: Tensor) -> Any:
        with keras.StatelessScope(list(zip(network.weights, weights, strict=True))):
            return function(*arrays)

    return lambda *arrays: pure([weight.value for weight in network.weights], *arrays)
