"""The Keras form of network.py: the two ends that every text network has."""

import pkgutil
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from seqdemo.models.layers_keras import KerasNetwork
from seqdemo.models.text.architectures import ARCHITECTURES
from seqdemo.models.text.network import TextSettings
from seqdemo.models.text.writer import Writer
from seqdemo.store.folder import ModelFolder
from seqdemo.training.runtime import Tensor, keras


class KerasTextNetwork(KerasNetwork, ABC):
    """From ids of [batch, time] to logits of [batch, time, token]."""

    def __init__(self, settings: Any, vocabulary_size: int) -> None:
        super().__init__(settings)
        size = settings.embedding_size
        self.embedding = keras.layers.ReversibleEmbedding(vocabulary_size, size, name="embedding")
        self.make_layers()
        self.norm = keras.layers.LayerNormalization(name="norm")
        self.project = keras.layers.Dense(size, name="project")
        self.dropout = self.make_dropout()
        self(np.zeros((1, 2), np.int32))  # creates the weights

    @abstractmethod
    def make_layers(self) -> None:
        """Create the layers between the two ends, named as in the settings' `layer_shapes`."""

    def make_dropout(self) -> keras.Layer:
        return keras.layers.Dropout(self.settings.dropout)

    @abstractmethod
    def read(self, x: Tensor, training: bool) -> Tensor:
        """The outputs for the embedded tokens `x`. None may depend on a later token."""

    def call(self, ids: Tensor, training: bool = False) -> Tensor:
        x = self.read(self.embedding(ids) * self.settings.embedding_size**0.5, training)
        x = self.dropout(self.norm(x))
        return self.embedding(self.project(x), reverse=True)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"vocabulary_size": self.embedding.input_dim}

    @classmethod
    def read_settings(cls, saved: dict[str, Any]) -> TextSettings:
        return ARCHITECTURES[saved["architecture"]].settings(**saved)


def keras_network(settings: TextSettings, vocabulary_size: int) -> KerasTextNetwork:
    form = pkgutil.resolve_name(ARCHITECTURES[settings.architecture].keras_form)
    return form(settings, vocabulary_size)


def load_network(folder: ModelFolder) -> keras.Model:
    saved = Writer.open(folder).network
    return folder.load_weights(keras_network(saved.settings, len(saved.embedding))).portable()
