"""Muon (Jordan et al., 2024), for a network of tables and convolutions.

Muon gives every direction of a weight matrix an equally large step, where a few dominate Adam's.
Tables, biases and the output layer are no such matrices, and stay with Adam.
"""

import math

from seqdemo.training.runtime import Tensor, keras

ADAM_RATE_RATIO = 2.5  # a table's row is seldom in a batch, so it takes larger steps


class Muon(keras.optimizers.Muon):
    """Keras' Muon leaves convolutions to Adam too. This one flattens their kernels to matrices."""

    def __init__(self, learning_rate: float, weight_decay: float) -> None:
        super().__init__(
            learning_rate,
            adam_lr_ratio=ADAM_RATE_RATIO,
            adam_beta_2=0.99,
            weight_decay=weight_decay,
            adam_weight_decay=weight_decay * ADAM_RATE_RATIO,
        )

    # A private method, as no option serves: Keras gives all that isn't a matrix to Adam.
    def _should_use_adamw(self, variable: keras.Variable) -> bool:
        return "kernel" not in variable.name or "logits" in variable.path

    def zeropower_via_newtonschulz5(self, x: Tensor, steps: int) -> Tensor:
        matrix = keras.ops.reshape(x, (-1, x.shape[-1]))
        return keras.ops.reshape(super().zeropower_via_newtonschulz5(matrix, steps), x.shape)

    def lr_adjust(self, x: Tensor) -> Tensor:
        """Scale the step to the size of one of Adam's, so that the same rates suit both."""
        return x * self.rms_rate * math.sqrt(max(math.prod(x.shape[:-1]), x.shape[-1]))
