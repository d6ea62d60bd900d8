"""A model of the task "kinds", which told the kind of a gap before the judge did.

Nothing runs one any more, but a folder that a user saved must keep opening.
"""

from seqdemo.models.judge.network import JudgeSettings
from seqdemo.models.spacing.features import TABLES, Features
from seqdemo.store.folder import ModelFolder
from seqdemo.training.runtime import keras

CHARACTERS, KINDS = 12, 15


def load_network(folder: ModelFolder) -> keras.Model:
    layers, settings = keras.layers, folder.settings(JudgeSettings)  # which has the same fields
    ids, spaces = keras.Input((CHARACTERS, 3), dtype="int32"), keras.Input((CHARACTERS,))
    tables = enumerate(zip(TABLES, Features.load(folder).sizes, settings.widths, strict=True))
    embedded = [layers.Embedding(*shape, name=name)(ids[..., n]) for n, (name, *shape) in tables]
    x = layers.Flatten()(layers.Concatenate()([*embedded, spaces[..., None]]))
    for name in ("first", "second"):
        x = layers.Dense(settings.units, activation="relu", name=name)(x)
    return folder.load_weights(keras.Model([ids, spaces], layers.Dense(KINDS, name="logits")(x)))
