import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from seqdemo.models.spacing.features import UNKNOWN_ID, Features
from seqdemo.models.spacing.tagger import MARGIN, WIDTH_STEP, WINDOW, Windows
from seqdemo.models.spacing.tags import Comparison, join_tags, split_tags, to_codes


def test_tag_1_means_that_a_space_follows():
    characters, tags = split_tags(" 나는  간다 ")
    assert (characters, tags.tolist()) == ("나는간다", [0, 1, 0, 0])


@given(st.lists(st.text(st.characters(exclude_characters=" "), min_size=1)))
def test_text_survives_the_round_trip(words):
    assert join_tags(*split_tags(" ".join(words))) == " ".join(words)


def test_f1():
    assert Comparison.of("가 나 다라", "가 나다 라").f1 == 0.5
    assert Comparison.of("가나", "가나").f1 == 1
    assert Comparison.of("가나", "가 나").f1 == 0


def test_features_name_the_character_its_pair_and_its_triple():
    features = Features.count(to_codes("가나다\n" * 5), (10, 10, 10))
    ids = features.ids(to_codes("가나다힣"))
    assert [features.grams[n][ids[1, n] - 1] for n in range(3)] == ["나", "나다", "가나다"]
    assert (ids[3] == UNKNOWN_ID).all()


@given(st.lists(st.integers(1, 700), min_size=1, max_size=5))
def test_each_character_is_decided_once_and_with_context(lengths):
    ends = np.cumsum(lengths)
    windows = list(zip(*Windows.cut(np.stack([ends - lengths, ends], axis=1)), strict=True))
    assert [i for a, b, _, _ in windows for i in range(a, b)] == list(range(ends[-1]))
    for decide_from, decide_to, read_from, width in windows:
        line = np.searchsorted(ends, decide_from, side="right")
        start, end = ends[line] - lengths[line], ends[line]
        assert width <= WINDOW + WIDTH_STEP
        assert read_from <= max(start - 1, decide_from - MARGIN)
        assert read_from + width >= min(end + 1, decide_to + MARGIN)
