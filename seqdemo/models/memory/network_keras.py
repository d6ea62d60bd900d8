"""The memory network in Keras, and its recipe."""

from typing import Any

import numpy as np

from seqdemo.models.layers import Weights
from seqdemo.models.layers_keras import recurrent_layer, set_weights
from seqdemo.models.memory.course import MemoryCourse
from seqdemo.models.memory.network import ALPHABET, LETTERS, MemoryNetwork, MemorySettings
from seqdemo.models.memory.recaller import Recaller
from seqdemo.store.folder import ModelFolder
from seqdemo.training.recipe import Recipe, cross_entropy, is_right
from seqdemo.training.runtime import Tensor, keras
from seqdemo.training.two_forms import Forms


class KerasMemoryNetwork(keras.Model):
    def __init__(self, settings: MemorySettings) -> None:
        super().__init__()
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


def load_network(folder: ModelFolder) -> keras.Model:
    saved = Recaller.open(folder).network
    network = KerasMemoryNetwork(saved.settings)
    set_weights(network, saved.weights)
    return network


class MemoryRecipe(MemoryCourse, Recipe):
    def __init__(self, settings: MemorySettings, **options: Any) -> None:
        super().__init__(settings, **options)
        self.network = KerasMemoryNetwork(settings)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        questions, letters = batch
        logits = self.network(questions)
        return cross_entropy(letters, logits), keras.ops.mean(is_right(letters, logits))

    def forms(self) -> Forms:
        def outputs(weights: Weights) -> tuple[Tensor, np.ndarray]:
            # Short ones: over many steps, a simple RNN can blow a rounding error up.
            ours, questions = MemoryNetwork(self.settings, weights), self.validation[0][0][:8, :8]
            return self.network(questions), ours.logits(ours.read(questions)[-1])

        return Forms(KerasMemoryNetwork, MemoryNetwork, self.settings.shapes(), outputs)
