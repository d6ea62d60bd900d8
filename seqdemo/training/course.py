"""A course is what a network is taught, and how it is examined. It needs no Keras.

A Recipe (recipe.py) adds a Keras network to it. A NumpyCourse can also be trained as it is, by
numpy_loop.py, which is how the static site trains.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

import numpy as np

from seqdemo.fast.arrays import laid_out
from seqdemo.store.folder import ModelFolder, Settings
from seqdemo.store.history import Figure, History

Batch = tuple[np.ndarray, ...]
Weights = dict[str, list[np.ndarray]]  # by layer name
Backward = Callable[[np.ndarray], Weights]  # from the gradient by the logits to that by the weights


class Course(ABC):
    task: str
    settings: Settings
    history: History  # what the card says before the run adds its own facts
    validation: list[Batch]
    vocabulary: object = None  # anything that JSON can hold
    table: np.ndarray | None = None  # whole numbers, too many for JSON
    _weights: Weights

    @abstractmethod
    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        """Draw examples. All chance comes from `rng`, so a resumed run sees the same batches."""

    def begin(self, rng: np.random.Generator) -> None:  # noqa: B027
        """Set the weights to start from. Keras chooses those that this leaves out."""

    def get_weights(self) -> Weights:
        return self._weights

    def set_weights(self, weights: Weights) -> None:
        self._weights = {
            name: laid_out([array.astype(np.float32) for array in arrays])
            for name, arrays in weights.items()
        }

    def sample(self) -> str:
        """Something that the network writes now, to watch it improve."""
        return ""

    def final_figures(self) -> list[Figure]:
        """Measure the finished network."""
        return []


class NumpyCourse(Course):
    """Its batches are inputs and their right answers, and its network has a backward pass."""

    @abstractmethod
    def forward(self, batch: Batch, rng: np.random.Generator | None) -> tuple[np.ndarray, Backward]:
        """The probability of each possible answer, and the way back. `rng` is for dropout."""

    def accuracy(self, is_right: np.ndarray) -> float:
        return float(is_right.mean())


def in_a_row(weights: Weights) -> list[np.ndarray]:
    return [array for arrays in weights.values() for array in arrays]


def by_layer(row: Iterable[np.ndarray], like: Weights) -> Weights:
    """The reverse of `in_a_row`."""
    arrays = iter(row)
    return {name: [next(arrays) for _ in layer] for name, layer in like.items()}


def inherit(history: History, source: ModelFolder | None, *, teacher: bool = False) -> None:
    """A model that learns from another one carries on its licence, credits, commands and time.

    It starts from that model's weights, unless `source` is only its `teacher`.
    """
    if source is None:
        return
    earlier = source.history()
    history.commands += [c for c in earlier.commands if c not in history.commands]
    history.earlier_runs |= earlier.runs
    if not teacher:
        history.parents = [*earlier.parents, source.fingerprint()]
    history.license = history.license or earlier.license
    if earlier.credits not in history.credits:
        history.credits += earlier.credits
