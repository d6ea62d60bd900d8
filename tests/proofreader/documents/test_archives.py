import io
import re
import zipfile
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.proofreader import documents
from tests.proofreader.documents.samples import (
    W,
    X,
    docx,
    fix,
    hwpx,
    joined,
    random_edits,
    rule_edits,
    run,
    seeds,
    squeezed,
    unzipped,
    xlsx,
    zipped,
)

BODY = "word/document.xml"
SECTION = "Contents/section0.xml"
THEIRS = 'w:id="7" w:author="a>b"'
LAYOUT = '<hp:linesegarray><hp:lineseg textpos="0"/></hp:linesegarray>'
texts = joined("&amp;", "&#44032;", most=4)


def shown(element):
    """A text as Office shows it."""
    is_preserved = element.get("{http://www.w3.org/XML/1998/namespace}space")
    return (element.text or "") if is_preserved else (element.text or "").strip(" ")


def word_text(data, part=BODY, reject=False):
    """The texts of a part, with our tracked changes accepted or rejected."""

    def visit(element):
        tag, is_ours = element.tag.partition("}")[2], element.get(f"{{{W}}}author") == "seqdemo"
        if (tag == "ins" and is_ours and reject) or (tag == "del" and not (is_ours and reject)):
            return []
        return (
            [shown(element)] if tag in ("t", "delText") else [t for e in element for t in visit(e)]
        )

    return visit(ElementTree.fromstring(unzipped(data)[part]))


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(result)}{end}"


def assert_only_spaces_differ(old, new, changed):
    old, new = unzipped(old), unzipped(new)
    assert list(old) == list(new)
    for name in old:
        if name in changed:
            ElementTree.fromstring(new[name])
            bare = (re.sub(rb' xml:space="preserve"| ', b"", parts[name]) for parts in (old, new))
            assert len(set(bare)) == 1
        else:
            assert old[name] == new[name]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("나는") + run("학교", "<w:b/>") + run(" 에간다"), ["나는 ", "학교", "에 간다"]),
        (run("나는", '<w:u w:val="single"/>') + run("학교"), ["나는", " 학교"]),
        (f"<w:hyperlink>{run('나는')}</w:hyperlink>{run('학교')}", ["나는", " 학교"]),
        (
            run("나는") + field("REF 나는나", "나는나") + run("나는나"),
            ["나는", "나는나", "나는 나"],
        ),
        (field('HYPERLINK "나는나"', "나는나"), ["나는 나"]),
        (
            "<w:r><w:t>나는</w:t><w:tab/><w:t>나는</w:t><w:drawing/><w:t>나</w:t></w:r>",
            ["나는", "나는", "나"],
        ),
        (
            f"{run('나는')}<w:moveFrom>{run('나는나')}</w:moveFrom>{run('나')}",
            ["나는 ", "나는나", "나"],
        ),
        (
            run("나는나", "<w:vanish/>") + run("나는나", '<w:rStyle w:val="HTMLCode"/>'),
            ["나는나"] * 2,
        ),
        (
            f"<w:r><w:pict><w:p>{run('나는나')}</w:p></w:pict><w:t>나는나</w:t></w:r>",
            ["나는 나"] * 2,
        ),
        (
            f"<w:r><w:ruby><w:rt>{run('나는나')}</w:rt></w:ruby></w:r>{run('나는나')}",
            ["나는나", "나는 나"],
        ),
        (
            f"<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>{run('나는나')}"
            f"</w:sdtContent></w:sdt>{run('나는나')}",
            ["나는나", "나는 나"],
        ),
    ],
    ids=range(11),
)
def test_docx_sentences_run_across_formats(content, expected):
    assert word_text(fix(docx(f"<w:p>{content}</w:p>"), "a.docx")) == expected


def test_docx_headers_and_notes_change_and_comments_do_not():
    paragraph = f"<w:p>{run('나는나')}</w:p>"
    old = docx(paragraph, header=paragraph, footnotes=paragraph, comments=paragraph)
    new = fix(old, "a.docx")
    found = [word_text(new, f"word/{part}.xml") for part in ("header", "footnotes", "comments")]
    assert found == [["나는 나"], ["나는 나"], ["나는나"]]
    document = documents.read(old, "a.docx")
    places = [str(place) for place in document.places(rule_edits(document.text))]
    assert places == ["paragraph 1", "footnotes, paragraph 1", "header, paragraph 1"]


PROPERTIES = ["", "<w:b/>", "<w:u/>", f"<w:rPrChange {THEIRS}><w:rPr/></w:rPrChange>"]
runs = st.builds(run, texts, st.sampled_from(PROPERTIES))
contents = st.one_of(
    runs,
    runs.map(lambda xml: f"<w:ins {THEIRS}>{xml}</w:ins>"),
    runs.map(lambda xml: f"<w:hyperlink>{xml}</w:hyperlink>"),
    texts.map(lambda text: run(text).replace("<w:r>", "<w:r><w:rPr/>")),
    st.sampled_from([f"<w:del {THEIRS}><w:r><w:delText>가 나</w:delText></w:r></w:del>"]),
    st.sampled_from(["</w:p><w:p>", "<w:r><w:br/></w:r>", field("PAGE", "가 나")]),
)


@given(st.lists(contents, max_size=6), seeds)
def test_docx_keeps_its_structure_and_tracked_changes_can_go_either_way(pieces, seed):
    old = docx(f"<w:p>{''.join(pieces)}</w:p>", styles="가 나")
    document = documents.read(old, "a.docx")
    edits = random_edits(document.text, seed)
    new, made = document.apply(edits)
    assert_only_spaces_differ(old, new, [BODY])
    growth = sum(-removed or 1 for _, removed in edits[made])
    assert len("".join(word_text(new))) == len("".join(word_text(old))) + growth

    tracked = document.track(edits, {0: "왜 <냐면>"})[0]
    assert "".join(word_text(tracked)) == "".join(word_text(new))
    assert "".join(word_text(tracked, reject=True)) == "".join(word_text(old))
    root = ElementTree.fromstring(unzipped(tracked)[BODY])
    assert not root.findall(f".//{{{W}}}ins/{{{W}}}ins")
    ids = [e.get(f"{{{W}}}id") for e in root.iter() if e.get(f"{{{W}}}author")]
    assert len(set(ids) - {"7"}) == len(ids) - ids.count("7")


@pytest.mark.parametrize("others", [{}, {"comments": '<w:comment w:id="41"/>'}])
def test_docx_comments_lie_beside_tracked_changes(others):
    paragraph = f"<w:p>{run('나는나')}</w:p>"
    document = documents.read(docx(paragraph, header=paragraph, **others), "a.docx")
    data = document.track(rule_edits(document.text), {0: "a < b", 1: "in a header"})[0]
    parts = unzipped(data)
    assert word_text(data, "word/comments.xml") == ["a < b"]
    numbers = [c.get(f"{{{W}}}id") for c in ElementTree.fromstring(parts["word/comments.xml"])]
    assert len(set(numbers)) == 1 + len(others)
    assert f'<w:commentReference w:id="{numbers[-1]}"/>'.encode() in parts[BODY]
    for name in ("[Content_Types].xml", "word/_rels/document.xml.rels"):
        assert ElementTree.tostring(ElementTree.fromstring(parts[name])).count(b"comments.xml") == 1


def sheet_cells(data, sheet=1):
    parts = {name: ElementTree.fromstring(xml) for name, xml in unzipped(data).items()}
    table = parts["xl/sharedStrings.xml"]
    assert int(table.get("uniqueCount")) == len(table)

    def value(cell):
        stored = cell.findtext(f"{{{X}}}v")
        string = table[int(stored)] if cell.get("t") == "s" else cell
        return "".join(map(shown, string.iter(f"{{{X}}}t"))) or stored

    return {c.get("r"): value(c) for c in parts[f"xl/sheet{sheet}.xml"].iter(f"{{{X}}}c")}


def inline(text):
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def test_xlsx_changes_only_typed_text_in_chosen_columns():
    rich = "<r><rPr><b/></rPr><t>나는</t></r><r><t>학교</t></r>"
    rows = [
        ["나는제목"],
        [],
        ["하는이", "하는말"],
        ["나는나", "나는나"],
        [rich, rich],
        ["<c><v>1</v></c>", "하는말"],
        ["가", '<c t="str"><f>"나는나"</f><v>나는나</v></c>'],
        [inline("나는나"), inline("나는_x000D_나는나")],
    ]
    old = xlsx(rows, [["딴것"], ["나는나"]])
    new = fix(old, "a.xlsx", columns="하는말")
    changed = {"B4": "나는 나", "B5": "나는 학교", "B6": "하는 말", "B8": "나는_x000D_나는 나"}
    assert sheet_cells(new) == sheet_cells(old) | changed
    assert sheet_cells(new, 2) == sheet_cells(old, 2)
    assert documents.list_columns(old, "a.xlsx") == ["하는이", "하는말", "딴것"]
    document = documents.read(old, "a.xlsx", columns="하는말")
    assert str(document.places(rule_edits(document.text))[-1]) == "S1!B8"


def test_xlsx_leaves_what_would_make_excel_repair_the_file():
    old = xlsx([["말"], ["나는나"], ["하는말"], ["나는" * 16_000]], table="A3:A4")
    assert sheet_cells(fix(old, "a.xlsx", all_columns=True)) == sheet_cells(old) | {"A2": "나는 나"}


@given(st.lists(st.lists(texts | texts.map(inline), min_size=2, max_size=2), max_size=5), seeds)
def test_xlsx_keeps_all_but_the_spaces_in_chosen_cells(rows, seed):
    old = xlsx([["가 나", "학교"], *rows])
    new = fix(old, "a.xlsx", seed, columns="학교")
    before, after = sheet_cells(old), sheet_cells(new)
    assert list(before) == list(after)
    for address, text in before.items():
        is_chosen = address[0] == "B" and address != "B1"
        assert squeezed(after[address]) == squeezed(text) if is_chosen else after[address] == text
    changed = {name for name, part in unzipped(new).items() if part != unzipped(old)[name]}
    assert changed <= {"xl/sheet1.xml", "xl/sharedStrings.xml"}


def paragraph(content, layout=""):
    return f"<hp:p><hp:run>{content}</hp:run>{layout}</hp:p>"


def test_hwpx_drops_the_line_layout_of_changed_paragraphs_only():
    def body(space, layout):
        note = paragraph(f"<hp:t>나는{space}나</hp:t>", layout)
        return paragraph(
            f"<hp:t>나는{space}<hp:deleteBegin/>나는나<hp:deleteEnd/>학교<hp:tab/>나는</hp:t>"
            f"<hp:tbl>{paragraph('<hp:t>그대로</hp:t>', LAYOUT)}</hp:tbl>"
            f"<hp:ctrl><hp:footNote>{note}</hp:footNote>"
            f'<hp:fieldBegin type="MEMO">{paragraph("<hp:t>나는나</hp:t>")}</hp:fieldBegin>'
            '<hp:fieldEnd/><hp:fieldBegin type="DATE"/></hp:ctrl><hp:t>나는나</hp:t>'
            "<hp:ctrl><hp:fieldEnd/></hp:ctrl>"
            "<hp:equation><hp:script>나는나</hp:script></hp:equation>"
            f"<hp:t>나는{space}</hp:t></hp:run><hp:run><hp:t>나</hp:t>",
            layout,
        )

    new = fix(hwpx(body("", LAYOUT)), "a.hwpx")
    assert unzipped(new) == unzipped(hwpx(body(" ", "")))
    first = zipfile.ZipFile(io.BytesIO(new)).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)


@given(joined("<hp:tab/>", "<hp:fwSpace/>", "&lt;", "</hp:t></hp:run><hp:run><hp:t>"), seeds)
def test_hwpx_keeps_its_structure(text, seed):
    old = hwpx(paragraph(f"<hp:t>{text}</hp:t>"))
    assert_only_spaces_differ(old, fix(old, "a.hwpx", seed), [SECTION])


GOOD = docx(f"<w:p>{run('나는나')}</w:p>")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.docx", GOOD[:-30], "not a valid DOCX"),
        ("a.docx", docx("<w:p>\n</w:r>"), "word/document.xml, line 2.*mismatched tag"),
        ("a.docx", zipped(unzipped(GOOD) | {BODY: "<!DOCTYPE a><a/>"}), "DOCTYPE"),
        ("a.docx", zipped(unzipped(GOOD) | {"big": bytes(2_000_001)}), "more than 2 MB.*big"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.xlsx", GOOD, "no Excel workbook"),
        ("a.xlsx", xlsx([['<c t="s"><v>5</v></c>']]), "sheet1.xml, row 1"),
        ("a.hwpx", GOOD, "section0.xml is missing"),
    ],
    ids=range(8),
)
def test_refusals_name_the_place(name, data, message):
    with pytest.raises(InputError, match=message):
        fix(data, name, max_unpacked=2_000_000)
