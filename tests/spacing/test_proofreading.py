import numpy as np
import pytest

from seqdemo.spacing.kinds import KINDS
from seqdemo.spacing.proofreading import REACH, combine
from tests.helpers import SENTENCES

LETTER = (
    "저는 서울에 사는 대학생 입니다. 지난 주말에는 친구와 영화를 보러갔습니다. "
    "표가 없어서 한 시간을 기다릴 수 밖에 없었지만 영화는 아주 좋았습니다. "
    "다음에는 가족과 함께 가고싶습니다. 읽어 주셔서 감사 합니다."
)


def test_a_letter_gets_its_five_fixes_and_their_reasons(spacer):
    result = spacer.space(LETTER)
    assert [(c.before[-2:], c.removed, c.kind, c.article) for c in result.changes] == [
        ("학생", 1, "particle", 41),
        ("보러", 0, "word", 2),
        (" 수", 1, "particle", 41),
        ("가고", 0, "auxiliary", 47),
        ("감사", 1, "suffix", 2),
    ]
    assert all(c.reason and c.example and c.confidence > 0.5 for c in result.changes)
    assert not spacer.space(result.text).changes


@pytest.mark.parametrize(
    ("typed", "right", "kind"),
    [
        ("들을 수록 좋은 노래다", "들을수록 좋은 노래다", "ending"),
        ("방학 때 한달 동안 쉬었다", "방학 때 한 달 동안 쉬었다", "unit"),
        ("나도 할수 있다고 말했다", "나도 할 수 있다고 말했다", "dependent-noun"),
        ("배가 불러서 밥을 안먹었다", "배가 불러서 밥을 안 먹었다", "negation"),
        ("어제 박지훈씨가 찾아왔다", "어제 박지훈 씨가 찾아왔다", "name"),
        ("이 값을 config 에 적는다", "이 값을 config에 적는다", "particle"),
    ],
)
def test_fixes_a_slip_and_names_its_kind_unless_told_to_ignore_it(spacer, typed, right, kind):
    result = spacer.space(typed)
    assert (result.text, [change.kind for change in result.changes]) == (right, [kind])
    assert spacer.space(typed, ignore=[kind]).text == typed
    assert spacer.space(typed, ignore=set(KINDS) - {kind}).text == right


@pytest.mark.parametrize(
    "both", ["알려_줘", "읽어_보았다", "사범_대학", "자연_보호 단체", "30_명이", "비가 올_듯하다"]
)
@pytest.mark.parametrize("frame", ["{}", "{}, 그는 웃으며 적었다.", "나도 할 수 있다. {}"])
def test_the_writers_choice_stands_where_both_are_right(spacer, both, frame):
    for space in ("", " "):
        text = frame.format(both.replace("_", space))
        assert spacer.space(text).text == text


def test_a_free_gap_is_still_decided_where_nobody_typed_spaces(spacer):
    assert "경제 성장" in spacer.space("정부는내년에도경제성장이이어질것으로보고있다").text


def test_sloppy_typing_far_away_in_the_line_costs_no_trust(spacer):
    careful = " ".join(SENTENCES[:5])
    assert len(careful) > REACH
    text = f"{careful} 정부는 경제성장 속도를 발표했다."
    assert (
        spacer.space(f"나는어제친 구와밥을먹 었다. {text}").text
        == f"나는 어제 친구와 밥을 먹었다. {text}"
    )


def test_a_typed_space_settles_the_gap_beside_it():
    # The space is after 지 or after 가, but not after both.
    alone, after_none, after_space = [0, 1], [0, 12], [0, -12]
    logits, both_open = np.float32([alone, after_none, after_space]), np.array([True, True])
    assert (combine(logits, np.array([50, 1]), both_open) > 0.5).tolist() == [True, False]
    assert (combine(logits, np.array([1, 50]), both_open) > 0.5).tolist() == [False, True]


def test_changes_know_their_place_and_can_be_picked(spacer):
    result = spacer.space("첫 줄\r\n\t나는 학 교에간다\n")
    joined, split = result.changes
    assert (joined.line, joined.column, joined.before, joined.after) == (
        2,
        6,
        "나는 학",
        "교에간다",
    )
    assert result.text_with([split]) == "첫 줄\r\n\t나는 학 교에 간다\n"
    assert result.text_with([]) == result.source


def test_a_change_too_doubtful_to_make_is_suggested(spacer):
    chance = spacer.space("나도 할수 있다").changes[0].confidence
    held_back = spacer.space("나도 할수 있다", threshold=min(1, chance + 1e-6))
    assert not held_back.changes
    assert held_back.text_with(held_back.suggestions) == "나도 할 수 있다"


def test_a_word_lists_change_gets_no_grammatical_reason(spacer):
    (change,) = spacer.space("나는 학교에 간다", words=["학교에간다"]).changes
    assert (change.decided_by, change.kind, change.confidence) == ("word list", None, 1)
