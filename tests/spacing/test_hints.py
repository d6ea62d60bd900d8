"""On made-up logits: 12 is sure of a space, -12 sure of none, and up to 4 a mere preference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo.spacing.hints import REACH, sigmoid, weigh_hints
from seqdemo.spacing.layout import Layout


def weigh(text, logits):
    """One logit for a gap stands for all three: it doesn't depend on the gap before."""
    layout = Layout(text)
    rows = np.array([np.broadcast_to(row, 3) for row in logits], np.float32)
    return weigh_hints(layout, rows, ~layout.ends_line) * ~layout.ends_line


def spaced(text, logits):
    return Layout(text).with_spaces(weigh(text, logits) > 0.5)


@pytest.mark.parametrize(
    ("text", "logits", "expected"),
    [
        ("가나다라", [1, -1, 5, 0], "가 나다 라"),  # nothing typed: the network decides
        ("가 나다 라마", [12, 4, 12, -12, 0], "가 나다 라마"),  # in careful text, the typist does
        ("가 나다 라마", [12, 4, -12, 12, 0], "가 나 다라 마"),  # beside clear mistakes, no longer
        ("가 나다\n라 마바", [-12, 12, 0, 12, 4, 0], "가나 다\n라 마바"),  # not from another line
        ("가 나 다 라 마 바 사 아", [-12, -12, 12, -12, -12, -12, -2, 0], "가나다 라마바사아"),
    ],
)
def test_typed_spaces_count_for_as_much_as_the_typing_deserves(text, logits, expected):
    assert spaced(text, logits) == expected


def test_mistakes_far_away_in_the_line_cost_no_trust():
    careful, sure = "가나 " * REACH, [-12, 12] * REACH
    logits = [-12, 12, 12, *sure, 4, 0]
    assert spaced(f"하 나둘 {careful}다라", logits) == f"하나 둘 {careful}다라"


def test_a_typed_space_settles_the_gap_beside_it():
    # The space is after 지 or after 가, but not after both. The rest is plainly unspaced.
    logits = [-12, -12, 0, (3, 12, -12), -12, 12, -12, 12, -12, 0]
    assert spaced("아버지 가방에들어가요", logits) == "아버지 가방에 들어 가요"


@given(st.lists(st.tuples(st.booleans(), st.floats(-100, 100)), min_size=1, max_size=200))
def test_gives_probabilities_and_the_networks_own_where_nothing_is_typed(gaps):
    text = "".join("가 " if typed else "가" for typed, _ in gaps) + "나"
    logits = [logit for _, logit in gaps] + [0]
    weighed = weigh(text, logits)[:-1]
    assert ((weighed > 0) & (weighed <= 1)).all()
    unaided = weigh(f"{text.replace(' ', '')}\n다 라", [*logits, 0, 0])
    np.testing.assert_allclose(unaided[: len(gaps)], sigmoid(np.float32(logits[:-1])))
