"""From a network's scores to one token."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqdemo.errors import InputError, check_number, check_whole_number
from seqdemo.models.layers import softmax

MAX_TEMPERATURE = 5
MAX_TOP_K = 100_000
MAX_PENALTY = 5
PENALTY_WINDOW = 32  # how many of the latest tokens the repetition penalty looks at
BLOCK = 256


@dataclass(frozen=True, kw_only=True)
class Sampling:
    temperature: float = 0.8  # 0 always takes the likeliest token
    top_k: int = 0  # keep the k likeliest tokens; 0 keeps all
    top_p: float = 1.0  # keep the likeliest tokens until they add up to p
    repetition_penalty: float = 1.0  # a recent token gets so many times less likely

    def __post_init__(self) -> None:
        check_number("temperature", self.temperature, 0, MAX_TEMPERATURE)
        check_whole_number("top-k", self.top_k, 0, MAX_TOP_K)
        if check_number("top-p", self.top_p, 0, 1) == 0:
            raise InputError("top-p must be above 0, or no token would be left.")
        check_number("repetition penalty", self.repetition_penalty, 1, MAX_PENALTY)


def distribution(logits: np.ndarray, sampling: Sampling, recent: Sequence[int] = ()) -> np.ndarray:
    """The probabilities to draw from, after the penalty, temperature, top-k and top-p."""
    if sampling.repetition_penalty != 1:
        logits = logits.copy()
        logits[list(set(recent[-PENALTY_WINDOW:]))] -= np.log(sampling.repetition_penalty)
    if sampling.temperature < 1e-6:
        return (np.arange(len(logits)) == logits.argmax()).astype(logits.dtype)
    probabilities = softmax(logits / sampling.temperature)
    if sampling.top_k or sampling.top_p < 1:
        return _likeliest(probabilities, int(sampling.top_k), sampling.top_p)
    return probabilities


def _likeliest(probabilities: np.ndarray, top_k: int, top_p: float) -> np.ndarray:
    ranked = np.sort(probabilities)[::-1][: top_k or None]  # many times faster than ranking ids
    total = ranked.cumsum(dtype=np.float64)
    count = total.searchsorted(top_p * total[-1]) + 1  # the token that crosses p stays
    kept = probabilities > ranked[count - 1]
    tied = np.flatnonzero(probabilities == ranked[count - 1])
    kept[tied[: count - np.count_nonzero(kept)]] = True
    cut = probabilities * kept
    return cut / cut.sum()


def draw(probabilities: np.ndarray, rng: np.random.Generator) -> int:
    """Lay the probabilities end to end, and take the token under a random point."""
    point, start = rng.random(), 0
    if len(probabilities) > 4 * BLOCK:
        # A running total over all words would take as long as the network. Find the block first.
        block, point = _locate(
            np.add.reduceat(probabilities, range(0, len(probabilities), BLOCK)), point
        )
        start = block * BLOCK
        probabilities = probabilities[start : start + BLOCK]
    return start + _locate(probabilities, point)[0]


def _locate(sizes: np.ndarray, point: float) -> tuple[int, float]:
    """The piece that lies at the share `point` of the whole length, and how far into it."""
    ends = sizes.cumsum(dtype=np.float64)
    place = min(point, 1 - 1e-12) * ends.item(-1)
    index = int(ends.searchsorted(place, side="right"))
    return index, max(0.0, 1 - (ends.item(index) - place) / sizes.item(index))
