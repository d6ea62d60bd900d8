"""The adders in Keras, a module each with its recipe. They need no corpus: sums can be made up."""

from collections.abc import Callable
from typing import Any

from seqdemo.models.addition.adder import load_solver
from seqdemo.models.addition.attention_keras import AttentionRecipe, KerasAttentionNetwork
from seqdemo.models.addition.columns_keras import ColumnRecipe, KerasColumnNetwork
from seqdemo.models.addition.seq2seq_keras import ClassicRecipe, KerasSeq2Seq, Seq2SeqRecipe
from seqdemo.models.layers_keras import set_weights
from seqdemo.store.folder import ModelFolder
from seqdemo.training.recipe import Recipe
from seqdemo.training.runtime import keras

RECIPES: dict[str, Callable[[Any], Recipe]] = {
    "good": Seq2SeqRecipe,
    "classic": ClassicRecipe,
    "attention": AttentionRecipe,
    "long": ColumnRecipe,
}
KERAS_FORMS: dict[str, Callable[[Any], keras.Model]] = {
    "seq2seq": KerasSeq2Seq,
    "attention": KerasAttentionNetwork,
    "columns": KerasColumnNetwork,
}


def load_network(folder: ModelFolder) -> keras.Model:
    saved = load_solver(folder).network
    network = KERAS_FORMS[saved.settings.kind](saved.settings)
    set_weights(network, saved.weights)
    return network
