import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo import InputError
from tests.helpers import SENTENCES


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("회의는 3 월 9 일에 40 분 동안 열린다", "회의는 3월 9일에 40분 동안 열린다"),
        ("전 화 번 호", "전화번호"),
        ("나는  학   교에    간다.  너도  가니?", "나는 학교에 간다. 너도 가니?"),
        ("  - 준비 물 :  `a  b`  \t끝", "  - 준비물 :  `a  b`  \t끝"),
        ("주소 는  https://example.com/새소식  참고", "주소는 https://example.com/새소식 참고"),
        ("New  York 에 간다\nno  Korean", "New York에 간다\nno  Korean"),
    ],
)
def test_spaces_between_words_count_for_nothing(spacer, typed, right):
    result = spacer.space(typed, reset_spaces=True)
    assert result.text == result.text_with(result.changes) == right
    assert result.added + result.removed == len(result.changes)


@given(st.sampled_from(SENTENCES), st.data())
def test_the_result_does_not_depend_on_the_typed_spaces(spacer, sentence, data):
    syllables = [one for one in sentence if "가" <= one <= "힣"]
    typed = "".join(one + " " * data.draw(st.integers(0, 3)) for one in syllables).rstrip()
    assert spacer.space(typed, reset_spaces=True).text == spacer.space("".join(syllables)).text


def test_spaces_cannot_be_both_kept_and_reset(spacer):
    with pytest.raises(InputError, match="not both"):
        spacer.space("가", keep_spaces=True, reset_spaces=True)


def test_a_trial_takes_a_short_line_and_one_with_english_as_unspaced(spacer):
    assert spacer.test("밥 먹자\n우리는 New York 여행 계획을 세웠다").f1 == 1
