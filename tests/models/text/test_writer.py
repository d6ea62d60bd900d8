import pickle

import numpy as np
import pytest

from seqdemo import InputError, Sampling
from seqdemo.fast.arrays import CACHE_LINE
from seqdemo.models.layers import softmax
from seqdemo.models.text.cells import find_telling_cells
from seqdemo.models.text.results import Activity
from seqdemo.models.text.vocabulary import UNKNOWN
from seqdemo.models.text.writer import CHUNK
from seqdemo.web.views.tabs.text import PASSAGE


@pytest.fixture(params=["char_writer", "word_writer", "transformer_writer"])
def writer(request):
    return request.getfixturevalue(request.param)


def test_the_seed_decides_the_text(writer):
    texts = [writer.generate("ROMEO:", length=60, seed=seed).text for seed in (1, 1, 2)]
    assert texts[0] == texts[1] != texts[2]


def test_an_empty_prompt_works(writer):
    assert len(writer.generate(length=25, seed=0).tokens) == 25


def test_the_prompt_is_echoed_and_its_unknowns_are_named(char_writer, word_writer):
    written = char_writer.generate("’Tis  세 é", length=5)
    assert written.text.startswith("’Tis  세 é")
    assert written.unknown == ("세", "é")
    assert word_writer.generate("’Tis my smartphone", length=1).unknown == ("smartphone",)


def test_the_unknown_word_is_never_written(word_writer):
    assert UNKNOWN not in word_writer.generate(length=400, sampling=Sampling(temperature=1.2)).text


def test_carrying_the_state_equals_reading_it_all_at_once(writer):
    prompt = PASSAGE * 4
    ids = writer.vocabulary.ids(["\n", *writer.vocabulary.split(prompt)])
    assert len(ids) > CHUNK
    [logits], _ = writer.network.forward(ids[None], writer.network.blank())
    at_once = np.log(softmax(logits.astype(float)))
    expected = -at_once[np.arange(len(ids) - 1), ids[1:]].mean()
    assert writer.score(prompt).loss == pytest.approx(expected, abs=1e-4)
    best = np.exp(at_once[-1, 1:])
    assert writer.next_tokens(prompt)[0].before == pytest.approx(best.max() / best.sum(), abs=1e-4)


def test_greedy_writing_follows_the_next_token_view(writer):
    text = "thus"
    for token in writer.generate(text, length=12, sampling=Sampling(temperature=0)).tokens:
        best = writer.next_tokens(text, Sampling(top_k=1))[0]
        assert (best.text, best.after) == (token.text, 1)
        assert best.before == pytest.approx(token.probability, abs=1e-4)
        text += token.text


@pytest.mark.parametrize("writer", ["char_writer", "transformer_writer"], indirect=True)
def test_the_character_models_know_shakespeare(writer):
    assert writer.score(PASSAGE).loss < 1.6 < 4 < writer.score(PASSAGE[::-1]).loss


def test_the_last_letters_of_a_word_drive_its_end(char_writer):
    influence = char_writer.influence("Good morrow to your majest")
    assert influence.predicted == "y"
    assert np.argmax(influence.weights) >= len(influence.pieces) - len("majest")


def test_finds_a_planted_cell():
    outputs = np.random.default_rng(0).normal(size=(2, len(PASSAGE), 5))
    outputs[1, :, 3] = [c in ",.;:!?" for c in PASSAGE]
    [cell] = find_telling_cells(Activity(tuple(PASSAGE), outputs))
    assert (cell.follows, cell.layer, cell.unit, cell.correlation) == ("punctuation", 1, 3, 1)


@pytest.mark.parametrize("option", [{"length": 0}, {"length": 10**9}, {"seed": -1}])
def test_options_are_checked_before_any_token(char_writer, option):
    with pytest.raises(InputError, match=next(iter(option))):
        char_writer.stream(**option)


def test_a_drawn_seed_writes_the_same_text_again(char_writer):
    first = char_writer.generate(length=40)
    assert char_writer.generate(length=40, seed=first.seed) == first


def test_influence_explains_the_token_that_was_written(word_writer):
    text, unlikely = "ROMEO:", 0
    for token in word_writer.generate(text, length=12, seed=42).tokens:
        influence = word_writer.influence(text, token.text)
        assert influence.predicted == token.text
        assert influence.probability == pytest.approx(token.probability, rel=1e-3)
        unlikely += influence.likeliest != token.text
        text += token.text
    assert unlikely
    with pytest.raises(InputError, match="smartphone"):
        word_writer.influence(text, " smartphone")


def test_influence_reads_written_tokens_as_they_were_written(word_writer):
    """A lone apostrophe clings to the word before it, and would be read as part of that."""
    [best] = word_writer.next_tokens("the king ' ", count=1)
    influence = word_writer.influence("the", best.text, written=[" king", "'"])
    assert influence.probability == pytest.approx(best.before, rel=1e-3)
    assert influence.pieces == ("the", " king", "'")
    assert word_writer.influence("the king'", best.text).probability != influence.probability


def test_the_suggested_prompt_leaves_the_next_token_open(writer):
    prompt = writer.suggest_prompt()
    assert prompt and not writer.unknown(prompt)
    assert writer.next_tokens(prompt)[0].before < 0.5


def test_the_weights_are_aligned_in_a_pickled_copy_too(writer):
    for network in (writer.network, pickle.loads(pickle.dumps(writer)).network):
        arrays = [array for layer in network.weights.values() for array in layer]
        assert {array.ctypes.data % CACHE_LINE for array in arrays} == {0}
