"""Keras and TensorFlow, imported quietly and with the settings that our networks need."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

__all__ = ["Tensor", "as_graph", "keras", "specs_of", "standard_settings", "tf"]

Tensor = Any  # TensorFlow ships no types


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


@contextmanager
def _tensorflow_backend() -> Iterator[None]:
    """Keras reads this variable on import. Afterwards it is the user's again."""
    preferred = os.environ.get("KERAS_BACKEND")
    os.environ["KERAS_BACKEND"] = "tensorflow"
    try:
        yield
    finally:
        del os.environ["KERAS_BACKEND"]
        if preferred is not None:
            os.environ["KERAS_BACKEND"] = preferred


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # lets two programs share a GPU

with _muted_stderr(), _tensorflow_backend():
    import keras
    import tensorflow as tf

    tf.config.list_physical_devices()  # the first look for a GPU prints notices too


@contextmanager
def standard_settings() -> Iterator[None]:
    """Our networks need Keras' defaults, whatever the user's keras.json or program has chosen."""
    config = keras.config
    floatx, policy, layout = config.floatx(), config.dtype_policy(), config.image_data_format()
    config.set_floatx("float32")
    config.set_dtype_policy("float32")
    config.set_image_data_format("channels_last")
    try:
        yield
    finally:
        config.set_floatx(floatx)
        config.set_dtype_policy(policy)
        config.set_image_data_format(layout)


def specs_of(batch: tuple[np.ndarray, ...]) -> list[Any]:
    """Of batches like this one, with any number of rows."""
    return [tf.TensorSpec((None, *array.shape[1:]), array.dtype) for array in batch]


def as_graph(function: Callable[..., Any], batch: tuple[np.ndarray, ...]) -> Any:
    """Traced once, for all batches like this one. `model.predict` would cost more at each call."""
    return tf.function(function, input_signature=specs_of(batch), autograph=False)
