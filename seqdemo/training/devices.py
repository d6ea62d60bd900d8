"""Where training steps run. TensorFlow and JAX each have a form of this, and loop.py uses both."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from seqdemo.errors import TrainingError
from seqdemo.training.recipe import Batch
from seqdemo.training.runtime import Tensor, keras

Measures = tuple[Tensor, Tensor]  # a loss and an accuracy
Measure = Callable[[tuple[Tensor, ...]], Measures]  # from a batch
Update = Callable[[list[Tensor]], None]  # from the gradients

BACKENDS = {
    "tensorflow": "seqdemo.training.devices_tensorflow:TensorFlowDevices",
    "jax": "seqdemo.training.devices_jax:JaxDevice",
}


class Devices(ABC):
    """What isn't abstract suits a single device."""

    hardware: str  # for the card
    count = 1
    machine = 0  # this one's number in a cluster; known once `connect` has run
    is_chief = True

    @abstractmethod
    def differentiate(self, measure: Callable[[], Measures], network: keras.Model) -> Any:
        """What `measure` returns, and the gradient of its loss by each trainable weight."""

    @abstractmethod
    def compile(self, measure: Measure, network: keras.Model, example: Batch) -> Any:
        """`measure` as a quick function of the arrays of a batch."""

    @abstractmethod
    def connect(
        self,
        draw_batch: Callable[[int], Batch],
        learn_from: Measure,
        variables: list[keras.Variable],
        example: Batch,
        steps_done: int,
    ) -> Callable[[], Measures]:
        """A function that has each device learn from its next batch, and returns their means."""

    @abstractmethod
    def exact_products(self) -> AbstractContextManager[None]:
        """A GPU usually rounds a product's inputs to about three digits. In here it doesn't."""

    def mirrored(self) -> AbstractContextManager[None]:
        """Variables that are made in here exist on every device."""
        return nullcontext()

    def speed_up(self, update: Update, steps: int) -> Update:
        return update

    def agree(self, value: float) -> float:
        """The mean over all machines, so that they all stop and validate at the same step."""
        return value


def find_devices() -> Devices:
    if (backend := keras.backend.backend()) not in BACKENDS:
        raise TrainingError(
            f"Keras runs on {backend} here, and seqdemo trains on {' or '.join(BACKENDS)}. "
            "Set KERAS_BACKEND to one of those."
        )
    return pkgutil.resolve_name(BACKENDS[backend])()
