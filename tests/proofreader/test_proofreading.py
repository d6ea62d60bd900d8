import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo import Spacer
from seqdemo.proofreader.explaining.reasons import explanation
from seqdemo.proofreader.gaps.kinds import KINDS
from seqdemo.proofreader.gaps.layout import NEARBY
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


@pytest.mark.parametrize("right", ["엄마 사랑해", "밥 먹자", "확인 부탁드려요", "잘 자요"])
def test_a_short_message_is_spaced(spacer, right):
    assert spacer.space(right.replace(" ", "")).text == right


@pytest.mark.parametrize(
    "word", ["김하늘", "서울특별시", "환경설정", "트랜잭션모드", "고맙습니다", "크로아티아"]
)
def test_a_single_word_or_name_on_its_line_stays(spacer, word):
    assert spacer.space(word).text == word


def test_a_space_before_a_noun_of_place_is_not_called_a_free_choice(spacer):
    first = spacer.space("표안의내용을모두지운다").changes[0]
    assert (first.before, first.kind) == ("표", "word")


def test_a_free_gap_is_still_decided_where_nobody_typed_spaces(spacer):
    assert "여행 계획" in spacer.space("동생은어제부터여행계획을세우느라바쁘다").text


def test_sloppy_typing_far_away_in_the_line_costs_no_trust(spacer):
    careful = " ".join(SENTENCES[:5])
    assert len(careful) > NEARBY
    text = f"{careful} 정부는 경제성장 속도를 발표했다."
    assert (
        spacer.space(f"나는어제친 구와밥을먹 었다. {text}").text
        == f"나는 어제 친구와 밥을 먹었다. {text}"
    )


def test_a_typed_space_settles_the_gap_beside_it(spacer):
    for text in ("아버지가 방에 들어가신다", "아버지 가방에 들어가신다"):
        assert spacer.space(text).text == text


@pytest.mark.parametrize(
    ("typed", "right", "word"),
    [
        ("자료를 꼼꼼히 살펴 봤습니다", "자료를 꼼꼼히 살펴봤습니다", "살펴보다"),
        ("우리는 그 동안 잘 지냈다", "우리는 그동안 잘 지냈다", "그동안"),
        ("나이와 상관 없이 신청할 수 있다", "나이와 상관없이 신청할 수 있다", "상관없이"),
    ],
)
def test_a_dictionary_words_reason_names_it(spacer, typed, right, word):
    result = spacer.space(typed)
    (change,) = result.changes
    assert (result.text, change.kind, change.word) == (right, "one-word", word)
    assert all(word in explanation(change, language) for language in ("en", "ko", "ja"))


@pytest.mark.parametrize(
    "text",
    [
        "각 셰이더는 프래그먼트마다 한 번 실행됩니다.",
        "가로다니 마을은 나루터에서 가깝다.",
        "그 영화 본 사람 있어?",
        "오랫만에 친구를 만났다.",
        "이번에 정 교수가 새 책을 냈다.",
        "국회 의원이 고속 도로를 달렸다.",
        "식당을 운영하는데 손님이 없다.",
        "세 수를 모두 곱한다.",
        "집에 갈 준비 하고 있어.",
        "무슨 생각 하고 있니?",
        "그 어 제가 말씀드린 것은 그게 아닙니다.",
    ],
)
def test_text_that_only_looks_like_a_spacing_slip_stays(spacer, text):
    assert spacer.space(text).text == text


@pytest.mark.parametrize("least", [0.9, 0.999])
def test_min_confidence_keeps_the_surer_changes_in_both_directions(spacer, least):
    text = "\n".join(
        sloppy(sentence, 0.3, 0.1, seed) for seed, sentence in enumerate(SENTENCES * 5)
    )
    every, surer = (spacer.space(text, min_confidence=one) for one in (0.5, least))
    assert min(change.confidence for change in surer.changes) >= least
    assert 0 < surer.added <= every.added and 0 < surer.removed <= every.removed
    assert len(surer.changes) < len(every.changes)
    assert max(one.confidence for one in surer.suggestions) > 0.5


def sloppy(sentence, dropped, added, seed):
    rng = random.Random(seed)
    return "".join(
        " " * (rng.random() >= dropped) if one == " " else one + " " * (rng.random() < added)
        for one in sentence
    )


@settings(max_examples=120)
@given(
    st.lists(
        st.sampled_from([*SENTENCES, LETTER, "\n", '"정말"', "`x`", "(3개)", "월 화"]), max_size=5
    ),
    st.sampled_from([(0, 0), (0.2, 0.05), (0.6, 0), (1, 0), (0.5, 0.5), (0, 1)]),
    st.integers(0, 999),
    st.sampled_from(
        [
            {},
            {"min_confidence": 0.9},
            {"threshold": 0.8},
            {"ignore": ["word"]},
            {"keep_spaces": True},
            {"reset_spaces": True},
            {"words": ["지난주말", "대학 생"]},
        ]
    ),
)
def test_a_second_run_changes_nothing(spacer, parts, damage, seed, options):
    once = spacer.space(sloppy(" ".join(parts), *damage, seed), **options).text
    assert spacer.space(once, **options).text == once


def test_the_judge_serves_a_spacer_of_the_first_format():
    spacer = Spacer.load(Path(__file__).parent.parent / "format_1" / "spacer")
    text = " ".join(SENTENCES)
    alone = spacer.space(text.replace(" ", "")).tags != spacer.space(text).gaps["typed"]
    assert len(spacer.space(text).changes) < alone.sum() / 3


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
    held_back = spacer.space("나도 할수 있다", min_confidence=1)
    assert not held_back.changes
    assert held_back.text_with(held_back.suggestions) == "나도 할 수 있다"


def test_a_word_lists_change_gets_no_grammatical_reason(spacer):
    (change,) = spacer.space("나는 학교에 간다", words=["학교에간다"]).changes
    assert (change.decided_by, change.kind, change.confidence) == ("word list", None, 1)
