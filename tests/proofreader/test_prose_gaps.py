"""In text that has spaces, only a listed gap may change. Extreme thresholds ask for them all."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo.models.spacing.tags import CODE

SIGNS = [*"=<>♪□■○※→·/\\^+-:;&~😀★①ㅇ", "==", "!=", "->", "::", "ㅋㅋ", "^^"]
GAPS = st.sampled_from(["", " "])


@given(st.sampled_from(SIGNS), GAPS, GAPS, st.sampled_from([0, 0.5, 1]))
def test_the_gaps_beside_a_sign_stay(spacer, sign, before, after, threshold):
    near = f"다{before}{sign}{after}그"
    result = spacer.space(f"여기에 적는{near}리고 끝낸다", threshold=threshold).text
    assert near in result


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("비가 왔다.그래서 집에 있었다.", "비가 왔다. 그래서 집에 있었다."),
        ("비가 왔지만,우리는 떠났다 .", "비가 왔지만, 우리는 떠났다."),
        ("그는 “좋다” 라고 말했다.", "그는 “좋다”라고 말했다."),
        ('오늘은 "아주"기분이 좋아요.', '오늘은 "아주" 기분이 좋아요.'),
        ("서울(한국) 에서 열린다.", "서울(한국)에서 열린다."),
        (f"먼저 {CODE} 를 읽습니다.", f"먼저 {CODE}를 읽습니다."),
    ],
)
def test_a_sentences_own_signs_are_fixed(spacer, typed, right):
    assert spacer.space(typed).text == right


def test_an_opening_quote_is_no_closing_one(spacer):
    assert '"정' in spacer.space('그는 어제"정말" 좋다고 했다', threshold=0).text


@pytest.mark.parametrize(
    "row",
    [
        "방향은 동 서 남 북 가운데 하나다.",
        "성별: 남 여",
        "메달: 금 은 동",
        "수 우 미 양 가",
        "성 명: 홍길동",
        "접수일 2031년 월 일 접수자",
        "등급은 상 중 하 가운데 고릅니다.",
        "□ 예 □ 아니요",
    ],
)
def test_rows_of_syllables_and_a_forms_blanks_stay(spacer, row):
    assert spacer.space(row).text == row


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("안 녕 하 세 요", "안녕하세요"),
        ("나는 학 교 에 간다", "나는 학교에 간다"),
        ("어제 는 비 가 왔 다", "어제는 비가 왔다"),
        ("동생 이 집 에 갔 다", "동생이 집에 갔다"),
        ("나도 갈 수 도 있다", "나도 갈 수도 있다"),
        ("그 는 “ 좋 다 ” 고 말 했 다 .", "그는 “좋다”고 말했다."),
        (
            "그는웃으며“정말좋다”고말했다.우리도웃었다.",
            "그는 웃으며 “정말 좋다”고 말했다. 우리도 웃었다.",
        ),
    ],
)
def test_text_in_pieces_or_without_spaces_gets_all_its_spaces(spacer, typed, right):
    assert spacer.space(typed).text == right
