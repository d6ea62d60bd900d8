"""The text networks in Keras, and the one recipe that trains them all."""

from seqdemo.store.folder import ModelFolder
from seqdemo.text.writer import Writer
from seqdemo.training.layers import set_weights
from seqdemo.training.runtime import keras
from seqdemo.training.text.network import keras_network
from seqdemo.training.text.recipe import TextRecipe

__all__ = ["TextRecipe", "load_network"]


def load_network(folder: ModelFolder) -> keras.Model:
    saved = Writer.open(folder).network
    network = keras_network(saved.settings, len(saved.embedding))
    set_weights(network, saved.weights)
    return network
