"""A trace must hold the real terms of each cell's equations, for every task."""

import numpy as np
import pytest

from seqdemo import Adder, Recaller, Writer
from seqdemo.models.addition.attention import AttentionSettings
from seqdemo.models.addition.seq2seq import Seq2SeqSettings
from seqdemo.models.addition.solvers import AttentionSolver, Seq2SeqSolver
from seqdemo.models.layers import CELL_NAMES
from seqdemo.models.memory.network import MemoryNetwork, MemorySettings
from seqdemo.models.text.recurrent import RecurrentNetwork, RecurrentSettings
from seqdemo.models.text.vocabulary import UNKNOWN, Vocabulary

pytestmark = pytest.mark.parametrize("cell", CELL_NAMES)


def random_weights(shapes):
    rng = np.random.default_rng(0)
    return {name: [rng.normal(size=s).astype(np.float32) for s in shapes[name]] for name in shapes}


def assert_equations_hold(gates, shape):
    v = gates.values
    assert {array.shape for array in v.values()} == {shape}
    assert v["output"].std() > 0.05
    assert (v["previous_output"][:, 1:] == v["output"][:, :-1]).all()
    if gates.cell == "lstm":
        cell = v["forget_gate"] * v["previous_cell"] + v["input_gate"] * v["candidate"]
        np.testing.assert_allclose(v["cell"], cell, atol=1e-6)
        np.testing.assert_allclose(v["output"], v["output_gate"] * np.tanh(cell), atol=1e-6)
    if gates.cell == "gru":
        output = v["update_gate"] * v["previous_output"] + (1 - v["update_gate"]) * v["candidate"]
        np.testing.assert_allclose(v["output"], output, atol=1e-6)


def test_text(cell):
    settings = RecurrentSettings(cell=cell, embedding=3, units=5, layers=2)
    network = RecurrentNetwork(settings, random_weights(settings.shapes(4)))
    writer = Writer(network, Vocabulary([UNKNOWN, "\n", "a", "b"], "char"))
    trace = writer.trace("abba?ab")
    assert trace.pieces == tuple("abba?ab")
    assert_equations_hold(trace.gates, (2, 7, 5))
    np.testing.assert_allclose(trace.gates.values["output"], writer.activity("abba?ab").outputs)
    assert writer.trace("").gates.unit(1, 4)["output"].shape == (0,)


@pytest.mark.parametrize(("reverse", "read"), [(False, "95+7 "), (True, " 7+59")])
def test_encoder_decoder(cell, reverse, read):
    settings = Seq2SeqSettings(cell=cell, digits=2, units=5, layers=2, reverse_input=reverse)
    solver = Seq2SeqSolver("random", settings, random_weights(settings.shapes()))
    trace = Adder([solver]).trace("95+7")
    assert (trace.read, trace.true_carries) == (read, (1, 1, 0))
    assert_equations_hold(trace.encoder, (2, 5, 5))
    assert_equations_hold(trace.decoder, (2, 3, 5))
    handed_over = trace.decoder.values["previous_output"][:, 0]
    assert (handed_over == trace.encoder.values["output"][:, -1]).all()


def test_attention(cell):
    settings = AttentionSettings(cell=cell, units=6)
    solver = AttentionSolver("random", settings, random_weights(settings.shapes()))
    trace = Adder([solver]).trace("95+7")
    assert_equations_hold(trace.encoder, (1, 5, 3))
    assert_equations_hold(trace.backwards, (1, 5, 3))
    assert_equations_hold(trace.decoder, (1, 3, 6))
    np.testing.assert_allclose(trace.attention.sum(axis=-1), np.ones((2, 3)), atol=1e-6)


def test_memory(cell):
    settings = MemorySettings(cell=cell, units=5, layers=2)
    trace = Recaller(MemoryNetwork(settings, random_weights(settings.shapes()))).trace("K314")
    assert_equations_hold(trace.gates, (2, 4, 5))
    assert len(trace.held) == 4
