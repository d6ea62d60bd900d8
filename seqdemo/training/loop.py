"""How every network here learns: draw a batch, measure the loss, step against its gradient.

This is our own loop because Keras 3's `fit` is reported to fail under MultiWorkerMirroredStrategy
(keras-team/keras #20585).
"""

from seqdemo.training.devices import Devices, Measures
from seqdemo.training.monitor import Monitor
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Batch, Recipe
from seqdemo.training.runtime import Tensor, keras


def learn(
    recipe: Recipe, optimizer: keras.Optimizer, plan: Plan, devices: Devices, monitor: Monitor
) -> None:
    network, weights = recipe.network, recipe.network.trainable_variables
    update_weights = devices.speed_up(lambda each: optimizer.apply(each, weights), plan.steps)

    def draw_batch(number: int) -> Batch:
        rng = plan.rng_for(number, devices.machine)
        return recipe.batch(rng, plan.batch_size // devices.count)

    def learn_from(batch: tuple[Tensor, ...]) -> Measures:
        measures, gradients = devices.differentiate(lambda: recipe.measure(batch, True), network)
        update_weights(gradients)
        return measures  # the loss and the accuracy

    # take_step() is learn_from(draw_batch(next number)), compiled, and on every device at once.
    variables, example = network.variables + optimizer.variables, recipe.validation[0]
    take_step = devices.connect(draw_batch, learn_from, variables, example, monitor.state.step)

    while not monitor.finished:
        optimizer.learning_rate = plan.rate_at(monitor.progress_after_step())
        loss, accuracy = take_step()
        monitor.record(loss, accuracy)  # now and then, it validates and writes a checkpoint
