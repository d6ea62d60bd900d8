"""The Keras form of network.py."""

import numpy as np

from seqdemo.models.layers_keras import KerasNetwork, recurrent_layer
from seqdemo.models.memory.network import ALPHABET, LETTERS, MemorySettings
from seqdemo.store.folder import ModelFolder
from seqdemo.training.runtime import Tensor, keras


class KerasMemoryNetwork(KerasNetwork):
    settings_class = MemorySettings

    def __init__(self, settings: MemorySettings) -> None:
        super().__init__(settings)
        self.recurrent = [
            recurrent_layer(settings.cell, settings.units, f"{settings.cell}_{n}")
            for n in range(settings.layers)
        ]
        self.to_logits = keras.layers.Dense(len(LETTERS), name="logits")
        self(np.zeros((1, 1), np.int32))  # creates the weights

    def call(self, ids: Tensor) -> Tensor:
        x = keras.ops.one_hot(ids, len(ALPHABET))
        for layer in self.recurrent:
            x, last_output, *_ = layer(x)
        return self.to_logits(last_output)

    def portable(self) -> keras.Model:
        return self.functional(ids=None)


def load_network(folder: ModelFolder) -> keras.Model:
    return folder.load_weights(KerasMemoryNetwork(folder.settings(MemorySettings))).portable()
