"""Plain text holds things that are no prose. They stay whole, whatever the network says."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo.proofreader.gaps import pieces
from seqdemo.proofreader.gaps.names import find_names
from tests.helpers import SENTENCES


@pytest.mark.parametrize(
    "whole",
    [
        "#비오는날의산책 #1일1그림",
        "@달리는거북이",
        "{고객이름}",
        "{{ 주문 번호 }}",
        "${남은시간}",
        "{\\i1}",
        '<img alt="푸른바다사진">',
        "</span><br/>",
        "<!-- 나중에고칠것 -->",
        "&amp;",
        "&#44032;",
        "%(사용자이름)s",
        "%1$d",
        "\\n",
        "`회원목록을읽는다()`",
        "](자료/설치하는방법)",
        "**",
        "~~",
        "|",
        "\ufffc",
    ],
)
@pytest.mark.parametrize("threshold", [0, 1])
def test_markup_is_neither_split_nor_padded(spacer, whole, threshold):
    for near in (f"다 {whole} 그", f".{whole}(", f"다{whole} 그"):
        result = spacer.space(f"여기에 적는{near}리고 끝낸다", threshold=threshold).text
        # Inline code is a word, which a particle may join.
        assert (near.removesuffix(" 그") if whole[0] == "`" else near) in result


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<b>오늘은비가온다</b>", "<b>오늘은 비가 온다</b>"),
        ("그건 *아주큰문제*였다", "그건 *아주 큰 문제*였다"),
        ("[설치하는방법](도움말/처음설치)을읽는다", "[설치하는 방법](도움말/처음설치)을 읽는다"),
        ("영화<집으로가는길>을봤다", "<집으로 가는 길>을 봤다"),  # a title, not a tag
        ("나는C#을배우고있다", "나는 C#을 배우고 있다"),
        ("성  명      홍길동", "성  명      홍길동"),
        ("참 가 자 는 3 5 0 명 입 니 다 .", "참가자는 350명입니다."),
        ("월 화 수 1 2 3", "1 2 3"),
        ("정답은 1 2 3 순서입니다", "정답은 1 2 3 순서입니다"),
        (
            "신청은https://example.com/b에서하시고문제가있으면알려주십시오02-000-0000",
            "신청은 https://example.com/b에서 하시고 문제가 있으면",
        ),
        (
            "지도는https://example.com/wiki/제주도에서보시고궁금한것은저에게물으세요",
            "지도는 https://example.com/wiki/제주도에서 보시고 궁금한 것은 저에게 물으세요",
        ),
        ("제가보낸파일은최종보고서.hwp입니다", "제가 보낸 파일은 최종보고서.hwp입니다"),
    ],
)
def test_the_prose_around_it_is_spaced(spacer, text, expected):
    assert expected in spacer.space(text).text


@pytest.mark.parametrize("invisible", "\u200b\u2060\ufeff\u00ad\u200e")
def test_an_invisible_character_changes_nothing(spacer, invisible):
    for text in (
        "비가_그치면떠난다",
        "비가 _그치면떠난다",
        "비가_ 그치_면떠난다",
        "_비가그치면떠난다",
    ):
        result = spacer.space(text.replace("_", invisible)).text
        assert result.replace(invisible, "") == "비가 그치면 떠난다"


def test_the_search_for_addresses_looks_at_each_place_a_few_times():
    class Counted(np.ndarray):
        looks = 0

        def __getitem__(self, index):
            Counted.looks += 1
            return super().__getitem__(index)

    text = "보기http://a.com/" + "을를에" * 30_000
    spans = find_names(text, np.zeros(len(text) + 1, bool).view(Counted), [])
    assert spans == [(2, len(text))]
    assert Counted.looks < 2 * len(text)


@settings(max_examples=25)
@given(st.lists(st.sampled_from([*SENTENCES, "\n", "\r\n", " ", "👍🏽", "비가온다"]), max_size=40))
def test_cutting_a_text_into_pieces_loses_nothing(spacer, parts):
    text = "".join(parts)
    whole = spacer.space(text, threshold=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE", 97)
        patch.setattr(pieces, "OVERLAP", 90)
        cut = spacer.space(text, threshold=0)
    assert cut.gaps["position"].tolist() == whole.gaps["position"].tolist()
    assert cut.text == cut.text_with(cut.changes)
    assert cut.text.replace(" ", "") == text.replace(" ", "")


def test_memory_for_a_long_line_grows_only_with_its_result(spacer):
    def peak(repeats):
        text = "가 " + "ab cd " * repeats
        tracemalloc.start()
        assert spacer.space(text).text.endswith(text[2:])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert (peak(300_000) - peak(100_000)) / (200_000 * 6) < 30  # bytes a character


def test_a_long_line_is_cut_at_the_same_characters_however_it_is_spaced():
    def cuts(text):
        return [[len(text[:at].replace(" ", "")) for at in one] for one in pieces.cut_pieces(text)]

    spaced = " ".join(SENTENCES * 900)
    assert len(cuts(spaced)) > 2
    assert cuts(spaced) == cuts(spaced.replace(" ", ""))
