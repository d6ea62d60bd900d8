import numpy as np
import pytest

from seqdemo.models.memory.network import MemorySettings, draw_questions
from seqdemo.models.memory.network_keras import KerasMemoryNetwork, gradient_sizes


def test_the_gradient_shrinks_by_the_factor_that_the_weights_set():
    network = KerasMemoryNetwork(MemorySettings(cell="rnn", units=3))
    # With no input the state stays at 0, where tanh has slope 1. Each step back then halves it.
    network.get_layer("rnn_0").set_weights([np.zeros((36, 3)), np.eye(3) / 2, np.zeros(3)])
    sizes = gradient_sizes(network, draw_questions(np.random.default_rng(0), 4, distance=5))
    assert sizes == pytest.approx(0.5 ** np.arange(6), rel=0.01)
