import unicodedata

import numpy as np
import pytest

from seqdemo import InputError
from seqdemo.spacing.tags import Comparison
from tests.helpers import SENTENCES


def test_spaces_everyday_sentences(spacer):
    assert spacer.test("\n".join(SENTENCES)).f1 > 0.95


def test_leaves_correct_text_alone(spacer):
    assert spacer.space("\n".join(SENTENCES)).text == "\n".join(SENTENCES)


def test_overrules_a_wrong_space_unless_told_to_keep_it(spacer):
    result = spacer.space("나는 학 교에간다")
    assert (result.text, result.added, result.removed) == ("나는 학교에 간다", 1, 1)
    assert result.tag_text() == "0100100"
    assert spacer.space("나는 학 교에간다", keep_spaces=True).text == "나는 학 교에 간다"


@pytest.mark.parametrize(
    ("right", "slip"), [("예정입니다", "예정입 니다"), ("예산을 늘", "예산을늘")]
)
def test_a_lone_slip_in_a_careful_paragraph_is_fixed(spacer, right, slip):
    paragraph = " ".join(SENTENCES)
    assert right in paragraph
    assert spacer.space(paragraph.replace(right, slip)).text == paragraph


def test_a_long_line_has_no_seams(spacer):
    short, long = (spacer.test(" ".join(SENTENCES * n)).f1 for n in (1, 1_400))
    assert long == pytest.approx(short, abs=0.01)


def test_a_higher_threshold_gives_fewer_spaces(spacer):
    text = "".join(SENTENCES).replace(" ", "")
    added = [spacer.space(text, threshold=t).added for t in (0.001, 0.5, 1)]
    assert added[0] > added[1] > added[2] == 0


def test_a_trial_marks_the_misses(spacer):
    trial = spacer.test("나 는 학교에간다")
    assert trial.result.text == "나는 학교에 간다"
    assert (trial.result.added, trial.result.removed) == (1, 1)
    assert trial.f1 == Comparison.of("나 는 학교에간다", trial.result.text).f1 == 0.5


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("나는학교에간다", ["학교에간다"], "나는 학교에간다"),
        ("나는학교에간다", ["학 교"], "나는 학 교에 간다"),
        ("나는 학교에 간다", ["학교에간다"], "나는 학교에간다"),
        ("나는학교에간다", ["학 교", "학교에"], "나는 학교에 간다"),  # the longer entry wins
        ("나는학교에간다", unicodedata.normalize("NFD", "\n 학  교 \r\n"), "나는 학 교에 간다"),
        ("아버지가 방에 계신다", ["가방"], "아버지가 방에 계신다"),
        ("학\n교", ["학교"], "학\n교"),
        ("iPhone15를 샀다", ["iPhone 15"], "iPhone 15를 샀다"),
        ("http://a.com/iPhone15 참고", ["iPhone 15"], "http://a.com/iPhone15 참고"),
    ],
)
def test_word_lists(spacer, text, words, expected):
    assert spacer.space(text, words=words).text == expected


def test_influence_agrees_with_the_result_and_is_local(spacer):
    text = "동생이냉장고에있던케이크를몰래먹었다"
    influence = spacer.influence(text, 6)
    assert influence.probability == pytest.approx(spacer.space(text).probabilities[6], abs=0.02)
    assert abs(np.argmax(np.abs(influence.weights)) - influence.position) <= 2


def test_neighbours(spacer):
    found = dict(spacer.neighbours("을", 20))
    assert "를" in found
    assert "을" not in found
    with pytest.raises(InputError, match="doesn't know"):
        spacer.neighbours("🦉")
