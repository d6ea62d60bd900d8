"""A multi-layer LSTM language model: from the tokens so far, a score for each next token."""

import numpy as np
from pydantic import Field

from seqdemo.runtime import Tensor, keras
from seqdemo.store.folder import Settings
from seqdemo.text.vocabulary import Unit


class TextSettings(Settings):
    unit: Unit = "char"
    embedding: int = Field(default=64, ge=1, le=1024)
    units: int = Field(default=256, ge=1, le=2048)
    layers: int = Field(default=2, ge=1, le=4)
    dropout: float = Field(default=0.1, ge=0, le=0.9)


class LanguageModel(keras.Model):
    def __init__(self, settings: TextSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.settings = settings
        # One table both reads tokens and scores them ("tied" embeddings), which halves its cost.
        self.embedding = keras.layers.ReversibleEmbedding(
            vocabulary_size,
            settings.embedding,
            embeddings_initializer=keras.initializers.RandomNormal(0, settings.embedding**-0.5),
            name="embedding",
        )
        self.lstms = [
            keras.layers.LSTM(
                settings.units, return_sequences=True, return_state=True, name=f"lstm_{n}"
            )
            for n in range(settings.layers)
        ]
        self.norm = keras.layers.LayerNormalization(name="norm")
        self.project = keras.layers.Dense(settings.embedding, name="project")
        # Drops the same units at every step, so that the noise doesn't wipe out memory.
        self.dropout = keras.layers.SpatialDropout1D(settings.dropout)
        self(np.zeros((1, 1), np.int32))  # creates the weights

    def call(self, ids: Tensor, training: bool = False) -> Tensor:
        outputs, _ = self.read(ids, None, training)
        return self.logits(outputs, training)

    def read(
        self, ids: Tensor, state: Tensor | None, training: bool = False
    ) -> tuple[list[Tensor], Tensor]:
        """Each layer's outputs, and the state [layer, h or c, batch, unit] to go on from."""
        x = self.embedding(ids) * self.settings.embedding**0.5
        outputs, new_state = [], []
        for n, lstm in enumerate(self.lstms):
            start = None if state is None else [state[n, 0], state[n, 1]]
            if start is not None and ids.shape[1] == 1:  # one token needs no loop around the cell
                output, (h, c) = lstm.cell(x[:, 0], start)
                output = output[:, None]
            else:
                output, h, c = lstm(self.dropout(x, training=training), initial_state=start)
            outputs.append(output)
            new_state.append(keras.ops.stack([h, c]))
            x = sum(outputs)  # a residual: each layer sees the sum of all below it
        return outputs, keras.ops.stack(new_state)

    def logits(self, outputs: list[Tensor], training: bool = False) -> Tensor:
        x = self.dropout(self.norm(sum(outputs)), training=training)
        return self.embedding(self.project(x), reverse=True)
