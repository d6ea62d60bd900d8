"""The tagger: for each character, three logits for "a space follows".

The first is the answer. The other two are the answer if the gap before is known to be empty, and if
it is known to hold a space. The network never sees typed spaces: hints.py weighs those.
"""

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
    dropout: float = Field(default=0.12, ge=0, le=0.9)


def build_tagger(settings: SpacingSettings, vocabulary_sizes: Sequence[int]) -> keras.Model:
    layers, units = keras.layers, settings.units
    ids = keras.Input((None, 3), dtype="int32")

    widths = (settings.character_embedding, settings.pair_embedding, settings.triple_embedding)
    names = ("characters", "pairs", "triples")
    embedded = [
        layers.Embedding(vocabulary_sizes[n], widths[n], name=names[n])(ids[..., n])
        for n in range(3)
    ]
    # The tables hold nearly all the weights, so they are what could learn the corpus by heart.
    x = layers.Dropout(settings.dropout)(layers.Concatenate()(embedded))

    def convolution(width: int, name: str) -> keras.Layer:
        return layers.Conv1D(width, 3, padding="same", activation="relu", name=name)

    # Convolutions see the few characters around a gap; the LSTM sees the whole sentence.
    x = convolution(units, "first")(x)
    for n in range(settings.convolutions):
        x = x + convolution(units, f"convolution_{n}")(x)
    x = layers.LayerNormalization(name="norm")(x)
    for n in range(settings.layers):
        far = layers.Bidirectional(FusedLSTM(units // 2, return_sequences=True), name=f"lstm_{n}")
        x = x + far(x)
    x = x + convolution(units, "mix")(x)
    x = convolution(units // 2, "last")(x)
    return keras.Model(ids, layers.Dense(3, name="logits")(x))
