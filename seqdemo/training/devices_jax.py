"""Training steps on JAX, with one device.

JAX compiles pure functions only. So each variable goes in as a value, and comes out as a new one.
"""

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any

import jax

from seqdemo.errors import TrainingError
from seqdemo.training.devices import Devices, Measure, Measures
from seqdemo.training.recipe import Batch
from seqdemo.training.runtime import Tensor, keras

BATCHES_AHEAD = 8  # drawn in other threads while a step runs


class JaxDevice(Devices):
    def __init__(self) -> None:
        if os.environ.get("TF_CONFIG"):  # or each machine would train a model of its own
            raise TrainingError("Several machines (TF_CONFIG) need KERAS_BACKEND=tensorflow.")
        self.hardware = f"Keras on JAX, 1 {jax.devices()[0].device_kind}"

    def differentiate(self, measure: Callable[[], Measures], network: keras.Model) -> Any:
        weights, seeds = network.trainable_variables, network.non_trainable_variables
        run = _as_pure(measure, weights + seeds)

        def loss_of(values: list[Tensor]) -> Any:
            measures, after = run(values + _values(seeds))
            return measures[0], (measures, after[len(weights) :])

        gradients, (measures, new_seeds) = jax.grad(loss_of, has_aux=True)(_values(weights))
        _assign(seeds, new_seeds)  # or dropout would drop the same units at every step
        return measures, gradients

    def compile(self, measure: Measure, network: keras.Model, example: Batch) -> Any:
        run = _as_pure(measure, network.variables)
        compiled = jax.jit(lambda values, batch: run(values, batch)[0])
        return lambda *batch: compiled(_values(network.variables), batch)

    def connect(
        self,
        draw_batch: Callable[[int], Batch],
        learn_from: Measure,
        variables: list[keras.Variable],
        example: Batch,
        steps_done: int,
    ) -> Callable[[], Measures]:
        # The new values may take the old ones' memory.
        step = jax.jit(_as_pure(learn_from, variables), donate_argnums=0)
        batches = _drawn_ahead(draw_batch, steps_done)

        def take_step() -> Measures:
            measures, after = step(_values(variables), next(batches))
            _assign(variables, after)
            return measures

        return take_step

    def exact_products(self) -> AbstractContextManager[None]:
        return jax.default_matmul_precision("highest")


def _as_pure(function: Callable[..., Any], variables: list[keras.Variable]) -> Callable[..., Any]:
    """It takes the variables' values first, and returns their new ones beside its result."""

    def pure(values: list[Tensor], *arguments: Any) -> Any:
        with keras.StatelessScope(list(zip(variables, values, strict=True))):
            return function(*arguments), _values(variables)

    return pure


def _values(variables: list[keras.Variable]) -> list[Tensor]:
    return [variable.value for variable in variables]


def _assign(variables: list[keras.Variable], values: list[Tensor]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.assign(value)


def _drawn_ahead(draw_batch: Callable[[int], Batch], first: int) -> Iterator[Batch]:
    with ThreadPoolExecutor(BATCHES_AHEAD) as pool:
        drawings = (pool.submit(draw_batch, number) for number in itertools.count(first))
        ahead = deque(itertools.islice(drawings, BATCHES_AHEAD))
        for drawing in drawings:
            ahead.append(drawing)
            yield ahead.popleft().result()
