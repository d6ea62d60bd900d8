"""Adam (Kingma and Ba, 2015) in NumPy. It takes the steps that Keras' Adam takes in run.py."""

import math

import numpy as np

from seqdemo.training.recipe import Weights, by_layer, in_a_row

GRADIENTS_KEPT, SQUARES_KEPT = 0.9, 0.99  # how much of each running mean stays at each step
LONGEST_GRADIENT = 1.0  # a longer one is cut to this length, so that one bad batch undoes little
EPSILON = 1e-7


class Adam:
    """Each weight steps along its recent gradients, divided by how large those have been."""

    def __init__(self, weights: Weights, weight_decay: float) -> None:
        self.means = list(map(np.zeros_like, in_a_row(weights)))
        self.squares = list(map(np.zeros_like, in_a_row(weights)))
        # Kernels and tables also shrink a little at each step, which favours simple solutions.
        self.decays = [
            weight_decay if array.ndim > 1 and "bias" not in name else 0
            for name in weights
            for array in weights[name]
        ]

    def step(self, weights: Weights, gradients: Weights, rate: float, number: int) -> Weights:
        """The weights after this step. Steps are numbered from 1."""
        # Both means start at 0, so at first they are too small. This makes up for it.
        correction = math.sqrt(1 - SQUARES_KEPT**number) / (1 - GRADIENTS_KEPT**number)
        in_order, stepped = in_a_row({name: gradients[name] for name in weights}), []
        for weight, gradient, mean, square, decay in zip(
            in_a_row(weights), in_order, self.means, self.squares, self.decays, strict=True
        ):
            length = math.sqrt(np.square(gradient, dtype=np.float64).sum())
            clipped = gradient * (LONGEST_GRADIENT / max(length, LONGEST_GRADIENT))
            mean += (1 - GRADIENTS_KEPT) * (clipped - mean)
            square += (1 - SQUARES_KEPT) * (clipped**2 - square)
            direction = correction * mean / (np.sqrt(square) + EPSILON)
            stepped.append(weight - rate * (direction + decay * weight))
        return by_layer(stepped, weights)
