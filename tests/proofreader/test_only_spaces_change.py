"""The rules must hold whatever the network says, so most tests use the two extreme thresholds."""

import re
import unicodedata

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import SENTENCES

PIECES = [*"가나는을다요.,/@_-3aZ", " ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u3000", "\u200d"]
PIECES += [
    "\u0301",
    "\u1100",
    "\u1161",
    "\u11a8",
    "👍🏽",
    "🇰🇷",
    "\u0600",
    "http://",
    ".txt",
    "\ud800",
]
ANY_TEXT = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)
THRESHOLDS = st.sampled_from([0, 0.5, 1])


def eager(spacer, text, **options):
    """A space wherever one is allowed."""
    return spacer.space(text, threshold=0, **options).text


def clusters(text):
    return [cluster for cluster in regex.findall(r"\X", text) if cluster != " "]


@settings(max_examples=600)
@given(ANY_TEXT, THRESHOLDS)
def test_nothing_but_spaces_changes(spacer, text, threshold):
    result = spacer.space(text, threshold=threshold).text
    assert result.replace(" ", "") == text.replace(" ", "")
    assert clusters(result) == clusters(text)
    for before, after in zip(text.splitlines(), result.splitlines(), strict=True):
        assert re.match(r"\s*", before)[0] == re.match(r"\s*", after)[0]
        assert re.search(r"\s*$", before)[0] == re.search(r"\s*$", after)[0]
        if not regex.search(r"\p{Hangul}", before):
            assert after == before


@given(ANY_TEXT, THRESHOLDS)
def test_keep_spaces_only_adds(spacer, text, threshold):
    result = iter(spacer.space(text, keep_spaces=True, threshold=threshold).text)
    assert all(character in result for character in text)


@given(st.lists(st.sampled_from([*SENTENCES, "", "abc", "가" * 200]) | ANY_TEXT, max_size=5))
def test_a_line_does_not_depend_on_the_others(spacer, lines):
    alone = [spacer.space(line).text for line in lines]
    assert spacer.space("\n".join(lines)).text == "\n".join(alone)


@pytest.mark.parametrize(
    "whole",
    [
        "https://example.com/a?b=1",
        "https://ko.wikipedia.org/wiki/대한민국",
        "https://ko.wikipedia.org/wiki/바람과함께사라지다_(영화)",
        "https://example.com/2024년/사업보고서?검색어=서울날씨&p=2",
        "http://한국인터넷진흥원.kr/새소식",
        "www.한국관광공사.com",
        "example.com/우리동네/맛집",
        "first.last+tag@example.co.kr",
        "help@우리회사.kr",
        "3.14",
        "1,250,000",
        "2024-03-05",
        "12:30",
        "S-Oil",
        "iPhone15",
        "C++",
        "$5",
        "report_v2.final.pdf",
        "7월_회의자료_최종본.hwp",
        "C:\\문서\\지난해보고서.xlsx",
        "👨‍👩‍👧",
        "🇰🇷",
        "café",
    ],
)
def test_is_never_split(spacer, whole):
    for text in (f"자세한내용은{whole}에서확인하세요", f"자세한 내용은 {whole} 참고하세요"):
        result = eager(spacer, text)
        assert whole in result
        assert result.startswith("자 세 한 내 용 은")
        assert result.endswith("하 세 요")


def test_the_korean_around_a_url_is_spaced(spacer):
    for url in ("https://example.com/a?b=1", "https://ko.wikipedia.org/wiki/대한민국"):
        assert (
            spacer.space(f"자세한내용은{url}에서확인하세요").text
            == f"자세한 내용은 {url}에서 확인하세요"
        )


@pytest.mark.parametrize("name", ["https://example.com/별을쫓는아이다", "최종보고서.hwp"])
def test_an_address_that_stands_alone_is_whole(spacer, name):
    assert eager(spacer, name) == name
    assert name in eager(spacer, f"여기 {name} 봐")


def test_no_space_goes_beside_a_terminals_colour_code(spacer):
    assert eager(spacer, "\x1b[32m간다\x1b[0m") == "\x1b[32m간 다\x1b[0m"


def test_the_korean_between_two_addresses_is_spaced(spacer):
    for last in ("help@example.com", "b.pdf"):
        assert eager(spacer, f"a_1.hwp를쓴것은{last}로") == f"a_1.hwp 를 쓴 것 은 {last} 로"


def test_spaces_that_must_stay(spacer):
    text = "  New York 에 서 3 4 개\t와 https://a.com/ 참고  \r\n\r\nno  Korean ,here\n"
    expected = "  New York에서3 4개\t와 https://a.com/ 참고  \r\n\r\nno  Korean ,here\n"
    assert spacer.space(text, threshold=1).text == expected


def test_decomposed_hangul_is_spaced_like_composed(spacer):
    text = "\n".join(SENTENCES).replace(" ", "")
    decomposed = spacer.space(unicodedata.normalize("NFD", text)).text
    assert decomposed == unicodedata.normalize("NFD", spacer.space(text).text)
