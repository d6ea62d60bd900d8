import json
import pickle
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo import InputError, ModelError, Writer
from seqdemo.models.layers import attention
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.models.text.transformer import TransformerSettings
from seqdemo.models.text.vocabulary import UNKNOWN, Vocabulary
from seqdemo.models.text.writer import DEFAULT_SAMPLING
from seqdemo.store.find import PRETRAINED

CONTEXT = 5
TEXTS = st.text("abc\n", min_size=1, max_size=20)


def untrained(layers=2, unit="char", **fixed):
    chosen = TransformerSettings(unit=unit, units=8, layers=layers, heads=2, context=CONTEXT)
    rng = np.random.default_rng(0)
    weights = {
        name: [rng.normal(0, 0.4, shape).astype(np.float32) for shape in shapes]
        for name, shapes in chosen.shapes(5).items()
    }
    return Writer.of(chosen, weights | fixed, Vocabulary([UNKNOWN, "\n", *"abc"], unit))


def probabilities(writer, prompt):
    return {candidate.text: candidate.before for candidate in writer.next_tokens(prompt)}


def test_attention_is_the_textbooks():
    queries, keys, values = np.ones((1, 4)), np.outer([0, 1, 9], np.ones(4)), np.eye(3) * 10
    seen, weights = attention(queries, keys, values, np.array([0, 0, -np.inf]))
    second = np.exp(4 / 4**0.5)
    np.testing.assert_allclose(weights, [[1 / (1 + second), second / (1 + second), 0]])
    np.testing.assert_allclose(seen, 10 * weights)


@settings(max_examples=15)
@given(prompt=TEXTS, seed=st.integers(0, 99))
def test_writing_from_the_cache_equals_reading_afresh_past_the_window_too(prompt, seed):
    writer, text = untrained(), prompt
    for token in writer.generate(prompt, length=4 * CONTEXT, seed=seed).tokens:
        assert token.probability == pytest.approx(probabilities(writer, text)[token.text], abs=1e-4)
        text += token.text


def test_a_layer_sees_its_window_and_no_more():
    writer, window = untrained(layers=1), "abcab"
    assert probabilities(writer, "aaa" + window) == pytest.approx(
        probabilities(writer, "c" + window), abs=1e-6
    )
    assert probabilities(writer, "c" + window[1:]) != pytest.approx(
        probabilities(writer, window), abs=1e-3
    )


def test_the_cache_does_not_grow_with_the_text():
    writer = untrained()
    draft, sizes = writer.begin("", 500, DEFAULT_SAMPLING, 0), set()
    for _ in writer.strides(draft):
        sizes.add(len(pickle.dumps(draft.state)))
    assert len(sizes) == 1


@given(text=TEXTS, data=st.data())
def test_each_heads_attention_weights_add_up_over_the_window(text, data):
    token = data.draw(st.integers(1, len(text)))
    found = untrained().attention(text, token)
    assert found.pieces == tuple("\n" + text[:token])[-CONTEXT:]
    assert found.weights.shape == (2, 2, len(found.pieces))
    np.testing.assert_allclose(found.weights.sum(axis=-1), 1, atol=1e-5)


def test_a_head_that_is_made_to_look_back_is_shown_to():
    one_and_three_back = 50 * np.eye(CONTEXT, dtype=np.float32)[[1, 3]]
    found = untrained(unit="word", distance_bias_1=[one_and_three_back]).attention("a a b a c a")
    assert [found.pieces[head.argmax()] for head in found.weights[1]] == [" c", " b"]


def test_each_network_says_what_it_has_no_view_of(char_writer):
    for look in (untrained().trace, untrained().activity):
        with pytest.raises(InputError, match="no recurrent cells"):
            look("abc")
    with pytest.raises(InputError, match="no attention heads"):
        char_writer.attention("abc")
    with pytest.raises(InputError, match="token must be a number from 1 to 3"):
        untrained().attention("abc", 4)
    with pytest.raises(InputError, match="Type some text"):
        untrained().attention("")


def test_a_model_of_an_unknown_architecture_is_not_called_damaged(tmp_path):
    folder = shutil.copytree(PRETRAINED / "shakespeare-char", tmp_path / "m")
    config = json.loads((folder / "config.json").read_text())
    config["settings"]["architecture"] = "mamba"
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="'mamba' network, which this seqdemo lacks"):
        Writer.load(folder)


def test_a_recurrent_model_saves_only_the_settings_that_it_always_had():
    saved = RecurrentSettings().model_dump()
    assert saved.keys() == {"unit", "cell", "embedding", "units", "layers", "dropout"}
