"""What a Writer returns."""

import math
from dataclasses import dataclass

import numpy as np

from seqdemo.models.gates import Gates


@dataclass(frozen=True)
class Token:
    text: str  # as it is appended, so a word comes with its space
    probability: float  # the network's own, before any sampling control
    alternatives: tuple[tuple[str, float], ...]  # the likeliest tokens at this step


@dataclass(frozen=True)
class Generation:
    prompt: str  # as typed
    tokens: tuple[Token, ...]
    unknown: tuple[str, ...]  # what the model doesn't know in the prompt
    seed: int  # the one that was given or drawn: it writes the same text again

    @property
    def text(self) -> str:
        return self.prompt + "".join(token.text for token in self.tokens)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Candidate:
    text: str  # as it would be appended
    before: float  # the network's probability
    after: float  # the chance of being drawn, after the sampling controls


@dataclass(frozen=True)
class Score:
    loss: float  # nats per token
    tokens: int
    unknown_tokens: int  # these are scored as one token, "unknown"
    unknown: tuple[str, ...]

    @property
    def perplexity(self) -> float:
        return math.exp(self.loss)


@dataclass(frozen=True)
class Activity:
    """Every unit's output at every token of a text."""

    pieces: tuple[str, ...]  # the tokens as they are written
    outputs: np.ndarray  # [layer, token, unit], from -1 to 1


@dataclass(frozen=True)
class Trace:
    """All that every unit computed at every token of a text."""

    pieces: tuple[str, ...]  # the tokens as they are written
    gates: Gates  # a step for each piece


@dataclass(frozen=True)
class Attention:
    """The attention weights of a transformer's heads as it read one token."""

    pieces: tuple[str, ...]  # the tokens in its window, which ends with that one
    weights: np.ndarray  # [layer, head, token]; each head's add up to 1


@dataclass(frozen=True)
class Influence:
    """How much each token mattered to the prediction of the next one."""

    pieces: tuple[str, ...]
    weights: tuple[float, ...]  # the probability lost when that token alone is hidden
    predicted: str  # the token that is explained, as it would be appended
    probability: float
    likeliest: str
