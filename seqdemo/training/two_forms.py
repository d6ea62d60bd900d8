"""A network exists twice: Keras trains it, and NumPy runs the saved model. They must agree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Forms:
    keras: Callable[..., Any]  # the class or function that is this form
    numpy: Callable[..., Any]
    shapes: dict[str, list[tuple[int, ...]]]  # of the weights that the NumPy form takes
    # Given the Keras network's weights: its outputs on some input, and those of the NumPy form.
    outputs: Callable[[dict[str, list[np.ndarray]]], tuple[Any, np.ndarray]]
