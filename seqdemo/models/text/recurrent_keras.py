"""The Keras form of recurrent.py."""

from seqdemo.models.layers_keras import recurrent_layer
from seqdemo.models.text.network_keras import KerasTextNetwork
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.training.runtime import Tensor, keras


class KerasRecurrentNetwork(KerasTextNetwork):
    settings: RecurrentSettings

    def make_layers(self) -> None:
        cell, units = self.settings.cell, self.settings.units
        self.recurrent = [
            recurrent_layer(cell, units, name) for name in self.settings.layer_shapes()
        ]

    def make_dropout(self) -> keras.Layer:
        """Drops the same units at every step, so that the noise doesn't wipe out memory."""
        return keras.layers.SpatialDropout1D(self.settings.dropout)

    def read(self, x: Tensor, training: bool) -> Tensor:
        for n, layer in enumerate(self.recurrent):
            # Keras hands `training` on. Passed here, it would be fixed in the functional form.
            outputs, *_ = layer(self.dropout(x))
            x = x + outputs if n else outputs
        return x

    def portable(self) -> keras.Model:
        return self.functional(ids=None)
