"""Limits and thresholds that everyday input never meets, each tried from both sides."""

import time
from types import SimpleNamespace

import numpy as np
import pytest

from seqdemo import Adder, InputError, Sampling
from seqdemo.errors import ModelError
from seqdemo.models.addition.question import parse_question
from seqdemo.models.gates import telling_cells
from seqdemo.models.text.sampling import distribution
from seqdemo.proofreader.deciding.unwrapping import unwrap
from seqdemo.textfiles import decode
from seqdemo.web.views import desks
from seqdemo.web.views.visitors import Visitors


def test_the_repetition_penalty_forgets_a_token_after_32_others():
    def odds_of_token_0(others):
        chances = distribution(
            np.zeros(3), Sampling(temperature=1, repetition_penalty=2), [0] + [1] * others
        )
        return chances[0] / chances[2]

    assert (odds_of_token_0(31), odds_of_token_0(32)) == pytest.approx((0.5, 1))


@pytest.mark.parametrize(("correlation", "found"), [(0.2, 0), (0.6, 1), (-0.6, 1)])
def test_a_cell_is_telling_only_if_it_clearly_follows_a_feature(correlation, found):
    feature, noise = np.random.default_rng(0).normal(size=(2, 2_000))
    output = correlation * feature + np.sqrt(1 - correlation**2) * noise
    assert len(telling_cells(output[None, :, None], {"feature": feature})) == found


def test_the_longest_numbers_may_have_their_commas_and_are_added_exactly():
    number = "9" + ",999" * 33_333
    assert parse_question(f"{number} + {number}").true_sum == "1" + "9" * 99_999 + "8"


def test_a_full_server_keeps_its_visitors_and_takes_a_new_one_when_they_have_left():
    visitors = Visitors()
    first, *_ = (visitors.get(str(n)) for n in range(500))
    with pytest.raises(InputError, match="busy"):
        visitors.get("one more")
    assert visitors.get("0") is first
    visitors.forget(time.monotonic() + 601)
    assert visitors.get("0") is not first


def test_a_tab_has_half_a_minute_to_reload():
    visitors, start = Visitors(), time.monotonic()
    before = visitors.get("a")
    visitors.heard_from("a", leaving=True)
    visitors.forget(start + 29)
    assert visitors.get("a") is before


def test_the_review_that_was_used_longest_ago_makes_room(monkeypatch):
    monkeypatch.setattr(desks, "_sizes", {})
    monkeypatch.setattr(desks, "_size", lambda _: 0.4 * desks.MAX_BYTES)
    review, (first, second, third) = SimpleNamespace(), (desks.Desk() for _ in range(3))
    tickets = {desk: desk.keep(review) for desk in (first, second)}
    first.find(tickets[first])
    tickets[third] = third.keep(review)
    assert [desk.find(ticket) for desk, ticket in tickets.items()] == [review, None, review]


@pytest.mark.parametrize(
    ("lengths", "lines_left"),
    [([20, 20, 20], 1), ([40, 40, 20, 40, 40], 2), ([8, 8, 8], 3)],
    ids=["full lines", "one that ends early", "a narrow list"],
)
def test_only_a_line_that_reaches_the_edge_of_a_wide_block_is_joined(spacer, lengths, lines_left):
    text = "\n".join(("오늘은날씨가맑아서공원에" * 4)[:length] for length in lengths)
    assert len(unwrap(text, spacer.tagger).splitlines()) == lines_left


def test_korean_that_looks_a_little_like_chinese_is_refused_and_not_misread():
    with pytest.raises(InputError, match="encoding"):
        decode("복도칟읓".encode("cp949"), "a.txt")


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_one_weight_that_is_no_number_makes_a_model_damaged(model_copy, value):
    file = model_copy / "weights.safetensors"
    file.write_bytes(file.read_bytes()[:-2] + np.array(value, "<f2").tobytes())
    with pytest.raises(ModelError, match="not numbers"):
        Adder.load(model_copy)
