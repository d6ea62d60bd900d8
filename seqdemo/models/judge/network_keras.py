"""The judge in Keras."""

from collections.abc import Sequence

from seqdemo.models.judge.network import (
    CLUES,
    FACTS,
    KINDS,
    REACH,
    JudgeSettings,
    JudgeVocabulary,
)
from seqdemo.models.spacing.features import TABLES, Features
from seqdemo.store.folder import ModelFolder
from seqdemo.training.runtime import keras

DROPOUT = 0.2


def build_network(settings: JudgeSettings, vocabulary_sizes: Sequence[int]) -> keras.Model:
    """The twin of network.py."""
    layers = keras.layers

    def hidden(units: int, name: str) -> keras.Layer:
        return layers.Dense(units, activation="relu", name=name)

    ids = keras.Input((2 * REACH, 3), dtype="int32")
    facts, clues = keras.Input((FACTS,)), keras.Input((CLUES,))
    tables = (
        layers.Embedding(vocabulary_sizes[n], settings.widths[n], name=name)(ids[..., n])
        for n, name in enumerate(TABLES)
    )
    embedded = layers.Concatenate()([layers.Flatten()(rows) for rows in tables])
    x = layers.Concatenate()([layers.Dropout(DROPOUT)(embedded), facts])
    reading = hidden(settings.units, "second")(hidden(settings.units, "first")(x))
    kinds = layers.Dense(KINDS, name="kind_logits")(reading)
    x = hidden(settings.units, "third")(layers.Concatenate()([reading, facts, clues]))
    space = layers.Dense(1, name="space_logits")(hidden(settings.units // 2, "fourth")(x))
    return keras.Model([ids, facts, clues], [kinds, space[:, 0]])


def load_network(folder: ModelFolder) -> keras.Model:
    sizes = Features(folder.vocabulary(JudgeVocabulary).grams).sizes
    return folder.load_weights(build_network(folder.settings(JudgeSettings), sizes))
