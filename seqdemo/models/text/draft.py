"""A text that is being written."""

from dataclasses import dataclass

import numpy as np

from seqdemo.models.layers import State
from seqdemo.models.text.sampling import Sampling
from seqdemo.models.text.spelling import Speller


@dataclass
class Draft:
    """All that a Writer needs to go on. It holds no weights, so it is small enough to send."""

    remaining: int  # how many tokens are still to be written
    unread: np.ndarray  # the prompt's ids that the network has yet to read, but for its last
    recent: list[int]  # the latest ids. The last is the next step's input
    state: State
    speller: Speller
    sampling: Sampling
    rng: np.random.Generator
