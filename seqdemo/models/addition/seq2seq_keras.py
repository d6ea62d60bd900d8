"""The Keras form of seq2seq.py."""

import numpy as np

from seqdemo.models.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, PAD, Seq2SeqSettings
from seqdemo.models.layers_keras import KerasNetwork, recurrent_layer
from seqdemo.training.runtime import Tensor, keras


class KerasSeq2Seq(KerasNetwork):
    settings_class = Seq2SeqSettings

    def __init__(self, settings: Seq2SeqSettings) -> None:
        super().__init__(settings)
        self.encoders, self.decoders = (
            [
                recurrent_layer(settings.cell, settings.units, f"{part}_{n}", unroll=True)
                for n in range(settings.layers)
            ]
            for part in ("encoder", "decoder")
        )
        self.to_logits = keras.layers.Dense(len(ANSWER_ALPHABET), name="logits")
        self(np.zeros((1, 2), np.int32), np.zeros((1, 2), np.int32))  # creates the weights

    def call(self, questions: Tensor, answers: Tensor) -> Tensor:
        read = keras.ops.one_hot(questions, len(ALPHABET))
        written = keras.ops.one_hot(digits_before(answers), len(ALPHABET))
        for encoder, decoder in zip(self.encoders, self.decoders, strict=True):
            read, *state = encoder(read)
            written, *_ = decoder(written, initial_state=state)
        return self.to_logits(written)

    def portable(self) -> keras.Model:
        digits = self.settings.digits
        return self.functional(questions=2 * digits + 1, answers=digits + 1)


def digits_before(answers: Tensor) -> Tensor:
    """Teacher forcing: each step sees the true digit before it, whatever it had guessed."""
    return keras.ops.pad(answers[:, :-1], [[0, 0], [1, 0]], constant_values=PAD)
