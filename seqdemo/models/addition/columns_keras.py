"""The Keras form of columns.py."""

import numpy as np

from seqdemo.models.addition.columns import ColumnSettings
from seqdemo.models.layers_keras import KerasNetwork
from seqdemo.training.runtime import Tensor, keras


class KerasColumnNetwork(KerasNetwork):
    settings_class = ColumnSettings

    def __init__(self, settings: ColumnSettings) -> None:
        super().__init__(settings)
        self.hidden = [
            keras.layers.Dense(settings.units, activation="relu", name=f"hidden_{n}")
            for n in range(settings.layers)
        ]
        self.to_digit = keras.layers.Dense(10, name="digit")
        self.to_state = keras.layers.Dense(settings.state_units, name="state")
        # Only a state far from zero survives this noise, so the network learns one that is
        # nearly binary. Snapping it to ±1 then changes nothing, and leaves nothing to drift.
        self.noise = keras.layers.GaussianNoise(1.0)
        self(np.zeros((1, 1, 2), np.int32))  # creates the weights

    def call(self, columns: Tensor, training: bool = False) -> Tensor:
        state = -keras.ops.ones((keras.ops.shape(columns)[0], self.settings.state_units))
        digits = []
        for column in keras.ops.unstack(columns, axis=1):
            pair = keras.ops.reshape(keras.ops.one_hot(column, 10), (-1, 20))
            x = keras.ops.concatenate([pair, state], axis=-1)
            for layer in self.hidden:
                x = layer(x)
            digits.append(self.to_digit(x))
            if training:
                state = keras.ops.tanh(self.noise(self.to_state(x), training=True))
            else:
                state = keras.ops.where(self.to_state(x) > 0, 1.0, -1.0)
        return keras.ops.stack(digits, axis=1)
