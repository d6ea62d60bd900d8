"""How every network here learns: draw a batch, measure the loss, step against its gradient.

This is our own loop because Keras 3's `fit` is reported to fail under MultiWorkerMirroredStrategy
(keras-team/keras #20585).
"""

from seqdemo.training.devices import Devices
from seqdemo.training.monitor import Monitor
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Batch, Recipe
from seqdemo.training.runtime import Tensor, keras, tf


def learn(
    recipe: Recipe, optimizer: keras.Optimizer, plan: Plan, devices: Devices, monitor: Monitor
) -> None:
    weights = recipe.network.trainable_variables
    update_weights = devices.speed_up(lambda each: optimizer.apply(each, weights), plan.steps)

    def draw_batch(number: int) -> Batch:
        rng = plan.rng_for(number, devices.machine)
        return recipe.batch(rng, plan.batch_size // devices.count)

    def learn_from(batch: tuple[Tensor, ...]) -> tuple[Tensor, Tensor]:
        with tf.GradientTape() as tape:  # records the forward pass, to run it backwards
            loss, accuracy = recipe.measure(batch, training=True)
            share = loss / devices.count  # the optimizer sums the devices' gradients
        gradients = tape.gradient(share, weights)
        update_weights([tf.convert_to_tensor(gradient) for gradient in gradients])
        return loss, accuracy

    # take_step() is learn_from(draw_batch(next number)), on every device at once.
    take_step = devices.connect(draw_batch, learn_from, recipe.validation[0], monitor.state.step)

    while not monitor.finished:
        optimizer.learning_rate = plan.rate_at(monitor.progress_after_step())
        loss, accuracy = take_step()
        monitor.record(loss, accuracy)  # now and then, it validates and writes a checkpoint
