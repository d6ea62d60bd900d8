"""The tagger: for each character, a logit for "a space follows"."""

from collections.abc import Sequence

from pydantic import Field

from seqdemo.runtime import keras
from seqdemo.spacing.lstm import FusedLSTM
from seqdemo.store.folder import Settings


class SpacingSettings(Settings):
    character_embedding: int = Field(default=48, ge=1, le=512)
    pair_embedding: int = Field(default=48, ge=1, le=256)
    triple_embedding: int = Field(default=28, ge=1, le=256)
    units: int = Field(default=128, ge=2, le=1024, multiple_of=2)
    convolutions: int = Field(default=2, ge=0, le=12)
    layers: int = Field(default=1, ge=1, le=4)
    dropout: float = Field(default=0.1, ge=0, le=0.9)


def build_tagger(settings: SpacingSettings, vocabulary_sizes: Sequence[int]) -> keras.Model:
    layers, units = keras.layers, settings.units
    ids = keras.Input((None, 3), dtype="int32")
    typed = keras.Input((None,), dtype="int32")  # 1 where the input had a space: only a hint

    widths = (settings.character_embedding, settings.pair_embedding, settings.triple_embedding)
    names = ("characters", "pairs", "triples")
    embedded = [
        layers.Embedding(vocabulary_sizes[n], widths[n], name=names[n])(ids[..., n])
        for n in range(3)
    ]
    x = layers.Dropout(settings.dropout)(layers.Concatenate()(embedded))
    x = layers.Concatenate()([x, layers.Embedding(2, 4, name="hint")(typed)])

    # Convolutions see the few characters around a gap; the LSTM sees the whole sentence.
    x = layers.Conv1D(units, 3, padding="same", activation="relu", name="first")(x)
    for n in range(settings.convolutions):
        near = layers.Conv1D(units, 3, padding="same", activation="relu", name=f"convolution_{n}")
        x = x + layers.Dropout(settings.dropout)(near(x))
    x = layers.LayerNormalization(name="norm")(x)
    for n in range(settings.layers):
        far = layers.Bidirectional(FusedLSTM(units // 2, return_sequences=True), name=f"lstm_{n}")
        x = x + far(layers.Dropout(settings.dropout)(x))
    x = layers.Conv1D(units // 2, 3, padding="same", activation="relu", name="last")(x)
    return keras.Model([ids, typed], layers.Dense(1, name="logit")(x)[..., 0])
