"""The same training steps on JAX (KERAS_BACKEND=jax), for a GPU machine without TensorFlow."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext

import jax
import numpy as np

from seqdemo.runtime import Tensor, keras
from seqdemo.training.recipe import Batch, Plan, Recipe

BATCHES_AHEAD = 8


class JaxSteps:
    is_chief = True
    scope = nullcontext

    def __init__(self) -> None:
        self.hardware = f"Keras on JAX, 1 {jax.devices()[0].device_kind}"

    def start(self, recipe: Recipe, optimizer: keras.Optimizer, plan: Plan, step: int) -> None:
        # JAX functions are pure: every variable goes in as a value and comes out as a new one.
        trained = recipe.network.trainable_variables
        others = recipe.network.non_trainable_variables  # the seeds of dropout
        others += recipe.teacher.variables if recipe.teacher else []
        self._variables = (trained, others, optimizer.variables)
        self._values = tuple([v.value for v in group] for group in self._variables)
        self._batches = _batches(recipe, plan, step)
        rate_index = [v.name for v in optimizer.variables].index("learning_rate")

        def measure(weights: list[Tensor], rest: list[Tensor], batch: Batch) -> Tensor:
            values = list(zip(trained + others, weights + rest, strict=True))
            with keras.StatelessScope(values) as scope:
                loss, accuracy = recipe.measure(batch, training=True)
            return loss, (accuracy, [scope.get_current_value(v) for v in others])

        @jax.jit
        def train_step(values: Tensor, batch: Batch, rate: Tensor) -> Tensor:
            weights, rest, moments = values
            moments[rate_index] = rate
            with_gradients = jax.value_and_grad(measure, has_aux=True)
            (loss, (accuracy, rest)), gradients = with_gradients(weights, rest, batch)
            weights, moments = optimizer.stateless_apply(moments, gradients, weights)
            return (weights, rest, moments), jax.numpy.stack([loss, accuracy])

        self._train_step = train_step

    def run(self, rates: Sequence[float]) -> np.ndarray:
        rows = []
        for rate in rates:
            self._values, row = self._train_step(
                self._values, next(self._batches), np.float32(rate)
            )
            rows.append(row)
        return np.array(rows)

    def agree(self, value: float) -> float:
        return value

    def sync(self) -> None:
        """Copy the latest values back into the network and the optimizer."""
        for variables, values in zip(self._variables, self._values, strict=True):
            for variable, value in zip(variables, values, strict=True):
                variable.assign(value)


def _batches(recipe: Recipe, plan: Plan, first_step: int) -> Iterator[Batch]:
    ahead: deque[Future[Batch]] = deque()
    with ThreadPoolExecutor(BATCHES_AHEAD) as pool:
        for step in range(first_step, plan.steps + BATCHES_AHEAD):
            rng = np.random.default_rng([plan.seed, 0, step])
            ahead.append(pool.submit(recipe.batch, rng, plan.batch_size))
            if len(ahead) > BATCHES_AHEAD:
                yield ahead.popleft().result()
