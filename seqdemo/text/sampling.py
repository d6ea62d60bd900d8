"""From a network's scores to one token."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqdemo.errors import InputError, check_number, check_whole_number
from seqdemo.layers import softmax

MAX_TEMPERATURE = 5
MAX_TOP_K = 100_000
MAX_PENALTY = 5
PENALTY_WINDOW = 32  # how many of the latest tokens the repetition penalty looks at


@dataclass(frozen=True, kw_only=True)
class Sampling:
    temperature: float = 0.8  # 0 always takes the likeliest token
    top_k: int = 0  # keep the k likeliest tokens; 0 keeps all
    top_p: float = 1.0  # keep the likeliest tokens until they add up to p
    repetition_penalty: float = 1.0  # divides the odds of a recent token; 1 changes nothing

    def __post_init__(self) -> None:
        check_number("temperature", self.temperature, 0, MAX_TEMPERATURE)
        check_whole_number("top-k", self.top_k, 0, MAX_TOP_K)
        if check_number("top-p", self.top_p, 0, 1) == 0:
            raise InputError("top-p must be above 0, or no token would be left.")
        check_number("repetition penalty", self.repetition_penalty, 1, MAX_PENALTY)


def distribution(logits: np.ndarray, sampling: Sampling, recent: Sequence[int] = ()) -> np.ndarray:
    """The probabilities to draw from, after the penalty, temperature, top-k and top-p."""
    logits = logits.astype(np.float64)
    logits[list(set(recent[-PENALTY_WINDOW:]))] -= np.log(sampling.repetition_penalty)
    if sampling.temperature < 1e-6:
        return (np.arange(len(logits)) == logits.argmax()).astype(np.float64)
    probabilities = softmax(logits / sampling.temperature)
    if sampling.top_k or sampling.top_p < 1:
        kept = np.argsort(-probabilities, kind="stable")[: int(sampling.top_k) or None]
        total = np.cumsum(probabilities[kept])
        # The token that crosses p stays, so at least one always does.
        kept = kept[: np.searchsorted(total, sampling.top_p * total[-1]) + 1]
        cut = np.zeros_like(probabilities)
        cut[kept] = probabilities[kept]
        probabilities = cut / cut.sum()
    return probabilities


def draw(probabilities: np.ndarray, rng: np.random.Generator) -> int:
    total = np.cumsum(probabilities)
    return int(np.searchsorted(total, rng.random() * total[-1], side="right"))
