"""The three forms of a network, in Keras, NumPy and ONNX, must agree."""

import multiprocessing
import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo import Spacer
from seqdemo.models import layers
from seqdemo.models.judge.network import CLUES, FACTS, REACH, kind_logits, read_gap, space_logits
from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.network import SpacingSettings, embed, forward
from seqdemo.models.spacing.tags import to_codes
from seqdemo.proofreader.deciding.judge import judge
from tests.helpers import ROOT, SENTENCES, python

SIZES = [7, 9, 11]
ANY_SETTINGS = st.builds(
    SpacingSettings,
    character_embedding=st.integers(1, 6),
    pair_embedding=st.integers(1, 6),
    triple_embedding=st.integers(1, 6),
    units=st.sampled_from([2, 6, 16]),
    convolutions=st.integers(0, 2),
    layers=st.integers(1, 2),
    backward=st.booleans(),
    convolve=st.booleans(),
    ngrams=st.booleans(),
)


def quantized(weights, chosen, sample):
    from seqdemo.fast.quantized import QuantizedNetwork

    return QuantizedNetwork(partial(forward, weights=weights, settings=chosen), layers, sample)


def random_model(chosen):
    rng = np.random.default_rng(0)
    weights = {
        layer: [rng.normal(0, 0.4, shape).astype(np.float32) for shape in shapes]
        for layer, shapes in chosen.shapes(SIZES).items()
    }
    return weights, rng.integers(0, SIZES, (6, 20, 3), np.int32)


@settings(max_examples=6)
@given(ANY_SETTINGS)
def test_numpy_equals_keras(chosen):
    from seqdemo.models.spacing.network_keras import build_network

    (weights, ids), network = random_model(chosen), build_network(chosen, SIZES)
    assert set(weights) == {layer.name for layer in network.layers if layer.weights}
    for layer, arrays in weights.items():
        network.get_layer(layer).set_weights(arrays)
    ours = forward(embed(ids, weights), weights, chosen)
    np.testing.assert_allclose(ours, network(ids), atol=1e-4)


@pytest.mark.parametrize("switch", [None, "backward", "convolve", "ngrams"])
def test_it_reads_ahead_only_through_a_switch_that_is_on(switch):
    off = {"backward": False, "convolve": False, "ngrams": False}
    chosen = SpacingSettings(units=16, **off | ({switch: True} if switch else {}))
    features = Features([["a", "b", "c"], ["aa", "ab", "ac"], ["aaa", "aab", "aac"]])
    weights, _ = random_model(chosen)
    ids = features.ids(to_codes("aaaaabbb" + "aaaaaccc").reshape(2, -1))
    one, other = forward(embed(ids, weights), weights, chosen)
    assert np.allclose(one[:5], other[:5], atol=1e-5) == (switch is None)
    assert not np.allclose(one[5:], other[5:], atol=1e-5)


def test_the_judges_network_equals_its_keras_form():
    from seqdemo.training import load_keras

    weights, rng = judge().weights, np.random.default_rng(0)
    ids = rng.integers(0, judge().features.sizes, (50, 2 * REACH, 3), np.int32)
    facts, clues = (rng.random((50, size), np.float32) for size in (FACTS, CLUES))
    reading = read_gap(ids, facts, weights)
    kinds, spaces = load_keras("gap-judge")([ids, facts, clues])
    np.testing.assert_allclose(kind_logits(reading, weights), kinds, atol=1e-3)
    np.testing.assert_allclose(space_logits(reading, facts, clues, weights), spaces, atol=1e-3)


@settings(max_examples=15)
@given(ANY_SETTINGS.filter(lambda chosen: chosen.units > 2))
def test_the_8_bit_graph_is_close_to_numpy(chosen):
    pytest.importorskip("onnxruntime")

    weights, ids = random_model(chosen)
    x = embed(ids, weights)
    exact = forward(x, weights, chosen)
    rounded = quantized(weights, chosen, x)(x.swapaxes(0, 1).copy()).swapaxes(0, 1)
    assert np.abs(rounded - exact).mean() < 0.08 * np.abs(exact).mean()


@settings(max_examples=15)
@given(ANY_SETTINGS, st.sampled_from([0, 1, 30]))
def test_no_neighbour_moves_a_rows_8_bit_logits(chosen, strength):
    """Not even one far outside the sample's range, or one that saturates the LSTM."""
    pytest.importorskip("onnxruntime")

    weights, ids = random_model(chosen)
    weights["lstm_0"] = [strength * array for array in weights["lstm_0"]]
    x = embed(ids, weights)
    network = quantized(weights, chosen, x[:2])
    rows = x.swapaxes(0, 1) * np.array([1, 1, 0, 0.01, 50, -50], np.float32)[:, None]
    together = network(rows.copy())
    for n in range(len(x)):
        np.testing.assert_array_equal(network(rows[:, [n]].copy()), together[:, [n]])


def test_a_filter_that_has_decayed_to_its_bias_keeps_it_in_8_bits():
    pytest.importorskip("onnxruntime")

    chosen = SpacingSettings(units=16)
    weights, ids = random_model(chosen)
    weights["last"][0] *= 1e-9
    x = embed(ids, weights)
    rounded = quantized(weights, chosen, x)(x.swapaxes(0, 1).copy()).swapaxes(0, 1)
    np.testing.assert_allclose(rounded, forward(x, weights, chosen), atol=0.02)


def test_both_precisions_space_alike(spacer):
    text = "\n".join(SENTENCES).replace(" ", "")
    exact, rounded = Spacer.load(full_precision=True).space(text), spacer.space(text)
    assert exact.text == rounded.text
    np.testing.assert_allclose(exact.probabilities, rounded.probabilities, atol=0.1)


def test_8_bit_logits_do_not_depend_on_the_batch_at_all(spacer):
    pytest.importorskip("onnxruntime")
    ids = spacer.tagger.features.ids(np.resize(to_codes("".join(SENTENCES)), (37, 24)))
    together = spacer.tagger.run(ids)
    for rows in (slice(0, 1), slice(5, 7), slice(20, 37)):
        np.testing.assert_array_equal(spacer.tagger.run(ids[rows]), together[rows])


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
def test_a_used_spacer_can_be_pickled_and_forked():
    program = """
import multiprocessing, os, pickle, sys, seqdemo
spacer, text = seqdemo.Spacer.load(), "나는학교에간다\\n" * 20_000
expected = spacer.space(text).text
def work(_): return spacer.space(text)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert [r.text for r in pool.map_async(work, range(2)).get(300)] == [expected] * 2
print(pickle.loads(pickle.dumps(spacer)).space("나는학교에간다"), os.getenv("KERAS_BACKEND"))
assert not {"keras", "tensorflow"} & set(sys.modules)
"""
    done = python("-c", program, env={"KERAS_BACKEND": "torch", "PYTHONIOENCODING": "utf-8"})
    assert (done.stdout, done.returncode) == ("나는 학교에 간다 torch\n", 0), done.stderr


def test_a_result_is_pickled_without_the_model(spacer):
    result = spacer.space("나는학교에간다")
    assert len(pickle.dumps(result)) < 2_000
    assert pickle.loads(pickle.dumps(result)).changes == result.changes


def test_a_saved_network_of_gap_kinds_still_opens():
    from seqdemo.training import load_keras

    network = load_keras(ROOT / "tests" / "format_1" / "kinds")
    logits = network([np.ones((1, 12, 3), np.int32), np.ones((1, 12), np.float32)])
    np.testing.assert_allclose(logits[0, :3], [-0.00835, -0.02428, 0.03087], atol=1e-5)
