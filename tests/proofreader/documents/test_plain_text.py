"""A document's whole text, for the clipboard."""

import pytest

from seqdemo.errors import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents.excel import values
from tests.proofreader.documents.samples import docx, hwpx, rule_edits, run, xlsx
from tests.proofreader.documents.workbooks import BOOK, number, with_part


def copied(data, name):
    document = documents.read(data, name, all_columns=True)
    return document.edited(rule_edits(document.text)).plain_text()


def test_a_text_format_is_whole():
    text = "# 나는간다\n\n![그림](a.png) `나는간다`\n"
    assert copied(text.encode("utf-8-sig"), "a.md") == text.replace("# 나는", "# 나는 ")


def test_a_csv_file_has_tabs_and_keeps_its_rows():
    table = 'id;글\n1;"나는간다\n또"\n\n2;\n3;ok\n'.encode("cp949")
    assert copied(table, "a.csv") == 'id\t글\n1\t"나는 간다\n또"\n\n2\t\n3\tok\n'


def test_a_workbook_has_its_numbers_dates_and_results(monkeypatch):
    cells = [number("1.1000000000000001"), '<c s="1"><v>45292</v></c>', "<c><f>1+1</f><v>2</v></c>"]
    book = xlsx([["글", "a", "b", "c"], ["나는간다", *cells], [], ["ok"]], [["둘째"]])
    styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
    book = with_part(book, BOOK, "styles", "styleSheet", "", styles)
    rows = ["글\ta\tb\tc", "나는 간다\t1.1\t2024-01-01\t2", "\t\t\t", "ok\t\t\t", "", "둘째", ""]
    assert copied(book, "a.xlsx") == "\n".join(rows)
    monkeypatch.setattr(values, "MAX_CELLS", 16)
    with pytest.raises(InputError, match="too many cells"):
        copied(book, "a.xlsx")


def test_a_workbook_has_its_truth_values_errors_and_computed_texts():
    cells = [
        '<c t="b"><v>1</v></c>',
        '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>',
        '<c t="str"><f>A1</f><v>007</v></c>',
        '<c t="inlineStr"><is><r><t>가</t></r><r><t>나</t></r><rPh><t>다</t></rPh></is></c>',
    ]
    assert copied(xlsx([cells]), "a.xlsx") == "TRUE\t#DIV/0!\t007\t가나\n"


def test_word_has_its_code_and_empty_cells_and_nothing_for_a_picture():
    body = (
        f"<w:p>{run('나는간다')}<w:r><w:drawing/><w:tab/></w:r>{run('x=1', '<w:noProof/>')}"
        "<w:del><w:r><w:delText>옛</w:delText><w:br/></w:r></w:del></w:p><w:p/>"
        f"<w:tbl><w:tr><w:tc><w:p/></w:tc><w:tc><w:p>{run('너는온다')}</w:p></w:tc></w:tr></w:tbl>"
    )
    document = docx(body, footer=f"<w:p>{run('끝')}</w:p>")
    assert copied(document, "a.docx") == "나는 간다\tx=1\n\n\t너는 온다\n끝\n"


def test_hwpx_keeps_a_cell_in_its_column():
    cell = '<hp:p><hp:run><hp:t>너는온다</hp:t></hp:run></hp:p><hp:cellAddr colAddr="1"/>'
    table = f"<hp:tbl><hp:tr><hp:tc>{cell}</hp:tc></hp:tr></hp:tbl>"
    body = f"<hp:p><hp:run><hp:t>나는간다</hp:t><hp:pic/>{table}</hp:run></hp:p>"
    assert copied(hwpx(body), "a.hwpx") == "나는 간다\n\t너는 온다\n"
