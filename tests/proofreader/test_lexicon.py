import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo.models.judge.network import EVIDENCE, LONGEST
from seqdemo.models.spacing.tags import to_codes
from seqdemo.proofreader.deciding.dictionary import Dictionary
from seqdemo.proofreader.deciding.judge import Text
from seqdemo.proofreader.deciding.lexicon import WORD, Strings
from seqdemo.proofreader.gaps.layout import Layout
from train.judge.counting import count_lexicon

DICTIONARY = Dictionary(["그중", "그중간"], ["살펴보다", "빠져들다", "올려놓다", "잘하다"])


@pytest.mark.parametrize(
    ("left", "right", "word"),
    [
        ("그", "중에서", "그중"),
        ("그", "중간에", "그중간"),
        ("살펴", "봤다", "살펴보다"),
        ("살펴", "봅시다", "살펴보다"),
        ("빠져", "든다", "빠져들다"),
        ("올려", "놓고", "올려놓다"),
        ("잘", "했다", "잘하다"),
        ("살펴", "주세요", None),
        ("그중", "하나", None),
    ],
)
def test_a_headword_is_found_in_its_inflected_forms(left, right, word):
    assert DICTIONARY.word_across(left, right) == word


@given(st.text("가나다", max_size=9), st.text("가나다", min_size=1, max_size=9))
def test_a_strings_key_does_not_depend_on_its_place(before, string):
    def key(text, start):
        return Strings(to_codes(text)).keys(WORD, np.array([start]), np.array([len(text)]))

    assert key(before + string, len(before)) == key(string, 0) != key(string + "가", 0)


def test_the_evidence_tells_how_often_the_pieces_stand_apart_and_joined():
    lexicon = count_lexicon(["어느 정도\n" * 40, "어느정도\n" * 5 + "어느새\n"], DICTIONARY)
    text = Text.as_typed(Layout("그건 어느정도 맞다\n어느 새"))
    often, never = lexicon.evidence(*text.around(np.array([3, 9]))) * LONGEST
    assert len(often) == EVIDENCE
    assert often[:3].tolist() == [6, 6, 3]  # the binary digits of 40, 40 and 5
    assert never[:3].tolist() == [6, 0, 0]
    assert (often[-2:].tolist(), never[-2:].tolist()) == ([2, 2], [2, 1])
