"""A network exists twice: Keras trains it, and NumPy runs the saved model. They must agree."""

import math

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.training.recipe import Recipe

TOLERANCE = 2e-3  # of the outputs' spread


def check_forms(recipe: Recipe) -> None:
    """Find out now, not after hours, whether the saved model will be what was trained."""
    if recipe.shapes and (difference := _other_shapes(recipe) or _other_outputs(recipe)):
        # A network's settings lie in the file of its NumPy form, and so do those that it builds on.
        modules = [it.__module__ for it in type(recipe.settings).__mro__]
        files = [module.replace(".", "/") for module in modules if "seqdemo.models." in module]
        in_keras, in_numpy = (" and ".join(f + end for f in files) for end in ("_keras.py", ".py"))
        raise TrainingError(
            f"The network's two forms disagree: {difference}. Make the same change in its Keras "
            f"form, {in_keras}, and in its NumPy form, {in_numpy}."
        )


def _other_shapes(recipe: Recipe) -> str | None:
    keras_shapes = {name: [w.shape for w in it] for name, it in recipe.get_weights().items()}
    numpy_shapes = recipe.shapes or {}
    for name in keras_shapes | numpy_shapes:
        in_keras, in_numpy = keras_shapes.get(name), numpy_shapes.get(name)
        if in_keras != in_numpy:
            return (
                f"the layer {name!r} has weights of {in_keras or 'no shape'} in Keras, "
                f"and of {in_numpy or 'no shape'} in NumPy"
            )
    return None


def _other_outputs(recipe: Recipe) -> str | None:
    network, rng = recipe.network, np.random.default_rng(0)
    start = network.get_weights()
    network.set_weights([_shaken(weight, rng) for weight in start])
    try:
        in_keras, in_numpy = map(np.asarray, recipe.both_outputs())
    finally:
        network.set_weights(start)
    if in_keras.shape != in_numpy.shape:
        return f"the outputs' shape is {in_keras.shape} in Keras, and {in_numpy.shape} in NumPy"
    gap = np.abs(in_keras - in_numpy).max()
    if gap <= TOLERANCE * in_numpy.std() + 1e-6:
        return None
    return f"with the same weights and input, their outputs differ by up to {gap:.2g}"


def _shaken(weight: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Many weights start at 0 or 1, which would hide a difference in how they are used."""
    spread = weight.std() or math.prod(weight.shape[:-1]) ** -0.5
    return weight + spread / 2 * rng.standard_normal(weight.shape, np.float32)
