"""A list's entries are found however a person or a spreadsheet has written them down."""

import pytest

from seqdemo.proofreader.deciding.words import WordList, entries_in

TYPED, KEPT = "나는학교에간다", "나는 학교에간다"


def test_commas_and_semicolons_separate_entries_but_not_thousands():
    typed = '김철수, 이영희,1,000원 샵\r\n"서울 숲";레벨1,2호선，3,4；5;000\n\n김철수'
    expected = ["김철수", "이영희", "1,000원 샵", "서울 숲", "레벨1", "2호선", "3", "4", "5", "000"]
    assert entries_in(typed) == expected


@pytest.mark.parametrize("between", [";", "; ", ",", "\t", "\r\n"])
def test_a_text_and_a_file_are_read_alike(spacer, tmp_path, between):
    text = f'김철수{between}"학교에간다"{between}\r\n'
    assert spacer.space(TYPED, words=text).text == KEPT
    for name in "words.txt", "words.csv":
        (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
        assert spacer.space(TYPED, words=tmp_path / name).text == KEPT


def test_a_line_with_a_comma_is_an_entry_too_but_a_tables_row_is_not(spacer, tmp_path):
    for name, expected in ("words.txt", "사과,배를 샀다"), ("words.csv", "사과, 배를 샀다"):
        (tmp_path / name).write_text("사과,배\n", encoding="utf-8")
        assert (
            spacer.space("사과, 배를 샀다", words=WordList.read(tmp_path / name)).text == expected
        )
