"""The Keras form of network.py."""

from collections.abc import Sequence

from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.store.folder import ModelFolder
from seqdemo.training.runtime import keras


def build_network(settings: SpacingSettings, vocabulary_sizes: Sequence[int]) -> keras.Model:
    layers, units = keras.layers, settings.units
    ids = keras.Input((None, 3), dtype="int32")
    embedded = [
        layers.Embedding(vocabulary_sizes[n], width, name=name)(ids[..., n])
        for n, (name, width) in enumerate(settings.widths.items())
    ]
    # The tables hold nearly all the weights, so they are what could learn the corpus by heart.
    x = layers.Dropout(settings.dropout)(layers.Concatenate()(embedded))

    def convolution(filters: int, name: str) -> keras.Layer:
        size = settings.kernel_size
        return layers.Conv1D(filters, size, padding="same", activation="relu", name=name)

    x = convolution(units, "first")(x)
    for n in range(settings.convolutions):
        x = x + convolution(units, f"convolution_{n}")(x)
    x = layers.LayerNormalization(name="norm")(x)
    for n in range(settings.layers):
        if settings.backward:
            lstm = layers.LSTM(units // 2, return_sequences=True)
            x = x + layers.Bidirectional(lstm, name=f"lstm_{n}")(x)
        else:
            x = x + layers.LSTM(units, return_sequences=True, name=f"lstm_{n}")(x)
    x = x + convolution(units, "mix")(x)
    x = convolution(units // 2, "last")(x)
    return keras.Model(ids, layers.Dense(3, name="logits")(x))


def load_network(folder: ModelFolder) -> keras.Model:
    settings, sizes = folder.settings(SpacingSettings), Features.load(folder).sizes
    return folder.load_weights(build_network(settings, sizes))
