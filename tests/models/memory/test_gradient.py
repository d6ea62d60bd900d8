import numpy as np
import pytest

from seqdemo.models.memory.network import (
    MemoryNetwork,
    MemorySettings,
    draw_questions,
    starting_weights,
)
from seqdemo.models.memory.recipe import gradient_sizes


def test_the_gradient_shrinks_by_the_factor_that_the_weights_set():
    settings, rng = MemorySettings(cell="rnn", units=3), np.random.default_rng(0)
    # With no input the state stays at 0, where tanh has slope 1. Each step back then halves it.
    halving = {"rnn_0": [np.zeros((36, 3)), np.eye(3) / 2, np.zeros(3)]}
    network = MemoryNetwork(settings, starting_weights(settings, rng) | halving)
    sizes = gradient_sizes(network, draw_questions(rng, 4, distance=5))
    assert sizes == pytest.approx(0.5 ** np.arange(6), rel=0.01)
