"""A network exists twice: Keras trains it, and NumPy runs the saved model. They must agree."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.training.runtime import keras, tf

TOLERANCE = 2e-3  # of the outputs' spread


@dataclass(frozen=True)
class Forms:
    keras: Callable[..., Any]  # the class or function that is this form
    numpy: Callable[..., Any]
    shapes: dict[str, list[tuple[int, ...]]]  # of the weights that the NumPy form takes
    # Given the Keras network's weights: its outputs on some input, and those of the NumPy form.
    outputs: Callable[[dict[str, list[np.ndarray]]], tuple[Any, np.ndarray]]


def weights_of(network: keras.Model) -> dict[str, list[np.ndarray]]:
    return {layer.name: layer.get_weights() for layer in network.layers if layer.weights}


def check_forms(network: keras.Model, forms: Forms) -> None:
    """Find out now, not after hours, whether the saved model will be what was trained."""
    if difference := _other_shapes(network, forms) or _other_outputs(network, forms):
        raise TrainingError(
            f"The network's two forms disagree: {difference}. Make the same change in its Keras "
            f"form, {_files_of(forms.keras)}, and in its NumPy form, {_files_of(forms.numpy)}."
        )


def _other_shapes(network: keras.Model, forms: Forms) -> str | None:
    shapes = {name: [it.shape for it in arrays] for name, arrays in weights_of(network).items()}
    for name in shapes | forms.shapes:
        in_keras, in_numpy = shapes.get(name), forms.shapes.get(name)
        if in_keras != in_numpy:
            return (
                f"the layer {name!r} has weights of {in_keras or 'no shape'} in Keras, "
                f"and of {in_numpy or 'no shape'} in NumPy"
            )
    return None


def _other_outputs(network: keras.Model, forms: Forms) -> str | None:
    with _shaken(network), _full_precision():
        in_keras, in_numpy = map(np.asarray, forms.outputs(weights_of(network)))
    if in_keras.shape != in_numpy.shape:
        return f"the outputs' shape is {in_keras.shape} in Keras, and {in_numpy.shape} in NumPy"
    gap = np.abs(in_keras - in_numpy).max()
    if gap <= TOLERANCE * in_numpy.std() + 1e-6:
        return None
    return f"with the same weights and input, their outputs differ by up to {gap:.2g}"


@contextmanager
def _shaken(network: keras.Model) -> Iterator[None]:
    """Many weights start at 0 or 1, which would hide a difference in how they are used."""
    start, rng = network.get_weights(), np.random.default_rng(0)

    def shake(weight: np.ndarray) -> np.ndarray:
        spread = weight.std() or math.prod(weight.shape[:-1]) ** -0.5
        return weight + spread / 2 * rng.standard_normal(weight.shape, np.float32)

    network.set_weights(list(map(shake, start)))
    try:
        yield
    finally:
        network.set_weights(start)


@contextmanager
def _full_precision() -> Iterator[None]:
    """A GPU usually rounds a product's inputs to about three digits."""
    config = tf.config.experimental
    rounds = config.tensor_float_32_execution_enabled()
    config.enable_tensor_float_32_execution(False)
    try:
        yield
    finally:
        config.enable_tensor_float_32_execution(rounds)


def _files_of(form: Callable[..., Any]) -> str:
    """With those of our classes that it builds on."""
    bases = getattr(form, "__mro__", ())[1:]
    modules = [form.__module__, *(it.__module__ for it in bases if "seqdemo." in it.__module__)]
    own, *shared = (module.replace(".", "/") + ".py" for module in modules)
    return f"{own} (built on {', '.join(shared)})" if shared else own
