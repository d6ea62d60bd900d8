import re
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from seqdemo import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents.prose import CODE
from tests.proofreader.documents.samples import both, fix, joined, rule_edits, seeds, squeezed

CASES = {
    "a.html": [
        "나는∨<b>학교</b>에∨간다",
        '<p title="나는나"><a href="/나는나"><i>나는</i></a>∨학교<b>∧에</b>∨<i>간다</i>',
        "<title>나는∨나</title><script>'나는나<b>'</script><style>/*나는나*/</style><!--나는나-->",
        "<pre>나는나<pre>나는나</pre>나는나</pre>나는<code>나는나</code>에∨간다",
        "<li>나는</li><li>학교</li>\r\n 에∨간다<br>나는<img alt='나는나'>나",
        "&#45208;&#45716;∨&#xD559;교&nbsp;에∨간다 &amp; 나&#32;에 1 < 2 나는∨나",
        "<ruby>나는<rp>(</rp><rt>나는나</ruby>∨학교",
        "<select><option>나는나<option value=1>나는∨나</select><textarea>나는나</textarea>",
        "<a href=1>학교</a> <a href=2>에</a>",
        '{{ 나는나 }} <?php echo $a->b("나는나") ?> <% if (a > "나는나") %>나는∨나',
        "<svg/><p>나는∨나</p><svg><text>나는나</text></svg>",
    ],
    "a.md": [
        "---\r\ntitle: 나는나\r\n---\r\n# 나는∨나 #\r\n\r\n나는∨**학교**∧에∨간다  \r\n나는∨나",
        "**나는**∨학교 *나는*∨학교에∨~~간다~~ ***나는***∨나",
        '**"학교"** 에∨간다, _학교_ 에∨간다',
        "[나는](/나는나 '나는나')∨학교 ![나는나](나는나.png) <http://a.kr/나는나> `나는나`",
        "[나는나], [나는나][], [나는∨나][나는나]\n\n[나는나]: /나는나",
        "```\n나는나\n```\n\n    나는나\n\n> - 나는∨나\n>   나는∨나\n\n1. 나는∨나\n\n\t나는∨나",
        "| 나는∨나 | 나는∨나 |\n|-|-|\n| `나는나\\|` 나는∨나 | 나는∨나 \\| 나는∨나 |",
        "<div title='나는나'>\n나는∨<b>나</b>\n</div>\n\n나는∨<b>나</b> <code>나는나</code>",
        "<div><pre>\n나는나\n\n나는나\n</pre></div>\n\n나는∨나",
        "나는∨나[^나는나] [[나는나]] $나는나_1$ {{< 나는나 >}}\n\n[^나는나]: 나는∨나 간다",
        "## 가는길\n\n## 오는∨길\n\n[보기](#가는길)",
    ],
    "a.srt": [
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>나는</i>∨학교∧에∨간다\r\n"
        '<font face="나는나">나는∨나</font>\r\n\r\n2\r\n0:0:3.0 --> 0:0:4.0\r\n<나는∨나>'
    ],
    "a.vtt": [
        "WEBVTT 나는나\n\nNOTE 나는나\n나는나\n\n나는나\n00:01.000 --> 00:02.000 region:나는나\n"
        "<v 나는나><c.노랑>나는</c>∨<00:01.500>학교∧에∨<ruby>간다<rt>나는나</rt></ruby>\n"
    ],
    "a.smi": [
        "<SAMI><HEAD><TITLE>나는나</TITLE><STYLE><!-- .KRCC {Name:나는나;} --></STYLE></HEAD>\n"
        "<SYNC Start=1><P Class=KRCC>나는∨<font color=red>학교</font>에∨간다<br>나는\n"
        "<SYNC Start=2><P Class=KRCC><rt>&nbsp\n<SYNC Start=3><P>나는∨나"
    ],
    "a.ass": [
        "[Script Info]\nTitle: 나는나\n[Events]\nFormat: Start, Name, Text\n"
        "Comment: 0:00:01.00,나는나,나는나\n"
        "Dialogue: 0:00:01.00,나는나,{\\fn나는나\\k9}나는∨{\\k9}학교∧에, 나는\\N나{나는나}\n"
    ],
}


@pytest.mark.parametrize(("name", "case"), [(n, case) for n in CASES for case in CASES[n]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_prose_changes_and_nothing_else(name, case, encoding):
    old, new = (text.encode(encoding) for text in both(case))
    assert fix(old, name, encoding=encoding) == new


def html_shape(text):
    events = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            events.append((tag, attrs))

        def handle_endtag(self, tag):
            events.append(tag)

        def handle_comment(self, data):
            events.append([data])

        def handle_data(self, data):
            is_code = events and events[-1] in [(tag, []) for tag in ("script", "code", "pre")]
            events.append(data if is_code else squeezed(data))

    Reader().feed(text + "<br>")
    return [event for event in events if event]


HTML = ["<b>", "</b>", "<p>", "<a href='가 나>'>", "</a>", "<br/>", "&amp;", "&#44032;", "&", "\n"]
HTML += ["< ", "<!--가 나-->", "<script>가 나</script>", "<pre>가 나</pre>", "<rt>", "</ruby>"]


@given(joined(*HTML, most=14), st.sampled_from(["a.html", "a.smi"]), seeds)
def test_html_keeps_its_structure(text, name, seed):
    new = fix(text, name, seed)
    assert squeezed(new) == squeezed(text)
    assert html_shape(new) == html_shape(text)


MARKDOWN = ["*", "**", "_", "~~", "`", "[", "]", "](가)", "(", ")", "!", "\\", "<b>", "</b>", '"']
MARKDOWN += ["\n", "\n\n", "\n- ", "\n> ", "\n# ", "\n#", "\n-", "\n1.", "|", "\n|-|-|\n", "]:"]
MARKDOWN += ["\n\n[가나]: /가\n\n", "\n```\n", "&#44032;", "\t", "\r\n", "\n<div>", "<", ">"]


@settings(max_examples=500)
@given(joined(*MARKDOWN, most=16), seeds)
def test_markdown_renders_the_same(text, seed):
    render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    try:
        new = fix(text, "a.md", seed)
    except InputError:
        pytest.fail("any text is Markdown")
    assert squeezed(new) == squeezed(text)
    assert squeezed(render(new)) == squeezed(render(text))
    kept = r'<code>.*?</code>|href="[^"]*"'
    assert re.findall(kept, render(new), re.S) == re.findall(kept, render(text), re.S)


SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n",
    "a.vtt": "WEBVTT\n\n가 나\n00:01.000 --> 00:02.000\n{}\n\nNOTE 가 나\n",
    "a.ass": "[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,가 나,가 나,0,0,0,,{}\n",
}


@given(
    st.sampled_from(sorted(SUBTITLES)),
    joined("<i>", "</i>", "{\\fn가 나}", "\\N", ",", "&lt;", '<font face="가 나">'),
    seeds,
)
def test_subtitles_keep_all_but_the_spoken_text(name, spoken, seed):
    before, after = SUBTITLES[name].split("{}")
    new = fix(before + spoken + after, name, seed)
    assert squeezed(new) == squeezed(before + spoken + after)
    assert new.startswith(before) and new.endswith(after)
    codes = r"\{.*?\}|\\N" if name == "a.ass" else r"<[^>]*>|&lt;"
    assert re.findall(codes, new[len(before) :]) == re.findall(codes, spoken)


def test_places_are_those_of_the_file():
    document = documents.read("\ufeff<p>나는나\r\n<b>나는</b>학교 에".encode(), "a.html")
    places = document.places(rule_edits(document.text))
    assert [place[:2] for place in places] == [(1, 6), (2, 10), (2, 12)]


def test_an_edit_that_would_do_damage_is_reported_as_not_made():
    document = documents.read("_학교_ 에간다".encode(), "a.md")
    assert document.apply(rule_edits(document.text))[1].tolist() == [False, True]
    assert document.apply(np.zeros((0, 2)))[0] == document.file.data


def test_a_harmful_edit_takes_no_harmless_one_with_it():
    document = documents.read('**"학교"** 에 **집** 에 갈수 있어요 .'.encode(), "a.md")
    edits = [(gap.start(), len(gap[0])) for gap in re.finditer(" (?=[에.])|(?=수)", document.text)]
    assert document.apply(np.array(edits))[0].decode() == '**"학교"** 에 **집**에 갈 수 있어요.'


@pytest.mark.parametrize(
    ("name", "code"),
    [("a.md", "`a b`"), ("a.md", "[`a`](b)"), ("a.html", "<b><code>a b</code></b>")],
)
def test_only_the_gap_after_inline_code_can_change(name, code):
    apart = documents.read(f"값 {code} 를".encode(), name)
    assert apart.text.rstrip() == f"\n값 {CODE} 를"
    assert apart.apply(np.array([(2, 1), (4, 1)]))[0].decode() == f"값 {code}를"
    joined = documents.read(f"값{code}를".encode(), name)
    assert joined.apply(np.array([(2, 0), (3, 0)]))[0].decode() == f"값{code} 를"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.html", "<p>가\n<!-- 나는", "line 2.*never closed"),
        ("a.srt", "\n그냥 글", "line 2.*SRT"),
        ("a.vtt", "그냥 글", "WEBVTT"),
        ("a.ass", "[Events]\nDialogue: 가", "line 2.*too few"),
        ("a.PY", "", "code or settings"),
        ("a.hwp", "", "Save it as HWPX"),
        ("a.pdf", "", "Copy its text"),
        ("a.jpg", "", "OCR"),
    ],
)
def test_refusals_name_the_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        fix(text, name)


def test_any_text_can_be_read_as_prose():
    assert fix("# 나는나", "a.py", format="text") == fix("# 나는나", "a.unknown") == "# 나는 나"


@pytest.mark.parametrize("name", ["a.qmd", "a.Rmd", "a.rmd"])
def test_quarto_and_r_markdown_are_markdown_in_folders_too(space, tmp_path, name):
    old, new = both("```{r}\n바꿀수있는값 <- 3\n```\n\n이 설정은 바꿀∨수 있습니다.\n")
    (tmp_path / name).write_text(old)
    space(".", "--in-place")
    assert (tmp_path / name).read_text() == new
