import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import SENTENCES

PARAGRAPH = " ".join(SENTENCES[:3] + SENTENCES[4:5])


def cut(text, width):
    return [text[start : start + width].strip() for start in range(0, len(text), width)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [21, 27, 38])
def test_breaks_inside_words_and_between_them(spacer, width, line_end):
    for lines in (cut(PARAGRAPH, width), textwrap.wrap(PARAGRAPH, width + 4)):
        assert spacer.unwrap(line_end.join([*lines, ""])) == PARAGRAPH + line_end


def test_headings_lists_tables_and_blank_lines_stay(spacer):
    wrapped = "\n".join(cut(PARAGRAPH, 30))
    page = "제1장 개요\n{0}\n\n\n# {1}\n1. {1}\n- {1}\n(2) {1}\n{1}\t{1}\n{1}\n\n사과\n배\n"
    long_line = "주말마다 도서관에서 아이들에게 책을 읽어 주는 일"
    assert spacer.unwrap(page.format(wrapped, long_line)) == page.format(PARAGRAPH, long_line)


def test_a_list_item_and_an_english_sentence_are_joined(spacer):
    item = "- 동생이 냉장고에 있던 케이크를 몰래 먹었\n  다고 한다.\n"
    assert spacer.unwrap(item) == "- 동생이 냉장고에 있던 케이크를 몰래 먹었다고 한다.\n"
    english = "The spacer knows next to nothing of\nEnglish, but it keeps two words\napart."
    assert spacer.unwrap(english) == english.replace("\n", " ")


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("120", "350"),
        ("ANY", "WARRANTY"),
        ("Windows", "11"),
        ("café", "été"),
        ("Москва", "Россия"),
        ("15%", "20%"),
    ],
)
def test_a_number_or_foreign_word_is_never_fused_with_the_next(spacer, above, below):
    first, last = "표에 적힌 내용을 차례대로 옮겨 적으면 ", " 순서가 된다."
    assert spacer.unwrap(f"{first}{above}\n{below}{last}") == f"{first}{above} {below}{last}"


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*SENTENCES, "\n", "\r\n", " ", "1. ", "\u200b" * 40]) | st.text()))
def test_only_white_space_changes(spacer, parts):
    text = "".join(parts)
    assert "".join(spacer.unwrap(text).split()) == "".join(text.split())


def unwrapped(spacer, above, below):
    first, last = "안내문의 맨 아래 표에 적힌 내용을 차례대로 옮겨 적으면 ", " 순서가 된다."
    return spacer.unwrap(f"{first}{above}\n{below}{last}").removeprefix(first).removesuffix(last)


@pytest.mark.parametrize(
    "whole",
    [
        "1,250,000원",
        "010-1234-5678",
        "02-555-0199",
        "+82-10-1234-5678",
        "1588-0000",
        "2031-04-02",
        "9:30",
        "https://example.com/docs/start-here?page=2&lang=ko",
        "www.example.co.kr/a_b",
        "a@example.com",
        "D:\\work\\report_2031.hwp",
    ],
)
def test_a_number_or_address_is_mended_wherever_it_was_cut(spacer, whole):
    apart = [
        at for at in range(1, len(whole)) if unwrapped(spacer, whole[:at], whole[at:]) != whole
    ]
    assert [whole[:at] for at in apart] == []


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("표 1", "2,500원"),
        ("1,250", "350"),
        ("120,", "350,"),
        ("2031-04-02", "10시"),
        ("010-1234-5678", "02-555-0199"),
        ("https://example.com/a", "https://example.com/b"),
        ("https://example.com/a", "Python"),
        ("https://example.com/a", "and so on"),
        ("https://example.com/", "참고"),
        ("GitHub", "example.com/a"),
        ("문의", "help@example.com"),
    ],
)
def test_what_only_follows_a_number_or_address_stays_apart(spacer, above, below):
    assert unwrapped(spacer, above, below) == f"{above} {below}"


def test_a_sentence_is_not_joined_to_a_latin_word_as_to_an_extension(spacer):
    assert unwrapped(spacer, "됩니다.", "class") == "됩니다. class"


@pytest.mark.parametrize("term", ["배송 조회", "배송조회"])
def test_a_break_where_both_are_right_follows_the_rest_of_the_text(spacer, term):
    sentence = f"주문한 물건이 어디쯤 왔는지 궁금하면 {term} 화면을 열어 본다."
    broken = sentence.replace(term, "배송\n조회")
    text = "\n\n".join([broken, *[sentence.replace("을 열어", "을\n열어")] * 8])
    assert spacer.unwrap(text).startswith(sentence)
