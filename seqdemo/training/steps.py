"""Training steps: tf.data feeds them, and tf.distribute spreads them over devices.

This is our own loop because Keras 3's `fit` is reported to fail under MultiWorkerMirroredStrategy
(keras-team/keras #20585).
"""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.training.recipe import Batch, Plan, Recipe
from seqdemo.training.runtime import Tensor, keras, tf


class Steps:
    def __init__(self) -> None:
        self.is_chief = True
        if os.environ.get("TF_CONFIG"):
            self.strategy = tf.distribute.MultiWorkerMirroredStrategy()
            self.is_chief = self.strategy.extended.should_checkpoint
        devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
        if not os.environ.get("TF_CONFIG"):
            several = len(devices) > 1
            self.strategy = (
                tf.distribute.MirroredStrategy(devices) if several else tf.distribute.get_strategy()
            )
        self.replicas = self.strategy.num_replicas_in_sync
        self.hardware = f"Keras on TensorFlow, {self.replicas} {devices[0].device_type} device(s)"

    def start(self, recipe: Recipe, optimizer: keras.Optimizer, plan: Plan, step: int) -> None:
        if plan.batch_size % self.replicas:
            raise TrainingError(f"The batch size must be a multiple of {self.replicas} devices.")
        weights = recipe.network.trainable_variables
        self._optimizer = optimizer
        self._batches = iter(
            self.strategy.distribute_datasets_from_function(
                lambda context: _dataset(recipe, plan, step, context)
            )
        )

        def update(gradients: list[Tensor]) -> None:
            optimizer.apply_gradients(zip(gradients, weights, strict=True))

        if self.replicas == 1:
            # XLA slows LSTMs down on a CPU, but it fuses Adam's many passes over large tables.
            update = tf.function(update, jit_compile=True, autograph=False)

        def on_replica(batch: tuple[Tensor, ...]) -> Tensor:
            with tf.GradientTape() as tape:
                loss, accuracy = recipe.measure(batch, training=True)
                share = loss / self.replicas  # the optimizer sums the replicas' gradients
            gradients = [tf.convert_to_tensor(g) for g in tape.gradient(share, weights)]
            update(gradients)
            return tf.stack([loss, accuracy])

        @tf.function(autograph=False)
        def train_step(batches: Any) -> Tensor:
            return self.strategy.reduce(
                "MEAN", self.strategy.run(on_replica, (next(batches),)), None
            )

        self._train_step = train_step

    def run(self, rates: Sequence[float]) -> np.ndarray:
        """Take a step at each learning rate. Returns a (loss, accuracy) row for each."""
        rows = []
        for rate in rates:
            self._optimizer.learning_rate = rate
            rows.append(self._train_step(self._batches))
        return np.array(rows)

    def agree(self, value: float) -> float:
        """The mean over all machines, so that they all stop and validate at the same step."""
        if self.replicas == 1:
            return value
        values = self.strategy.experimental_distribute_values_from_function(
            lambda _: tf.constant(value, tf.float64)
        )
        return float(self.strategy.reduce("MEAN", values, None))


def _dataset(recipe: Recipe, plan: Plan, step: int, context: Any) -> tf.data.Dataset:
    size = context.get_per_replica_batch_size(plan.batch_size)
    replicas_here = context.num_replicas_in_sync // context.num_input_pipelines
    specs = recipe.batch_specs()

    def draw(index: int) -> Batch:
        rng = np.random.default_rng([plan.seed, context.input_pipeline_id, index])
        return recipe.batch(rng, size)

    def load(index: Tensor) -> tuple[Tensor, ...]:
        arrays = tf.numpy_function(draw, [index], [dtype for dtype, _ in specs])
        return tuple(tf.ensure_shape(a, shape) for a, (_, shape) in zip(arrays, specs, strict=True))

    indices = tf.data.Dataset.range(step * replicas_here, plan.steps * replicas_here)
    return indices.map(tf.autograph.experimental.do_not_convert(load), 4).prefetch(4)
