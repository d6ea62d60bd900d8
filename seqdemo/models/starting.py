"""The weights that a layer starts from. Both forms of a network start from the same ones.

They are drawn as Keras would draw them. Each function takes the shapes of the layer's weights.
"""

import math

import numpy as np

from seqdemo.models.layers import CellKind

# A one-hot input picks a single row of its kernel. The usual start is made for many inputs at
# once, and would leave each one very faint.
ONE_HOT_SPREAD = 0.7

LayerShapes = list[tuple[int, ...]]


def dense(rng: np.random.Generator, shapes: LayerShapes) -> list[np.ndarray]:
    """Sized so that neither signals nor gradients grow or fade (Glorot and Bengio, 2010)."""
    kernel, bias = shapes
    *width, inputs, outputs = kernel  # only a convolution's has a width
    limit = np.sqrt(6 / (math.prod(width) * (inputs + outputs)))
    return [rng.uniform(-limit, limit, kernel), np.zeros(bias)]


def recurrent(rng: np.random.Generator, cell: CellKind, shapes: LayerShapes) -> list[np.ndarray]:
    kernel, bias = dense(rng, [shapes[0], shapes[2]])
    if cell == "lstm":
        bias.reshape(4, -1)[1] = 1  # the forget gate starts out keeping more than it forgets
    return [kernel, orthogonal(rng, shapes[1]), bias]


def orthogonal(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Rows of length 1, at right angles: a product with it keeps a state's size."""
    directions, lengths = np.linalg.qr(rng.standard_normal(shape).T)
    return (directions * np.sign(np.diag(lengths))).T


def norm(shapes: LayerShapes) -> list[np.ndarray]:
    """It scales by 1, and if it has a shift, that is 0."""
    return [np.ones(shapes[0]), *map(np.zeros, shapes[1:])]
