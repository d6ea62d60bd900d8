"""What a workbook finds by its spelling stays as it is, and the rest is fixed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo.proofreader import documents
from seqdemo.proofreader.documents.excel.areas import Area, Region
from seqdemo.proofreader.documents.excel.needs import MAX_PATTERNS
from tests.proofreader.documents.samples import fix, rule_edits, xlsx
from tests.proofreader.documents.test_archives import inline, sheet_cells
from tests.proofreader.documents.workbooks import (
    BOOK,
    SHEET,
    formula,
    number,
    with_names,
    with_part,
    with_rules,
    with_table,
)

ITEMS = ["가는길", "오는날", "보는눈"]  # in B2 to B4, each a space short
ROWS = [["번호", "품목", "값"], *([number(n), item, number(n)] for n, item in enumerate(ITEMS))]
PLAIN = xlsx(ROWS)
ALL = "B2 B3 B4"


def kept(old, cause=""):
    """The items that stay. Each of them must be reported, and stay in a second run too."""
    document = documents.read(old, "a.xlsx", columns="품목")
    edits = rule_edits(document.text)
    new = document.apply(edits)[0]
    before, after = sheet_cells(old), sheet_cells(new)
    same = [address for address in ALL.split() if before[address] == after[address]]
    reported = sorted(document.left_alone(edits))
    assert [(str(it.place), it.text) for it in reported] == [(f"S1!{a}", before[a]) for a in same]
    assert all(cause in it.reason for it in reported)
    assert fix(new, "a.xlsx", columns="품목") == new
    return " ".join(same)


def beside(*cells):
    """ROWS, and a second sheet with these cells from A1 on."""
    return xlsx(ROWS, [[formula(cell[1:]) if cell[0] == "=" else cell for cell in cells]])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('SUMIF(S1!B:B,"가는길",S1!C:C)', "B2"),
        ('SUMIF(S1!B:B,"가는 길",S1!C:C)', "B2"),  # it would begin to count
        ("COUNTIF('s1'!$B$2:$B$4,\"<>오는날\")", "B3"),
        ('COUNTIF(S1!B:B,"=오는날")', "B3"),
        ('COUNTIF(S1!B3:B4,"가는길")', ""),
        ('COUNTIF(S1!2:3,"???")', "B2 B3"),
        ('COUNTIF(S1!B:B,"*는눈")', "B4"),
        ('COUNTIF(S1!B:B,"보*")+COUNTIF(S1!B:B,"*")+COUNTIF(S1!B:B,"<>")', ""),
        ('COUNTIF(S1!B:B,"~*는눈")+COUNTIF(S1!B:B,"[가]*길")', ""),
        ('COUNTIF(S1!B:B,">나")', ALL),
        ('COUNTIF(S1!A:C,">=5")', ""),
        ('SUMIFS(S1!C:C,S1!A:A,">0",S1!B:B,"오"&"는날")', "B3"),
        ('SUM(COUNTIFS(S1!B:B,{"가는길","보는눈"}))', "B2 B4"),
        ('VLOOKUP("오는날",S1!B:C,2,FALSE)', "B3"),
        ('VLOOKUP("오는날",S1!B:C,2,FALSE())', "B3"),
        ('VLOOKUP("오는날",S1!B:C,2)', ALL),
        ("VLOOKUP(1,S1!A:C,2,0)", ""),
        ('HLOOKUP("오는날",S1!A3:C4,2,0)', "B3"),
        ('INDEX(S1!C:C,MATCH("보는눈",S1!B:B,0))', "B4"),
        ('_xlfn.XLOOKUP("보는눈",S1!B:B,S1!C:C)', "B4"),
        ('_xlfn.XLOOKUP("보는눈",S1!B:B,S1!C:C,,-1)', ALL),
        ('IF(S1!B2="가는길",1,0)+(S1!B3="")+(S1!B4=5)', "B2"),
        ('SUMPRODUCT(--("오는날"=S1!B2:B4),S1!C2:C4)', "B3"),
        ("EXACT(S1!B2,S1!B3)", "B3"),
        ('SUMPRODUCT(--ISNUMBER(SEARCH("는날",S1!B2:B4)))', "B3"),
        ('FIND("날",S1!B3)', "B3"),
        ("LEFT(S1!B2,3)", "B2"),
        ('TRIM(S1!B2)="가는길"', "B2"),
        ("_xlfn.UNIQUE(S1!B2:B4)", ALL),
        ('S1!B2&"!"&COUNTA(S1!B:B)', ""),
        ('IF(LEN(S1!B2)>3,"길다","")&LENB(TRIM(S1!B3))', "B2 B3"),
        ("(LEN(S1!B2)>0)+(LEN(LEFT(S1!B3,3))=0)", "B3"),
        ("COUNTIF('S1:S2'!B:B,\"가는길\")", "B2"),
        ('COUNTIF([1]S1!B:B,"가는길")', ""),
        ("COUNTIF(S1!B:B,[1]S1!A1)", ALL),
        ('COUNTIF(INDIRECT("S1!B2:B3"),"*")+COUNTIF(INDIRECT(F1),"오는날")', "B3"),
        ('INDIRECT(F1&"!C2")', ""),
        ('COUNTIF(OFFSET(S1!B1,1,0,9,1),"보는눈")', "B4"),
        ('COUNTIF(S1!B2:INDEX(S1!B:B,4),"보는눈")', "B4"),
        ("SUM(S1!B2:B3 S1!B3", "B2 B3"),
        pytest.param("1+1-" * 2000 + 'COUNTIF(S1!B:B,"가는길")', "B2", id="long"),
        pytest.param("(" * 3000 + "S1!B2" + ")" * 3000, "B2", id="deep"),
    ],
)
def test_formulas(text, expected):
    assert kept(beside(f"={text}"), "formula") == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["오는날", "=COUNTIF(S1!B:B,A1)"], "B3"),
        ([inline("*는길"), "=COUNTIF(S1!B:B,A1)"], "B2"),
        (["는눈", '=COUNTIF(S1!B:B,"*"&A1&"*")'], "B4"),
        (["&gt;나", "=COUNTIF(S1!B:B,A1)"], ALL),
        (["눈", '=COUNTIF(S1!B:B,"보는"&A1)'], ALL),
        (['="오는날"', "=COUNTIF(S1!B:B,A1)"], ALL),
        (["=S1!B2", '=A1="가는길"'], "B2"),
        (["=S1!B2", "=A1", '=COUNTIF(B1,"가는길")'], "B2"),
        (["=S1!B2", '=IF(A1="",0,1)'], ""),
        (["=LEN(S1!B2)", "=A1>3"], "B2"),
        (["가는길", "=VLOOKUP(S1!B2,A1:A9,1,0)"], "B2"),
    ],
)
def test_criteria_in_cells_and_texts_that_pass_through_them(cells, expected):
    assert kept(beside(*cells)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([formula(f"LEFT(B{row})") for row in (2, 3)], "B2 B3"),
        ([formula("LEFT(B2)", 't="shared" ref="D2:D3"'), formula("", 't="shared"')], "B2 B3"),
        ([formula("LEFT(B$2)", 't="shared" ref="D2:D3"'), formula("", 't="shared"')], "B2"),
        ([formula('B2="가는길"'), formula('B3="오는날"')], "B2 B3"),
    ],
)
def test_a_formula_that_is_filled_down(cells, expected):
    rows = [row + more for row, more in zip(ROWS, [["식"], cells[:1], cells[1:], []], strict=True)]
    assert kept(xlsx(rows)) == expected


def test_defined_names_and_the_columns_of_tables():
    names = {
        "목록": "S1!$B$2:$B$4",
        "찾는것": '"오는날"',
        "고리": "고리",
        "_xlnm.Print_Area": "S1!$A:$C",
    }
    assert kept(with_names(beside("=COUNTIF(목록,찾는것)+고리"), names)) == "B3"
    for text, expected in {
        'COUNTIF(표1[품목],"가는길")': "B2",
        'COUNTIF(표1[[#All],[번호]:[품목]],"가는길")': "B2",
        "LEFT(표1[[#This Row],[값]])": "",
        'VLOOKUP("가는길",표1,2,0)': "",
        "LEFT(표1[])": ALL,
    }.items():
        assert kept(with_table(beside(f"={text}"), 'ref="A1:C4"', ROWS[0])) == expected


def test_names_too_deep_to_follow_leave_everything():
    names = {f"이름_{n}": f"이름_{n + 1}" for n in range(2000)}
    assert kept(with_names(beside("=이름_0"), names)) == ALL


def validation(attributes, text):
    return f"<dataValidation {attributes}><formula1>{text}</formula1></dataValidation>"


def highlight(attributes, text=""):
    rule = f"<cfRule {attributes}><formula>{text}</formula></cfRule>"
    return f'<conditionalFormatting sqref="B2:B4">{rule}</conditionalFormatting>'


def auto_filter(rule, column=1):
    return (
        f'<autoFilter ref="A1:C4"><filterColumn colId="{column}">{rule}</filterColumn></autoFilter>'
    )


@pytest.mark.parametrize(
    ("cause", "xml", "expected"),
    [
        ("validation", validation('type="list" sqref="B2 B4"', '"가는길,보는눈"'), "B2 B4"),
        ("validation", validation('type="list" sqref="E1"', "$B$3:$B$4"), "B3 B4"),
        ("validation", validation('type="list" sqref="B2"', "INDIRECT(A2)"), "B2"),
        ("validation", validation('type="custom" sqref="B2:B3"', "COUNTIF(B:B,B2)=1"), "B2 B3"),
        ("validation", validation('type="textLength" sqref="B2:B4"', "100"), ""),
        ("validation", validation('type="textLength" sqref="B2:B3"', "3"), "B2 B3"),
        ("validation", validation('type="textLength" sqref="B4"', "$E$1"), "B4"),
        (
            "validation",
            '<extLst xmlns:x14="x14" xmlns:xm="xm"><x14:dataValidation type="list"><x14:formula1>'
            "<xm:f>S1!$B$2</xm:f></x14:formula1><xm:sqref>B4</xm:sqref></x14:dataValidation></extLst>",
            "B2 B4",
        ),
        ("format", highlight('type="cellIs" operator="equal"', '"오는날"'), "B3"),
        ("format", highlight('type="expression"', '$B2="보는눈"'), "B4"),
        ("format", highlight('type="beginsWith" text="가는길"', 'LEFT(B2,3)="가는길"'), "B2"),
        ("format", highlight('type="containsBlanks"', "LEN(TRIM(B2))=0"), ""),
        ("format", highlight('type="duplicateValues"'), ALL),
        ("filter", auto_filter('<filters><filter val="오는날"/></filters>'), "B3"),
        ("filter", auto_filter('<filters><filter val="오는날"/></filters>', 0), ""),
        ("filter", auto_filter('<customFilter operator="notEqual" val="*는길"/>'), "B2"),
    ],
    ids=range(16),
)
def test_rules(cause, xml, expected):
    assert kept(with_rules(PLAIN, xml), cause) == expected


def test_a_tables_own_filter_and_total_row_and_an_advanced_filter():
    own = auto_filter('<filter val="오는날"/>')
    assert kept(with_table(PLAIN, 'ref="A1:C4" totalsRowCount="1"', ROWS[0], own)) == "B3 B4"
    names = {"_xlnm.Criteria": "S2!$A$1", "_xlnm._FilterDatabase": "S1!$A$1:$C$4"}
    assert kept(with_names(beside("가는길"), names), "filter") == "B2"


@pytest.mark.parametrize(
    ("items", "expected"), [('<s v="가는길"/><s v="보는눈"/>', "B2 B4"), ("", ALL)]
)
def test_pivot_tables(items, expected):
    cache = (
        '<worksheetSource ref="A1:C4" sheet="S1"/>'
        f'<cacheField name="품목"><sharedItems>{items}</sharedItems></cacheField>'
    )
    kind = "pivotCacheDefinition"
    assert kept(with_part(PLAIN, BOOK, kind, kind, "", cache), "pivot") == expected
    shown = '<location ref="A3:C3"/>'
    assert kept(with_part(PLAIN, SHEET, "pivotTable", "pivotTableDefinition", "", shown)) == "B3"


def test_too_many_patterns_to_try_leave_all_that_they_search():
    patterns = ",".join(f'"{n}*"' for n in range(MAX_PATTERNS + 1))
    assert kept(beside(f"=COUNTIF(S1!B2:B3,{{{patterns}}})")) == "B2 B3"


def test_only_the_edits_that_a_user_accepts_are_judged():
    old = xlsx([["품목"], ["가는길에핀꽃"], [formula('COUNTIF(A2,"*는길*")')]])
    document = documents.read(old, "a.xlsx", columns="품목")
    first, second = rule_edits(document.text)
    assert sheet_cells(document.apply(second)[0])["A2"] == "가는길에 핀꽃"
    assert document.apply(first)[0] == old


@given(
    st.lists(
        st.sampled_from(
            [
                *"()[]{}'\"!:,&=$-#@ ",
                "S1!",
                "B2",
                "B:B",
                "IF(",
                "OFFSET(",
                "INDIRECT(",
                "VLOOKUP(",
                "MATCH(",
                "ISERR(FIND(",
                "SUMIFS(",
                "1",
            ]
        ),
        max_size=9,
    )
)
def test_no_formula_is_an_error(pieces):
    assert set(kept(beside(f"={''.join(pieces)}")).split()) <= set(ALL.split())


spans = st.lists(st.integers(1, 6), min_size=2, max_size=2).map(sorted)
areas = st.builds(
    lambda sheet, a, b: Area(sheet, *a, *b), st.sampled_from(["a", "b", None]), spans, spans
)


@given(st.lists(areas, max_size=5), areas)
def test_a_region_is_the_cells_of_its_areas(added, asked):
    def cells(area):
        rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
        return {(s, row, column) for s in area.sheet or "ab" for row in rows for column in columns}

    assert Region(added).overlaps(asked) == any(cells(area) & cells(asked) for area in added)
