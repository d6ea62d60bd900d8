"""Which cells a column's name chooses, in CSV, TSV and XLSX alike.

In these tables, ~ marks a missing space that must be fixed. Any other must stay missing.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.proofreader import documents
from tests.proofreader.documents.samples import fix, xlsx
from tests.proofreader.documents.test_archives import sheet_cells
from tests.proofreader.documents.workbooks import formula, number, with_table

NO_EDITS = np.empty((0, 2), int)
FIRST = "번호,의견\n1,나는~간다\n2,나는~온다\n"
TEXTS = "이름,의견\n김가는이,나는~간다\n"


def workbook(*sheets):
    def cells(line):
        return [number(cell) if cell.isdecimal() else cell for cell in line.split(",")]

    return xlsx(*(list(map(cells, sheet.splitlines())) for sheet in sheets))


def assert_fixed(sheets, **choice):
    old, new = ([sheet.replace("~", gap) for sheet in sheets] for gap in ("", " "))
    fixed = fix(workbook(*old), "a.xlsx", **choice)
    for n in range(1, len(sheets) + 1):
        assert sheet_cells(fixed, n) == sheet_cells(workbook(*new), n)
    if len(sheets) == 1:
        for name, delimiter in ("a.csv", ","), ("a.tsv", "\t"):
            before, after = (text.replace(",", delimiter) for text in (old[0], new[0]))
            assert fix(before, name, **choice) == after


@pytest.mark.parametrize(
    "table",
    [
        FIRST + "\n부서,사는곳\n총무,가는길\n",
        FIRST + "\n,보는제목\n\n부서,사는곳\n\n총무,가는길\n",
        FIRST + "\n부서,사는곳,의견\n총무,가는길,나는~간다\n인사,오는길,나는~온다\n영업,가는길,\n",
        FIRST + "\n지점,사는곳,2024\n서울,가는길,7\n",
        FIRST + "\n번호,의견\n3,나는~간다\n",
        FIRST + "\n,사는곳\n,가는길\n,오는길\n",
        TEXTS + "\n부서,사는곳\n총무,가는길\n",
        "부서,사는곳\n총무,가는길\n인사,오는길\n\n" + FIRST,
        # The same table goes on.
        FIRST + "\n3,가는~길\n4,오는~길\n\n,보는~눈\n",
        FIRST + "\n2분기,\n\n3,가는~길\n\n3분기,\n4,오는~길\n",
        FIRST.replace("\n", "\n\n"),
        TEXTS + "\n이,나는~온다\n박,가는~길\n",
        TEXTS + "\n김가는이,오는~길\n박,가는~길\n",
        "의견\n가는~길\n\n오는~길\n보는~눈\n",
        TEXTS + "\n이,가는~길\n박,나는~온다\n",
        TEXTS + ",\n\n이,가는~길\n박,보는~눈\n최,나는~온다\n" * 2,
        "이름,의견\n김,가는~길\n\n이,오는~길\n박,보는~눈\n",
        "이름,의견\n김,가는~길\n\n이,오는~길\n박,나는~온다\n",
        "이름,의견,비고\n김,나는~간다,하는말\n\n이,오는~길,\n박,나는~온다,\n",
        "이름,의견,비고\n김,나는~간다,\n\n이,오는~길,하는말\n박,나는~온다,하는말\n",
        # Headers that don't look like it.
        "번호,의견,\n1,가는~길,하는말\n2,오는~길,하는말\n",
        "쓴이,홍길동\n번호,의견\n1,가는~길\n",
        "번호,고객,,비고\n,이름,의견,\n1,가는이,오는~길,하는말\n",
    ],
)
def test_a_column_ends_where_its_table_does(table):
    assert_fixed([table], columns="의견")


def in_each_format(table):
    yield table.encode(), "a.csv"
    yield table.replace(",", "\t").encode(), "a.tsv"
    yield workbook(table), "a.xlsx"


CELLS = ["가는길", "빠른 배송", "나는간다", "미정", "5", ""]


@given(
    st.lists(st.tuples(*[st.sampled_from(CELLS)] * 2, st.booleans()), min_size=1, max_size=8),
    st.booleans(),
)
def test_no_cell_after_an_empty_row_is_skipped_in_silence(rows, ticked):
    lines = [
        "\n" * gap + f"{other},{cell and f'{n}번 {cell}'}\n"
        for n, (other, cell, gap) in enumerate(rows)
    ]
    for data, name in in_each_format(TEXTS.replace("~", "") + "".join(lines)):
        document = documents.read(data, name, columns="의견", ticked=ticked)
        is_whole = document.text.count("번 ") == sum(bool(cell) for _, cell, _ in rows)
        assert is_whole or document.left_alone(NO_EDITS)


def test_the_header_that_ends_a_column_is_named():
    table = FIRST + "\n번호,의견\n3,가는길\n\n번호,사는곳\n1,서울\n"
    notes = [
        (str(note.place), note.text)
        for data, name in in_each_format(table)
        for note in documents.read(data, name, columns="의견").left_alone(NO_EDITS)
    ]
    assert notes == [(place, "번호, 사는곳") for place in ("line 8", "line 8", "S1!A8")]


@pytest.mark.parametrize("empty_above", [0, 150])
def test_a_column_without_a_header_is_called_by_its_letter(empty_above):
    table = "번호,의견,\n" + "1,가는길,\n" * empty_above + "2,오는길,보는~눈\n"
    for data, name in in_each_format(table):
        assert documents.list_columns(data, name) == ["번호", "의견", "(C)"]
    assert_fixed([table], columns="(C)")


@pytest.mark.parametrize(
    "table",
    [
        "나는~간다\n나는~온다\n",
        "1,가는~길\n2,오는~길\n",
        "김,나는~간다,\n이,나는~온다,보는~눈\n박,나는~온다,보는~눈\n",
        "번호,하는말,\n1,가는~길,보는~눈\n2,오는~길,보는~눈\n",
        "하는이,하는말,\n김,나는~간다,보는~눈\n이,오는~길,보는~눈\n",
        "하는이,하는말,\n김,가는~길,보는~눈\n이,오는~길,보는~눈\n",
        "보는제목\n하는이,하는말,\n김,나는~간다,\n이,가는~길,보는~눈\n박,나는~온다,보는~눈\n최,가,나\n",
        "쓰는날,2024-01-02\n하는이,하는말,사는곳\n김,가는~길,보는~눈\n",
        "쓰는이,김\n번호,하는말,사는곳\n1,가는~길,보는~눈\n",
        "쓰는이,김\n하는이,하는말,사는곳,하는일\n김,가는~길,보는~눈,가\n",
        "사는곳,2023,2024\n가는~길,5,6\n",
        "쓰는때,쓰는것은어땠나요?,쉽게쓰는편이다\n2024-01-02,나는~간다,5\n",
        "쓰는이,김\n보는이,박는이\n\n번호,이름,의견\n1,김,가는~길\n2,이,오는~길\n",
        "번호,이름,의견\n1,김,가는~길\n2,이,오는~길\n\n가,나,다,사는곳\n" + "1,2,3,가는~길\n" * 5,
        "보는제목\n\n" + FIRST + "\n부서,사는곳\n총무,가는~길\n",
    ],
)
def test_all_columns_are_all_but_the_headers(table):
    assert_fixed([table], all_columns=True)


@pytest.mark.parametrize(
    "other",
    [
        "항목,설명\n의견,하는말\n쓰는날,하는말\n",
        "담당,항목\n김,의견\n이,나는간다\n",
        "의견\n쓰는이,사는곳\n가는이,가는길\n",
        "의견,번호\n나는~간다,1\n",
        "번호,의견,,부서,사는곳\n1,가는~길,,총무,가는길\n",
        "번호,사는곳,,부서,의견\n1,가는길,,총무,가는~길\n2,가는길\n3,가는길,,달,사는곳\n4,가는길,,1,가는길\n",
    ],
)
def test_other_sheets_and_tables_side_by_side(other):
    assert_fixed([FIRST, other], columns="의견")


def test_a_cell_that_spells_the_name_is_no_header():
    with pytest.raises(InputError, match="no column '의견'"):
        fix(workbook("항목,설명\n의견,하는말\n쓰는날,하는말\n"), "a.xlsx", columns="의견")


def test_the_columns_of_every_table_are_listed():
    text = "번호,의견,\n1,가,나\n2,다,라\n\n부서,주소\n총무,서울\n"
    for data, name in (text.encode(), "a.csv"), (workbook(text), "a.xlsx"):
        assert documents.list_columns(data, name) == ["번호", "의견", "(C)", "부서", "주소"]


def test_short_words_below_a_header_with_an_empty_last_cell_are_no_header():
    for data, name in in_each_format("이름,의견,\n김,빠른배송,좋음\n이,나는간다,보통\n"):
        assert documents.list_columns(data, name) == ["이름", "의견", "(C)"]


def test_an_excel_table_has_its_own_columns_whatever_it_touches():
    rows = "이름,의견\n김,가는{0}길\n의견,사는곳\n오는{0}길,가는길\n"
    old = with_table(workbook(rows.format("")), 'ref="A3:B4"', ["의견", "사는곳"])
    new = fix(old, "a.xlsx", columns="의견")
    assert sheet_cells(new) == sheet_cells(workbook(rows.format(" ")))


def test_text_as_sheetjs_types_it_is_fixed_and_a_formulas_result_is_not():
    def typed(text):
        return f'<c t="str"><v>{text}</v></c>'

    array = formula("F1:F2", 't="array" ref="A4:A5"')
    rows = [[typed("의견")], [typed("나는&amp;나는나")], [typed("")], [array], [typed("나는나")]]
    old = xlsx(rows)
    new = fix(old, "a.xlsx", columns="의견")
    assert sheet_cells(new) == sheet_cells(old) | {"A2": "나는&나는 나"}
