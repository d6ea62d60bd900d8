"""Training steps on TensorFlow: tf.data feeds them, and tf.distribute spreads them over devices."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import tensorflow as tf

from seqdemo.training.devices import Devices, Measure, Measures, Update
from seqdemo.training.recipe import Batch
from seqdemo.training.runtime import Tensor, keras

BATCHES_AHEAD = 4  # drawn in other threads while a step runs
STEPS_WORTH_COMPILING = 200  # XLA takes seconds, which a shorter run would not win back


class TensorFlowDevices(Devices):
    def __init__(self) -> None:
        several_machines = bool(os.environ.get("TF_CONFIG"))
        if several_machines:  # TensorFlow wants to know this before any device is used
            self.strategy = tf.distribute.MultiWorkerMirroredStrategy()
        here = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
        if not several_machines:
            several = len(here) > 1
            self.strategy = (
                tf.distribute.MirroredStrategy(here) if several else tf.distribute.get_strategy()
            )
        self.is_chief = not several_machines or self.strategy.extended.should_checkpoint
        self.count = self.strategy.num_replicas_in_sync
        self.hardware = f"Keras on TensorFlow, {self.count} {here[0].device_type} device(s)"

    def differentiate(self, measure: Callable[[], Measures], network: keras.Model) -> Any:
        with tf.GradientTape() as tape:  # records the forward pass, to run it backwards
            loss, accuracy = measure()
            share = loss / self.count  # the optimizer sums the devices' gradients
        gradients = tape.gradient(share, network.trainable_variables)
        return (loss, accuracy), [tf.convert_to_tensor(gradient) for gradient in gradients]

    def compile(self, measure: Measure, network: keras.Model, example: Batch) -> Any:
        return as_graph(measure, example)

    @contextmanager
    def exact_products(self) -> Iterator[None]:
        config = tf.config.experimental
        rounds = config.tensor_float_32_execution_enabled()
        config.enable_tensor_float_32_execution(False)
        try:
            yield
        finally:
            config.enable_tensor_float_32_execution(rounds)

    def mirrored(self) -> AbstractContextManager[None]:
        return self.strategy.scope()

    def speed_up(self, update: Update, steps: int) -> Update:
        """XLA slows LSTMs down on a CPU, but it fuses Adam's many passes over large tables."""
        # With several devices, the update has to talk to the others.
        if self.count > 1 or steps < STEPS_WORTH_COMPILING:
            return update
        return tf.function(update, jit_compile=True, autograph=False)

    def connect(
        self,
        draw_batch: Callable[[int], Batch],
        learn_from: Measure,
        variables: list[keras.Variable],
        example: Batch,
        steps_done: int,
    ) -> Callable[[], Measures]:
        specs = _specs_of(example)

        @tf.autograph.experimental.do_not_convert
        def load(number: Tensor) -> tuple[Tensor, ...]:
            arrays = tf.numpy_function(draw_batch, [number], [spec.dtype for spec in specs])
            return tuple(map(tf.ensure_shape, arrays, [spec.shape for spec in specs]))

        def dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
            self.machine = context.input_pipeline_id
            devices_here = self.count // context.num_input_pipelines
            numbers = tf.data.Dataset.counter(steps_done * devices_here)
            return numbers.map(load, BATCHES_AHEAD).prefetch(BATCHES_AHEAD)

        @tf.function(autograph=False)
        def step(batches: Any) -> Measures:
            loss, accuracy = self.strategy.run(learn_from, (next(batches),))
            return self._mean(loss), self._mean(accuracy)

        batches = iter(self.strategy.distribute_datasets_from_function(dataset))
        return lambda: step(batches)

    def agree(self, value: float) -> float:
        if self.count == 1:
            return value
        values = self.strategy.experimental_distribute_values_from_function(
            lambda _: tf.constant(value, tf.float64)
        )
        return float(self._mean(values))

    def _mean(self, per_device: Any) -> Tensor:
        return self.strategy.reduce("MEAN", per_device, axis=None)


def as_graph(measure: Measure, example: Batch) -> Any:
    """Traced once, for all batches like this one. `model.predict` would cost more at each call."""
    specs = _specs_of(example)
    return tf.function(lambda *batch: measure(batch), input_signature=specs, autograph=False)


def _specs_of(batch: Batch) -> list[Any]:
    """Of batches like this one, with any number of rows."""
    return [tf.TensorSpec((None, *array.shape[1:]), array.dtype) for array in batch]
