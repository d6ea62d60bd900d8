"""What an Adder returns."""

from dataclasses import dataclass

import numpy as np

from seqdemo.models.addition.question import Question
from seqdemo.models.gates import Gates


@dataclass(frozen=True)
class Answer:
    question: Question
    model: str
    text: str  # the network's digits, in written order
    confidences: tuple[float, ...]  # the probability that it gave to each of them

    def __str__(self) -> str:
        return self.text

    @property
    def truth(self) -> str:
        return self.question.true_sum

    @property
    def correct(self) -> bool:
        return self.text == self.truth


@dataclass(frozen=True)
class DecoderTrace:
    """Inside an encoder-decoder, on one question."""

    read: str  # the padded question, in the order in which the encoder read it
    encoder: Gates  # a step for each character of `read`
    alphabet: str  # what a step can write; a space means "no more digits"
    steps: np.ndarray  # [decoder step, alphabet] probabilities
    decoder: Gates  # a step for each row of `steps`
    lowest_first: bool
    true_carries: tuple[int, ...]  # out of each decoder step's column; the network never sees them
    backwards: Gates | None = None  # a second encoder, if it has one: a step for each of read[::-1]
    attention: np.ndarray | None = None  # [head, decoder step, character of `read`], if it has any

    @property
    def encoder_states(self) -> np.ndarray:
        """The top layer's outputs, [character read, unit], from -1 to 1."""
        return self.encoder.values["output"][-1]

    @property
    def written(self) -> str:
        """The character that each decoder step wrote."""
        return "".join(self.alphabet[best] for best in self.steps.argmax(axis=-1))


@dataclass(frozen=True)
class Column:
    """Inside the column network, at one column."""

    left: int
    right: int
    digit: int
    state: tuple[int, ...]  # ±1 for each unit, after this column
    true_carry: int  # out of this column; the network never sees it


@dataclass(frozen=True)
class CarryTrace:
    columns: tuple[Column, ...]  # lowest first
    total_columns: int  # more than len(columns) when a long sum was cut
