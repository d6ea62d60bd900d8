"""The Recaller: ask a memory network which letter came before the digits."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqdemo.errors import InputError
from seqdemo.fast.threads import one_thread
from seqdemo.models.gates import Gates
from seqdemo.models.layers import dense, outputs_of, softmax
from seqdemo.models.memory.network import (
    ALPHABET,
    LETTERS,
    MemoryNetwork,
    MemorySettings,
    draw_questions,
)
from seqdemo.models.tape import Tape
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder

MAX_DISTANCE = 5_000


@dataclass(frozen=True)
class Recall:
    question: str  # a letter, and then digits
    text: str  # the letter that the network named
    confidence: float

    def __str__(self) -> str:
        return self.text

    @property
    def truth(self) -> str:
        return self.question[0]

    @property
    def correct(self) -> bool:
        return self.text == self.truth


@dataclass(frozen=True)
class Trace:
    """Inside the network, on one question."""

    read: str
    gates: Gates  # a step for each character of `read`
    held: tuple[float, ...]  # the probability that it would give the letter, if asked at each step


class Recaller:
    def __init__(self, network: MemoryNetwork) -> None:
        self.network = network

    @classmethod
    def load(cls, model: str | Path) -> "Recaller":
        """Load a folder or a Hub repo. None is bundled: training one is the lesson."""
        return cls.open(open_model(model, "memory"))

    @classmethod
    def open(cls, folder: ModelFolder) -> "Recaller":
        settings = folder.settings(MemorySettings)
        return cls(MemoryNetwork(settings, folder.weights(settings.shapes())))

    def example(self, seed: int | None = None) -> str:
        """A random question, as long as those that the network was trained on."""
        [ids] = draw_questions(np.random.default_rng(seed), 1, self.network.settings.distance)
        return "".join(ALPHABET[i] for i in ids)

    @one_thread()
    def recall(self, question: str) -> Recall:
        question = parse_question(question)
        [probabilities] = softmax(self.network.forward(_encode(question)))
        return Recall(question, LETTERS[probabilities.argmax()], float(probabilities.max()))

    @one_thread()
    def trace(self, question: str) -> Trace:
        """What happens inside the network on this question."""
        question = parse_question(question)
        self.network.forward(_encode(question), tape := Tape())
        [outputs] = outputs_of(tape.states[-1][1:])
        probabilities = softmax(dense(outputs, *self.network.weights["logits"]))
        held = probabilities[:, LETTERS.index(question[0])]
        return Trace(question, Gates.of(self.network.settings.cell, tape.states), (*held.tolist(),))


def _encode(question: str) -> np.ndarray:
    return np.array([[ALPHABET.index(character) for character in question]])


def parse_question(typed: str) -> str:
    """Spaces, a small letter, full-width forms and a final question mark are all fine."""
    question = "".join(unicodedata.normalize("NFKC", typed).split()).removesuffix("?")
    if not re.fullmatch("[A-Za-z][0-9]*", question):
        raise InputError("Type one letter from A to Z and then digits, such as K31415.")
    if len(question) - 1 > MAX_DISTANCE:
        raise InputError("At most {limit:,} digits may follow the letter.", limit=MAX_DISTANCE)
    return question.upper()
