"""Sphinx's messages, Pandoc's Markdown, components that hold code, and elements that opt out."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo.proofreader import documents
from tests.proofreader.documents.samples import both, fix, joined, rule_edits, seeds

SPHINX = [
    "``나는 나``",
    "``나는`나``",
    ":py:func:`나는나`",
    ":ref:`나는나 <나는 나>`",
    "`나는나`:sub:",
    "`나는나 <https://a.kr>`_",
    "`나는 나`__",
    "_`나는나`",
    "나는나_",
    "|나는 나|",
    "|나는나|_",
    "[#나는나]_",
    "**",
    "``a``\\",
]


def po(*lines):
    return 'msgid "a"\nmsgstr ' + "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)


@pytest.mark.parametrize("markup", SPHINX)
def test_restructured_text_stays_with_the_spaces_around_it(markup):
    old, new = both(f"나는∨나 {markup} 에∨간다")
    assert fix(po(old), "a.po") == po(new)
    for cut in range(len(old)):  # a message's lines may break anywhere
        lines = fix(po(old[:cut], old[cut:]), "a.po", seed=cut).partition("msgstr ")[2]
        assert f" {markup} " in "".join(map(json.loads, lines.split("\n")))


@pytest.mark.parametrize("message", ["``a``\\에", "*가*\\ 에", "가::", "가 ::", "1.가", "-가"])
def test_no_space_changes_an_escape_a_literal_block_or_a_list(message):
    assert all(fix(po(message), "a.po", seed) == po(message) for seed in range(8))


GRID = "+--------+---+\n| 나는나 | 가 |\n+========+===+\n| 나는나 | 나는나 |\n+--------+---+"
SIMPLE = "  나는나  나는나\n-------- ------\n     나는나  가\n나는나    가"
HEADLESS = "------ ------\n나는나  나는나\n\n나는나  가\n------ ------"
MULTILINE = "-------------\n나는나  가\n------ ------\n나는나  가\n\n나는나  가\n\n-------------"


@pytest.mark.parametrize("table", [GRID, SIMPLE, HEADLESS, MULTILINE])
@pytest.mark.parametrize("margin", ["", "  ", "> "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_table_that_is_aligned_by_columns_stays(table, margin, line_end):
    lines = f"나는∨나\n\n{table}\n\n: 나는∨나\n\n---\n\n나는∨나".split("\n")
    old, new = both(line_end.join(margin + line for line in lines))
    assert fix(old, "a.qmd") == new


CASES = {
    "a.qmd": [
        "나는∨나\n\n- - -\n나는∨나\n\n--- ---\n\n나는∨나\n\n---\n",
        "나는∨나\n```\n--- ---\n가\n```\n나는∨나",
        f"::: {{#tbl-a}}\n{MULTILINE}\n:::\n\n나는∨나",
        '```{r, fig.cap="`나는나`"}\n나는나\n```\n\n나는∨나 `r 나는나`\n\n```{r}\n나는나\n```',
        '::: {.callout-note title="나는나"}\n나는∨나 [나는∨나]{.나는나}\n:::',
        "@fig-나는나 에∨간다 @sec:나는나 에 [-@나는나, 1] \\@ref(tab:나는나) \\LaTeX 에",
        "(ref:나는나) 에∨간다 ^나는나나는나나는나^",
        "# 가는길 {-}\n\n# 오는∨길\n\n[가는길] [오는∨날]",
        '[나는나]{translate="no"} 나는∨나\n\n::: {spellcheck=false}\n나는나\n:::\n\n나는∨나',
        '나는∨나 <span translate="no">나는**나는나**</span> 에 <a-b spellcheck=false>나는나</a-b>',
        '<div translate="no">\n\n나는나\n\n- <b translate="yes">나는∨나</b>\n\n</div>\n\n나는∨나',
        '<span translate="no">나는나\n\n나는∨나 <a-b translate="no"/> 나는∨나',
    ],
    "a.mdx": [
        "<SyntaxHighlighter>\n  나는나\n</SyntaxHighlighter>\n\n<Highlight>나는∨나</Highlight>",
        '<A language="js">\n\n나는나 <A>나는나</A> 나는나\n\n</A>\n\n<A lang="ko">나는∨나</A>',
        '<div className="mermaid">나는나</div> <p lang="en">나는∨나</p>',
        "<A spellCheck={false}>\n\n나는나 <b>나는나</b>\n\n</A>\n\n<A translate='no'/> 나는∨나",
    ],
    "a.html": [
        '<html translate="no"><title>나는∨나</title><p>나는∨나<p translate="no">나는나',
        '<body class="notranslate" spellcheck="false">나는∨나</body>',
        '<div translate="no"><div>나는나</div><p>나는나</div>나는∨나',
        "<p SPELLCHECK=False>나는나<br>나는나<p>나는∨나",
        '<ul><li translate="no"><p>나는나<li>나는∨나<li translate="no">나는나</ul>나는∨나',
        '<input spellcheck="false">나는∨나<a translate="no"/>나는∨나<b data-translate="no">나는∨나',
        '<div translate="no">나는나<b translate="yes">나는∨나</b><b spellcheck="true">나는나',
        '나는∨나 <b class="a notranslate">나는나</b> 에 <code translate="no">a</code> 나는∨나',
    ],
}


@pytest.mark.parametrize(("name", "case"), [(n, case) for n in CASES for case in CASES[n]])
def test_prose_changes_and_nothing_else(name, case):
    old, new = both(case)
    assert fix(old, name) == new


@pytest.mark.parametrize("start", ["|", "| ", ":", ": ", "(@)", "(1) ", "a.", "iv) ", "#.", "% "])
def test_no_space_makes_or_unmakes_one_of_pandocs_blocks(start):
    for text in (f"{start}나", f"가\n{start}나"):
        assert all(fix(text, "a.qmd", seed) == text for seed in range(8))


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ("+--------+\n| 나는나 |\n+--------+\n| 가     |\n+--------+\n", "| 나는나 |"),
        ("가      나\n------  --\n나는나  다\n라      마\n", "나는나 다"),
    ],
)
def test_a_slip_in_an_aligned_table_is_reported(table, row):
    document = documents.read(f"가\n\n{table}".encode(), "a.qmd")
    edits = rule_edits(document.text)
    assert not document.apply(edits)[1].any()
    [note] = document.left_alone(edits)
    assert note.text == row and "나는나" in document.source.splitlines()[note.place.line - 1]


def test_no_fix_makes_a_links_definition():
    assert fix("[가]: 나 에\n2. 나는나", "a.md") == "[가]: 나 에\n2. 나는 나"


@given(
    joined("<b>", "</b>", "<p>", "<div>가 나</div>", "<br>", "&amp;", "\n\n", "`a`"),
    st.sampled_from(["a.html", "a.md"]),
    seeds,
)
def test_nothing_changes_in_an_element_that_opts_out(content, name, seed):
    element = f'<section translate="no">\n\n{content}\n\n</section>'
    assert fix(f"{element}\n\n가 나", name, seed).startswith(element)
