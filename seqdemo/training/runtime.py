"""Keras, imported quietly and with the settings that our networks need."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from seqdemo.errors import SeqdemoError

__all__ = ["Tensor", "keras", "standard_settings"]

Tensor = Any  # whatever Keras' backend computes with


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
def _chosen_backend() -> Iterator[None]:
    """That of KERAS_BACKEND, which Keras reads on import, and else TensorFlow."""
    chosen = os.environ.get("KERAS_BACKEND")
    os.environ["KERAS_BACKEND"] = chosen or "tensorflow"
    try:
        yield
    except (ImportError, ValueError) as error:  # Keras knows no such backend, or it isn't installed
        if chosen in (None, "", "tensorflow", "jax"):
            raise  # each has an extra, which the command will name
        raise SeqdemoError(f"Keras can't start with KERAS_BACKEND={chosen}: {error}") from None
    finally:
        if not chosen:
            del os.environ["KERAS_BACKEND"]


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # lets two programs share a GPU
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # the same for JAX

with _muted_stderr(), _chosen_backend():
    import keras

    if find_spec("tensorflow"):  # on any backend, Keras would import it later, and aloud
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
