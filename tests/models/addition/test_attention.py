import random

import numpy as np
import pytest

from seqdemo import Adder, InputError
from seqdemo.models.addition.attention import AttentionNetwork, AttentionSettings
from seqdemo.models.addition.seq2seq import encode
from seqdemo.store.find import open_model


@pytest.fixture(scope="module")
def attentive():
    return Adder.load("addition-attention")


def questions(lengths, count):
    draw = random.Random(1).randrange
    return [
        f"{draw(10 ** (m - 1), 10**m)}+{draw(10 ** (n - 1), 10**n)}"
        for m, n in lengths
        for _ in range(count)
    ]


def exact_share(adder, asked):
    return np.mean([answer.correct for answer in adder.add_many(asked)])


def test_it_is_right_on_every_mix_of_lengths_up_to_ten(attentive):
    for m in range(1, 11):
        assert exact_share(attentive, questions([(m, n) for n in range(1, 11)], 30)) >= 0.99


@pytest.mark.parametrize("lengths", [(100, 100), (100, 37), (37, 100), (100, 1), (1, 100)])
def test_it_is_right_at_ten_times_the_trained_length(attentive, lengths):
    assert open_model("addition-attention").config.settings["digits"] == 10
    assert exact_share(attentive, questions([lengths], 100)) >= 0.99


def test_it_carries_through_every_column_and_keeps_count_of_zeros(attentive):
    draw = random.Random(2).randrange
    pairs = [(n, 10**100 - n) for n in (draw(10**99, 9 * 10**99) for _ in range(50))]
    pairs += [(10**100 - 1, 1), (1, 10**100 - 1), (10**99, 10**99), (10**9, 5 * 10**9)]
    assert exact_share(attentive, [f"{a}+{b}" for a, b in pairs]) == 1


@pytest.mark.parametrize("walks", [True, False])
def test_a_head_that_walks_moves_one_place_at_most_whatever_its_weights(walks):
    settings, rng = AttentionSettings(units=8, walks=walks), np.random.default_rng(0)
    weights = {
        layer: [rng.normal(size=shape).astype(np.float32) for shape in shapes]
        for layer, shapes in settings.shapes().items()
    }
    ids = encode(questions([(9, 9)], 20), 19)
    _, attention, _ = AttentionNetwork(settings, weights).forward(ids, steps=10)
    assert (abs(np.diff(attention.argmax(axis=-1))).max() == 1) == walks


def test_a_head_rests_where_its_number_ends(attentive):
    for question, resting_place in [("73096+48", "+"), ("48+73096", " ")]:
        trace = attentive.trace(question)
        resting = {"".join(trace.read[p] for p in head) for head in trace.attention.argmax(-1)}
        assert "84" + 4 * resting_place in resting


def test_its_twin_is_as_large_and_as_long_trained_and_fails():
    ours, twin = (open_model(f"addition-{n}").history() for n in ("attention", "no-attention"))
    assert ours.parameters <= twin.parameters < 1.05 * ours.parameters
    assert (ours.curve[-1].step, ours.data) == (twin.curve[-1].step, twin.data)
    assert exact_share(Adder.load("addition-no-attention"), questions([(10, 10)], 100)) < 0.1


def test_each_head_walks_along_one_number_from_its_lowest_digit(attentive):
    trace = attentive.trace("9081726+354453")
    places = trace.attention.argmax(axis=-1)[:, :6]
    assert {"".join(trace.read[p] for p in head) for head in places} == {"627180", "354453"[::-1]}
    assert trace.written.rstrip()[::-1] == attentive.add("9081726+354453").text == "9436179"


def test_answers_keep_their_order_and_ignore_their_neighbours(attentive):
    asked = ["12345+6", "1+1", "9" * 60 + "+1", "123+456", "1+1", "6+12345"]
    together = [answer.text for answer in attentive.add_many(asked)]
    assert together == [attentive.add(question).text for question in asked]
    with pytest.raises(InputError, match="takes 100"):
        attentive.add("1" * 101 + "+1")
