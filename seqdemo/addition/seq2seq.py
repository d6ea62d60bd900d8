"""An LSTM encoder-decoder that reads a question as characters and writes the answer."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from pydantic import Field

from seqdemo.runtime import Tensor, keras
from seqdemo.store.folder import Settings

ALPHABET = "0123456789 +"
ANSWER_ALPHABET = ALPHABET[:-1]
PAD = ALPHABET.index(" ")  # fills short texts, and starts the decoder

_IDS = np.zeros(128, np.int32)
_IDS[list(ALPHABET.encode())] = range(len(ALPHABET))


class Seq2SeqSettings(Settings):
    kind: Literal["seq2seq"] = "seq2seq"
    digits: int = Field(default=3, ge=1, le=9)
    units: int = Field(default=128, ge=1, le=1024)
    layers: int = Field(default=1, ge=1, le=4)
    # Carries move from the lowest digit up, so that is the easy order to answer in.
    lowest_first: bool = True

    def encode_questions(self, questions: Iterable[str]) -> np.ndarray:
        return _encode(questions, 2 * self.digits + 1)

    def encode_answers(self, answers: Iterable[str]) -> np.ndarray:
        return _encode((a[::-1] if self.lowest_first else a for a in answers), self.digits + 1)


def _encode(texts: Iterable[str], length: int) -> np.ndarray:
    padded = "".join(text.ljust(length) for text in texts)
    return _IDS[np.frombuffer(padded.encode(), np.uint8)].reshape(-1, length)


class Seq2Seq(keras.Model):
    def __init__(self, settings: Seq2SeqSettings) -> None:
        super().__init__()
        self.settings = settings
        self.encoders = [self._lstm(f"encoder_{n}") for n in range(settings.layers)]
        self.decoders = [self._lstm(f"decoder_{n}") for n in range(settings.layers)]
        self.to_logits = keras.layers.Dense(len(ANSWER_ALPHABET), name="logits")
        self(np.zeros((1, 1), np.int32), np.zeros((1, 1), np.int32))  # creates the weights

    def _lstm(self, name: str) -> keras.Layer:
        return keras.layers.LSTM(
            self.settings.units, return_sequences=True, return_state=True, unroll=True, name=name
        )

    def call(self, questions: Tensor, answers: Tensor) -> Tensor:
        """Teacher forcing: each step sees the true digit before it, whatever it had guessed."""
        _, states = self.encode(questions)
        previous = keras.ops.pad(answers[:, :-1], [[0, 0], [1, 0]], constant_values=PAD)
        outputs, _ = _run(self.decoders, previous, states)
        return self.to_logits(outputs)

    def encode(self, questions: Tensor) -> tuple[Tensor, list[Tensor]]:
        return _run(self.encoders, questions, [None] * len(self.encoders))

    def decode_greedily(self, questions: Tensor) -> Tensor:
        """In use there is no true digit to show, so each step sees the network's own last pick."""
        _, states = self.encode(questions)
        previous = keras.ops.full_like(questions[:, :1], PAD)
        steps = []
        for _ in range(self.settings.digits + 1):
            outputs, states = _run(self.decoders, previous, states)
            steps.append(keras.ops.softmax(self.to_logits(outputs)))
            previous = keras.ops.argmax(steps[-1], axis=-1)
        return keras.ops.concatenate(steps, axis=1)


def _run(
    lstms: list[keras.Layer], ids: Tensor, states: list[Tensor]
) -> tuple[Tensor, list[Tensor]]:
    outputs, new_states = keras.ops.one_hot(ids, len(ALPHABET)), []
    for lstm, state in zip(lstms, states, strict=True):
        outputs, *state = lstm(outputs, initial_state=state)
        new_states.append(state)
    return outputs, new_states
