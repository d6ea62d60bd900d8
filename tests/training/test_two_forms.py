"""Each network has a Keras form to train and a NumPy form to run. They must agree."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo.models.addition.attention import AttentionNetwork, AttentionSettings
from seqdemo.models.addition.attention_keras import KerasAttentionNetwork
from seqdemo.models.addition.columns import ColumnNetwork, ColumnSettings
from seqdemo.models.addition.columns_keras import KerasColumnNetwork
from seqdemo.models.addition.seq2seq import Seq2Seq, Seq2SeqSettings, encode
from seqdemo.models.addition.seq2seq_keras import KerasSeq2Seq
from seqdemo.models.layers import CELL_NAMES, softmax
from seqdemo.models.memory.network import MemoryNetwork, MemorySettings, draw_questions
from seqdemo.models.memory.network_keras import KerasMemoryNetwork
from seqdemo.models.text.architectures import ARCHITECTURES
from seqdemo.models.text.network_keras import keras_network
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.models.text.transformer import TransformerSettings

each_cell = pytest.mark.parametrize("cell", CELL_NAMES)
a_few = settings(max_examples=3)
SIZE, LAYERS = st.integers(2, 7), st.integers(1, 3)
RNG = st.integers(0, 999).map(np.random.default_rng)


def randomise(network, shapes, rng):
    """Keras starts each bias at a constant, which would hide a mistake in it."""
    network.set_weights([rng.normal(0, 0.6, w.shape) for w in network.get_weights()])
    weights = {layer.name: layer.get_weights() for layer in network.layers if layer.weights}
    assert {name: [array.shape for array in arrays] for name, arrays in weights.items()} == shapes
    return weights


def assert_same(ours, theirs):
    assert ours.dtype == np.float32
    np.testing.assert_allclose(ours, np.asarray(theirs), atol=2e-4)


def assert_text_forms_agree(chosen, rng, tokens=7):
    """Keras reads 14 tokens at once. NumPy reads some, steps through a few, and reads the rest."""
    theirs = keras_network(chosen, tokens)
    weights = randomise(theirs, chosen.shapes(tokens), rng)
    ours = ARCHITECTURES[chosen.architecture].numpy_form(chosen, weights)
    ids, cut = rng.integers(tokens, size=(1, 14)), rng.integers(1, 10)
    [first], state = ours.forward(ids[:, :cut], ours.blank())
    logits = [first]
    for n in range(cut, cut + 3):
        row, state = ours.step(ids[:, n], state)
        logits.append(row)
    [rest], _ = ours.forward(ids[:, cut + 3 :], state)
    assert_same(np.concatenate([*logits, rest]), theirs(ids)[0])


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_every_text_architecture(name):
    chosen = ARCHITECTURES[name].settings(units=8)
    assert_text_forms_agree(chosen, np.random.default_rng(0))


@each_cell
@a_few
@given(embedding=SIZE, units=SIZE, layers=LAYERS, tokens=SIZE, rng=RNG)
def test_recurrent_text(cell, embedding, units, layers, tokens, rng):
    chosen = RecurrentSettings(cell=cell, embedding=embedding, units=units, layers=layers)
    assert_text_forms_agree(chosen, rng, tokens)


@settings(max_examples=8)
@given(units=SIZE, layers=LAYERS, heads=st.integers(1, 4), context=st.integers(2, 16), rng=RNG)
def test_transformer(units, layers, heads, context, rng):
    chosen = TransformerSettings(units=units, layers=layers, heads=heads, context=context)
    assert_text_forms_agree(chosen, rng)


@each_cell
@a_few
@given(digits=st.integers(1, 3), units=SIZE, layers=LAYERS, rng=RNG)
def test_seq2seq(cell, digits, units, layers, rng):
    chosen = Seq2SeqSettings(cell=cell, digits=digits, units=units, layers=layers)
    theirs = KerasSeq2Seq(chosen)
    ours = Seq2Seq(chosen, randomise(theirs, chosen.shapes(), rng))
    questions = chosen.encode_questions(
        f"{a}+{b}" for a, b in rng.integers(10**digits, size=(5, 2))
    )
    logits = ours.answer(questions)
    assert_same(ours.forward(questions, logits.argmax(-1)), logits)
    assert_same(logits, theirs(questions, logits.argmax(-1)))


@a_few
@given(units=SIZE, layers=LAYERS, state_units=LAYERS, rng=RNG)
def test_columns(units, layers, state_units, rng):
    chosen = ColumnSettings(units=units, layers=layers, state_units=state_units)
    theirs = KerasColumnNetwork(chosen)
    ours = ColumnNetwork(chosen, randomise(theirs, chosen.shapes(), rng))
    columns = rng.integers(10, size=(5, 4, 2))
    assert_same(ours.forward(columns), theirs(columns))


@each_cell
@pytest.mark.parametrize(("heads", "walks"), [(0, False), (2, False), (2, True)])
@settings(max_examples=2)
@given(half=SIZE, extra_heads=st.integers(0, 1), rng=RNG)
def test_attention(cell, heads, walks, half, extra_heads, rng):
    heads = heads and heads + extra_heads
    chosen = AttentionSettings(cell=cell, units=2 * half, heads=heads, walks=walks)
    theirs = KerasAttentionNetwork(chosen)
    ours = AttentionNetwork(chosen, randomise(theirs, chosen.shapes(), rng))
    questions = [f" {a}+{b}" for a, b in rng.integers([10, 0], [100, 10], size=(5, 2))]
    steps = softmax(ours.forward(encode(questions, 5), steps=3)[0])
    padded = encode(questions, 7)  # only training pads, and it must make no difference
    assert_same(steps, softmax(np.asarray(theirs(padded, steps.argmax(-1)))))


@each_cell
@a_few
@given(units=SIZE, layers=LAYERS, distance=SIZE, rng=RNG)
def test_memory(cell, units, layers, distance, rng):
    chosen = MemorySettings(cell=cell, units=units, layers=layers, distance=distance)
    theirs = KerasMemoryNetwork(chosen)
    ours = MemoryNetwork(chosen, randomise(theirs, chosen.shapes(), rng))
    questions = draw_questions(rng, 5, distance)
    assert_same(ours.forward(questions), theirs(questions))
