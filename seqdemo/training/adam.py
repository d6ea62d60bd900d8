"""Adam (Kingma and Ba, 2015) in NumPy. It takes the steps that Keras' Adam takes in a Recipe."""

import math

import numpy as np

GRADIENTS_KEPT, SQUARES_KEPT = 0.9, 0.99  # how much of each running mean stays at each step
LONGEST_GRADIENT = 1.0  # a longer one is cut to this length, so that one bad batch undoes little
EPSILON = 1e-7


class Adam:
    """Each weight steps along its recent gradients, divided by how large those have been."""

    def __init__(self, weights: list[np.ndarray]) -> None:
        self.means = [np.zeros_like(weight) for weight in weights]
        self.squares = [np.zeros_like(weight) for weight in weights]

    def step(
        self, weights: list[np.ndarray], gradients: list[np.ndarray], rate: float, number: int
    ) -> list[np.ndarray]:
        """The weights after this step. Steps are numbered from 1."""
        # Both means start at 0, so at first they are too small. This makes up for it.
        rate *= math.sqrt(1 - SQUARES_KEPT**number) / (1 - GRADIENTS_KEPT**number)
        stepped = []
        for weight, gradient, mean, square in zip(
            weights, gradients, self.means, self.squares, strict=True
        ):
            length = math.sqrt(np.square(gradient, dtype=np.float64).sum())
            clipped = gradient * (LONGEST_GRADIENT / max(length, LONGEST_GRADIENT))
            mean += (1 - GRADIENTS_KEPT) * (clipped - mean)
            square += (1 - SQUARES_KEPT) * (clipped**2 - square)
            stepped.append(weight - rate * mean / (np.sqrt(square) + EPSILON))
        return stepped
