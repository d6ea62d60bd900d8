"""What Word and Hangul mark as not to be edited, and what they store twice."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.proofreader import documents
from tests.proofreader.documents.samples import (
    docx,
    fix,
    hwpx,
    random_edits,
    rule_edits,
    run,
    seeds,
    unzipped,
    zipped,
)
from tests.proofreader.documents.test_archives import BODY, contents, paragraph, word_text

MC = "http://schemas.openxmlformats.org/markup-compatibility/2006"


def text_box(content, fallback=None):
    first, second = (
        f"<w:txbxContent><w:p>{xml}</w:p></w:txbxContent>" for xml in (content, fallback or content)
    )
    return (
        f'<w:r><mc:AlternateContent xmlns:mc="{MC}"><mc:Choice><w:drawing>{first}</w:drawing>'
        f"</mc:Choice><mc:Fallback><w:pict>{second}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def style(number, name, rest=""):
    return f'<w:style w:styleId="{number}"><w:name w:val="{name}"/>{rest}</w:style>'


STYLES = "".join(
    [
        '<w:style w:styleId="a" w:default="1"><w:rPr><w:noProof/></w:rPr></w:style>',
        style("a1", "HTML Preformatted", '<w:link w:val="Char"/>'),
        style("Char", "미리 서식이 지정된 HTML Char", '<w:link w:val="a1"/>'),
        style("a2", "소스 코드"),
        style("a3", "예제", '<w:basedOn w:val="a2"/>'),
        style("a4", "정답", "<w:rPr><w:vanish/></w:rPr>"),
        style("a5", "풀이", '<w:basedOn w:val="a4"/>'),
        style("a6", "보이는 풀이", '<w:basedOn w:val="a5"/><w:rPr><w:vanish w:val="0"/></w:rPr>'),
        style("a7", "원문", "<w:rPr><w:noProof/></w:rPr>"),
        style("a8", "바코드 설명", '<w:basedOn w:val="a"/>'),
        style("a9", "순환", '<w:basedOn w:val="a9"/>'),
    ]
)


def test_a_text_box_counts_once_and_changes_in_both_forms():
    box = text_box(run("나는학교 에"), run("나") + run("&#45716;학교 에"))
    document = documents.read(docx(f"<w:p>{box}</w:p><w:p>{run('나는나')}</w:p>"), "a.docx")
    edits = rule_edits(document.text)
    assert [place.label[-1] for place in document.places(edits)] == ["2", "2", "3"]
    assert word_text(document.apply(edits)[0]) == ["나는 학교에", "나", "는 학교에", "나는 나"]
    assert "".join(word_text(document.track(edits[:1], {})[0])) == "나는 학교 에" * 2 + "나는나"


def test_a_fallback_that_says_something_else_stays():
    old = docx(f"<w:p>{text_box(run('나는나'), run('이는그림'))}</w:p>")
    assert word_text(fix(old, "a.docx")) == ["나는 나", "이는그림"]


@given(st.lists(contents, max_size=4), st.lists(contents, max_size=4), seeds)
def test_a_second_run_reads_what_the_first_made_tracked_or_not(outside, inside, seed):
    box = text_box("".join(inside))
    document = documents.read(docx(f"<w:p>{''.join(outside)}{box}</w:p>"), "a.docx")
    edits = random_edits(document.text, seed)
    plain, made = document.apply(edits)
    expected = document.text
    for at, removed in edits[made][::-1]:
        expected = expected[:at] + ("" if removed else " ") + expected[at + removed :]
    for data in (plain, document.track(edits, dict.fromkeys(range(9), "왜"))[0]):
        again = documents.read(data, "a.docx")
        assert again.text == expected
        [(first, second)] = again.xml[0].alternatives
        assert first.characters == second.characters


@pytest.mark.parametrize(
    "number", ["a1", "Char", "a2", "a3", "a4", "a5", "a7", "SourceCode", "a", "a6", "a8", "a9"]
)
def test_a_style_is_known_by_its_definition(number):
    whole = f'<w:p><w:pPr><w:pStyle w:val="{number}"/></w:pPr>{run("나는나")}</w:p>'
    part = run("나는나", f'<w:rStyle w:val="{number}"/>')
    old = docx(f"{whole}<w:p>{part}{run('나는나')}</w:p>", styles=STYLES)
    styled = "나는 나" if number in ("a", "a6", "a8", "a9") else "나는나"
    assert word_text(fix(old, "a.docx")) == [styled, styled, "나는 나"]


def test_styles_that_are_listed_but_absent_do_no_harm():
    parts = unzipped(docx(f"<w:p>{run('나는나')}</w:p>", styles=STYLES))
    del parts["word/styles.xml"]
    assert word_text(fix(zipped(parts), "a.docx")) == ["나는 나"]


def control(properties):
    content = f"<w:sdtContent>{run('나는나')}</w:sdtContent>"
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr>{content}</w:sdt>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("나는나", "<w:noProof/>"), "나는나"),
        (run("나는나", '<w:noProof w:val="false"/>'), "나는 나"),
        (run("나는나", '<w:rStyle w:val="a7"/><w:noProof w:val="0"/>'), "나는 나"),
        ("<w:pPr><w:rPr><w:noProof/></w:rPr></w:pPr>" + run("나는나"), "나는 나"),
        (
            '<w:pPr><w:pPrChange><w:pPr><w:pStyle w:val="a1"/></w:pPr></w:pPrChange></w:pPr>'
            + run("나는나"),
            "나는 나",
        ),
        (control('<w:lock w:val="contentLocked"/>'), "나는나"),
        (control('<w:lock w:val="sdtContentLocked"/>'), "나는나"),
        (control('<w:lock w:val="sdtLocked"/>'), "나는 나"),  # it only can't be deleted
        (control("<w:group/>"), "나는나"),
        (control('<w15:dataBinding xmlns:w15="w15"/>'), "나는나"),
    ],
    ids=range(10),
)
def test_unproofed_and_locked_text_stays(content, expected):
    old = docx(f"<w:p>{content}</w:p><w:p>{run('나는나')}</w:p>", styles=STYLES)
    assert word_text(fix(old, "a.docx")) == [expected, "나는 나"]


def protected(edit, enforcement="1"):
    settings = f'<w:documentProtection w:edit="{edit}" w:enforcement="{enforcement}"/>'
    return docx(f"<w:p>{run('나는나')}</w:p>", settings=settings)


def test_enforced_tracking_makes_every_fix_a_tracked_change():
    new = fix(protected("trackedChanges"), "a.docx")
    assert "".join(word_text(new)) == "나는 나"
    assert "".join(word_text(new, reject=True)) == "나는나"
    assert fix(new, "a.docx") == new


@pytest.mark.parametrize("edit", ["readOnly", "comments", "forms"])
def test_a_protected_document_is_refused(edit):
    with pytest.raises(InputError, match="protected against editing"):
        fix(protected(edit), "a.docx")


@pytest.mark.parametrize("edit", ["readOnly", "trackedChanges"])
def test_protection_that_was_stopped_has_no_effect(edit):
    assert "<w:t>나는 나</w:t>" in unzipped(fix(protected(edit, "0"), "a.docx"))[BODY].decode()


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        *((kind, "나는나") for kind in ("CITATION", "BIBLIOGRAPHY", "PRIVATE_INFO", "UNKNOWN")),
        *((kind, "나는 나") for kind in ("CLICK_HERE", "HYPERLINK", "BOOKMARK", "MEMO")),
    ],
)
def test_hwpx_changes_only_fields_that_people_type_in(kind, shown):
    def body(inside, after):
        begin, end = f'<hp:fieldBegin type="{kind}"/>', "<hp:fieldEnd/>"
        field = f"<hp:ctrl>{begin}</hp:ctrl><hp:t>{inside}</hp:t><hp:ctrl>{end}</hp:ctrl>"
        return hwpx(paragraph(f"{field}<hp:t>{after}</hp:t>"))

    assert unzipped(fix(body("나는나", "나는나"), "a.hwpx")) == unzipped(body(shown, "나는 나"))
