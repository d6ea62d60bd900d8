import random

import numpy as np
import pytest

from seqdemo import Adder, InputError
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


def test_its_twin_is_as_large_and_as_long_trained_and_fails():
    ours, twin = (open_model(f"addition-{n}").history() for n in ("attention", "no-attention"))
    assert ours.parameters <= twin.parameters < 1.05 * ours.parameters
    assert ours.curve[-1].step == twin.curve[-1].step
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
