"""A recipe says how one network is trained: its batches, its loss and its final exam.

`seqdemo train TASK --recipe NAME` chooses one. loop.py trains it with Keras, and numpy_loop.py
without, if its network has a backward pass. A browser has no Keras, so only the methods that need
it import it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

import numpy as np

from seqdemo.fast.arrays import laid_out
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure, History

Batch = tuple[np.ndarray, ...]  # the network's inputs, and then the right answers
Weights = dict[str, list[np.ndarray]]  # by layer name
Backward = Callable[[np.ndarray], Weights]  # from the gradient by the logits to that by the weights


class Recipe(ABC):
    task: ClassVar[str]
    about: ClassVar[str]  # for --help
    plan: ClassVar[dict[str, Any]]  # its defaults for the fields of a Plan
    settings: Any  # the network's shape. The class holds the defaults
    has_backward_pass = False
    whole_answers = False  # whether an answer counts as right only when all of its digits are
    # A tagger's logits each answer yes or no. Its batch is ids, tags, and which logits count.
    is_tagger = False

    history: History  # what the card says before the run adds its own facts
    validation: list[Batch]
    vocabulary: object = None  # anything that JSON can hold
    table: np.ndarray | None = None  # whole numbers, too many for JSON
    shapes: dict[str, list[tuple[int, ...]]] | None = None  # of the NumPy form's weights, if any
    network: Any = None  # the Keras form, in a run with Keras

    @abstractmethod
    def keras_form(self) -> Any:
        """A new keras.Model, from the inputs of a batch to logits."""

    @abstractmethod
    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        """Draw examples. All chance comes from `rng`, so a resumed run sees the same batches."""

    def measure(self, batch: tuple[Any, ...], training: bool) -> tuple[Any, Any]:
        """The mean loss and the accuracy of the Keras form."""
        from seqdemo.training.runtime import keras

        ops, (*inputs, answers) = keras.ops, batch
        logits = self.network(*inputs, training=training)
        losses = ops.sparse_categorical_crossentropy(answers, logits, from_logits=True)
        is_right = ops.cast(ops.equal(ops.argmax(logits, axis=-1), answers), "float32")
        return ops.mean(losses), ops.mean(ops.min(is_right, 1) if self.whole_answers else is_right)

    def forward(self, batch: Batch, rng: Any) -> tuple[np.ndarray, Backward]:
        """The NumPy form's probabilities, and its way back. With an `rng`, it drops units out."""
        raise NotImplementedError

    def both_outputs(self) -> tuple[Any, np.ndarray]:
        """What the Keras form and the NumPy form give for some input. They must agree."""
        raise NotImplementedError

    def begin(self, rng: np.random.Generator) -> None:  # noqa: B027
        """Set the weights to start from. Keras chooses those that this leaves out."""

    def sample(self) -> str:
        """Something that the network writes now, to watch it improve."""
        return ""

    def findings(self) -> dict[str, Any]:
        """What a validation notes besides the loss and the accuracy, as fields of a Point."""
        return {"sample": self.sample()}

    def final_figures(self) -> list[Figure]:
        """Measure the finished network."""
        return []

    def parts(self) -> dict[str, Any]:
        """What a saved model holds, besides its history."""
        names = "task", "settings", "vocabulary", "table"
        return {name: getattr(self, name) for name in names} | {"weights": self.get_weights()}

    def get_weights(self) -> Weights:
        if self.network is None:
            return self._weights
        return {layer.name: layer.get_weights() for layer in self.network.layers if layer.weights}

    def set_weights(self, weights: Weights) -> None:
        if self.network is None:
            self._weights: Weights = {
                name: laid_out([array.astype(np.float32) for array in arrays])
                for name, arrays in weights.items()
            }
        else:
            for name, arrays in weights.items():
                self.network.get_layer(name).set_weights(arrays)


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
