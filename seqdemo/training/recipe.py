"""What a task brings to a training with Keras: its course, a network, and a way to measure it."""

from abc import abstractmethod

from seqdemo.training.adam import LONGEST_GRADIENT, SQUARES_KEPT
from seqdemo.training.course import Batch, Course, Weights, inherit
from seqdemo.training.muon import Muon
from seqdemo.training.plan import Plan
from seqdemo.training.runtime import Spec, Tensor, keras
from seqdemo.training.two_forms import Forms, weights_of

__all__ = ["Batch", "Recipe", "cross_entropy", "inherit", "is_right", "optimizer_for"]


class Recipe(Course):
    network: keras.Model

    @abstractmethod
    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        """The mean loss and the accuracy."""

    def forms(self) -> Forms | None:
        """How to compare the network with the NumPy form that will run it, if it has one."""
        return None

    def get_weights(self) -> Weights:
        return weights_of(self.network)

    def set_weights(self, weights: Weights) -> None:
        for name, arrays in weights.items():
            self.network.get_layer(name).set_weights(arrays)

    def batch_specs(self) -> list[Spec]:
        return [(array.dtype.name, (None, *array.shape[1:])) for array in self.validation[0]]


def optimizer_for(plan: Plan) -> keras.Optimizer:
    if plan.plain:
        return keras.optimizers.Adam(plan.learning_rate)
    if plan.muon:
        optimizer = Muon(plan.learning_rate, plan.weight_decay)
    else:
        optimizer = keras.optimizers.Adam(
            plan.learning_rate,
            beta_2=SQUARES_KEPT,
            weight_decay=plan.weight_decay or None,
            clipnorm=LONGEST_GRADIENT,
        )
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta", "scale"])
    return optimizer


def cross_entropy(targets: Tensor, logits: Tensor) -> Tensor:
    losses = keras.ops.sparse_categorical_crossentropy(targets, logits, from_logits=True)
    return keras.ops.mean(losses)


def is_right(targets: Tensor, logits: Tensor) -> Tensor:
    return keras.ops.cast(keras.ops.equal(keras.ops.argmax(logits, axis=-1), targets), "float32")
