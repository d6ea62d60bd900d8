"""What a site generator, an extension of Markdown or a program reads must come through whole."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents.prose import OPAQUE
from seqdemo.proofreader.gaps.markup import find_markup
from tests.proofreader.documents.samples import both, fix, joined, notebook, seeds

TEMPLATES = [
    "{{ 나는나 | 나는: '나는나' }}",
    "{{ f({a: {b: '나는나'}}) + '나는나' }}",
    "{{{ 나는나 }}}",
    '{{ "{" + 나는나 }}',
    '{% assign 나는나 = "50% 나는나" %}',
    '{% include a.html\n\n  title="나는나" %}',
    "{%- highlight python -%}\n나는나 = 3\n\n나는나\n{%- endhighlight -%}",
    "{% capture 나는나 %}나는나{% endcapture %}",
    "{% blocktrans %}나는나{% endblocktrans %}",
    "{# 나는나\n\n나는나 #}",
    '{{< figure src="나는나.png"\n  alt="나는나" >}}',
    "{{< highlight go >}}\n나는나\n\n나는나\n{{< /highlight >}}",
    '{{< tab codelang="sh" >}}\n나는나\n{{< /tab >}}',
    "{{% mermaid %}}\n나는나\n{{% /mermaid %}}",
    "${나는나 > 0 ? `${나는나}` : '나는나'}",
    '<% if (a > "나는나") %>',
    "{{!-- }} 나는나 --}}",
    "{!! $나는나 !!}",
]
IN_HTML = [
    "@if (나는나 > f(나는나))",
    "@for (나는 of 나는나; track 나는.id)",
    "@let 나는나 = '나는나';",
    "} else if (나는나 > 0) {",
    "@section('나는나')",
    "@php $a = '나는나'; @endphp",
    "@{ var 나는나 = 1; }",
    "@* 나는나 *@",
    '#set($나는나 = "나는나")',
    '<#if a == "나는나">',
    "<?php echo '<?xml ?>', $나는나; ?>",
    "<? echo $a->나는나 ?>",
    '<p {% if a > 1 %}title="나는나"{% endif %}>',
    '<p title="{{ _("가>") }} 나는나">',
    '<p v-if="a > 나는나" @click="나는나()" [a]="나는나" *ngIf="나는나"></p>',
    '<div class="mermaid"><div></div>나는나 --> 나는나</div>',
]
IN_MARKDOWN = [
    "![[나는나 그림.png|나는나]]",
    "[[나는나#나는나]]",
    "%%나는나\n\n나는나%%",
    "$$\n나는나\n\n나는나\n$$",
    "\\begin{align}\n나는나\n\n나는나\n\\end{align}",
    "\\(나는나\\)",
    '{: .나는나 title="나는나" }',
    "{ #나는나 }",
    "https://a.kr/나는나에서",
    "www.a.kr에서는나",
    "a@b.kr",
    "~나는나~",
    "^나는나^",
    "==",
    "~",
    "[^나는나]",
    "나는나::",
    "<Badge @click=\"a > '나는나'\"\n  #나는나 />",
]


@pytest.mark.parametrize(
    ("name", "code"),
    [("a.html", code) for code in TEMPLATES + IN_HTML]
    + [("a.md", code) for code in TEMPLATES + IN_MARKDOWN],
)
def test_code_in_a_sentence_stays_with_the_gaps_beside_it(name, code):
    old, new = both(f"나는∨나 {code} 에∨간다")
    assert fix(old, name) == new
    for seed in range(8):
        assert f" {code} " in fix(old, name, seed)


CASES = {
    "a.html": [
        "---\npermalink: /나는나/\n---\n<p>나는∨나",
        "+++\r\nurl = '나는나'\r\n+++\r\n나는∨나",
        "{% if 나는나 %}나는∨나{% else %}나는∨나{% endif %}",
        "@if (나는나) {\n<b>나는∨나</b>\n} @else if (나는나) { 나는∨나 }",
        "<p>{{</p><script>a = {b: {}}; 나는나 = 1}}; 나는나</script>나는∨나",
        "나는∨나<?php\n$나는나 = '<p>나는나';",
    ],
    "a.md": [
        '{\n  "tags": ["나는나"],\n  "a": {\n  }, "b": "나는나"\n}\n\n나는∨나',
        "Title: 나는나\nTags: 나는나\n\n나는∨나",
        "나는∨나\n\n---\nlayout: 나는나\ntags:\n  - 나는나\n---\n\n나는∨나",
        ":::{code-block} py\n나는나\n\n나는나\n:::\n\n@startuml\n나는나\n@enduml\n\n나는∨나",
        "{{< note >}}\n나는∨나\n{{< /note >}}\n\n{% raw %}나는∨나{% endraw %}",
        '!!! note "나는나"\n\n    나는∨나\n\n    ```\n    나는나\n\n    나는나\n    ```\n\n나는∨나',
        '???+ tip\n    === "나는나"\n\n        나는∨나\n\n            나는나\n\n    나는∨나',
        "- 나는∨나\n\n    !!! note\n        나는∨나\n\n!!! note",
        "나는∨나[^1]\n\n[^1]: 나는∨나\n    나는∨나\n\n    나는∨나\n[^나는나]: 나는나",
        "> [!나는나]- 나는∨나\n> 나는∨나 ^a-1",
        "::: tip 나는나\n나는∨나\n:::\n\n/// note | 나는나\n\n나는∨나\n\n///",
        '--8<-- "나는나"\n\n(나는나)=\n나는∨나\n\n*[나는나]: 나는나',
        "[나는∨나][나는나] [나는∨나](나는나 파일.md) ==나는∨나 간다==",
        "import 나는나 from './나는나'\n\n나는∨나",
        "`$a` 나는∨나 `$b` `%%`\n\n```\n%%time\n```\n\n나는∨나 `%%`",
        "<details>\n나는∨나\n```\n나는나\n```\n</details>",
    ],
    "a.mdx": [
        "import 나는나 from './나는나'\nimport {\n\n나는나 } from 'a'\n\n나는∨나",
        "export function A() {\n  const a = '}'\n\nreturn <p>it's 나는나</p>\n}\n\n나는∨나",
        '<A a="나는나 >" b={{\n\n  c: `나는나\n\n}`}}\n>\n    나는∨나\n\n    # 나는∨나\n</A>',
        "<A>\n    나는∨나\n    ```\n    나는나\n\n    나는나\n    ```\n    나는∨나\n</A>",
        "{나는나.map(a => <p>나는나</p>)}\n\n{/* it's\n\n나는나 */}\n\n나는∨나 {'나는나'} 에∨간다",
        "나는∨<b a={1 > 나는나}>학교</b>∧에∨간다 <A/> 에 <>나는∨나</> 1 < 나",
        "<CodeBlock>\n\n나는나\n\n</CodeBlock>\n\n"
        "<Trans>나는나</Trans> <code>나는나</code> 나는∨나",
        '> <A\n>   a="나는나"\n> />\n> 나는∨나\n\n- <A a="나는나">\n  나는∨나\n  </A>',
        "# 나는∨나 {#나는나}\n\n<!-- 나는나 -->\n\n`{나는나` <A/> `<나는나`\n\n```\n{\n```",
        "| 나는∨나 |\n|-|\n| <A a='나는나'/> 나는∨나 |",
    ],
    "a.po": [
        '# 나는나\nmsgid ""\nmsgstr ""\n"Language-Team: 나는나\\n"\n\n'
        '#. 나는나\n#, fuzzy\n#| msgid "나는나"\n'
        'msgctxt "나는나"\nmsgid "나는나"\nmsgstr "나는∨나"\n',
        'msgid ""\r\n"a"\r\nmsgid_plural "나는나"\r\n'
        'msgstr[0] ""\r\n"나는∨"\r\n"학교∧"\r\n"에∨간다"\r\n'
        'msgstr[1] "나는∨나"',
        'msgid "a" msgstr "\\"나는∨나\\" 나는\\n나는\\t나는\\101나 \\\\나는∨나" # 나는나',
        'msgid "a"\nmsgstr "<나는나> 에∨간다 [<나는"\n"나>]"',
        '#~ msgid "a"\n#~ msgstr "나는나"\n\nmsgid "translator-credits"\nmsgstr "나는나"\n',
    ],
}


@pytest.mark.parametrize(("name", "case"), [(n, case) for n in CASES for case in CASES[n]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949"])
def test_prose_changes_and_nothing_else(name, case, encoding):
    old, new = (text.encode(encoding) for text in both(case))
    assert fix(old, name, encoding=encoding) == new


@pytest.mark.parametrize("start", ["import는", "export한다", "a < 가"])
def test_no_space_turns_prose_into_mdx_code(start):
    assert all(fix(start, "a.mdx", seed).startswith(start[:7]) for seed in range(8))


@pytest.mark.parametrize("escaped", [False, True])
def test_only_a_notebooks_markdown_cells_change(escaped):
    def made(text):
        code = {"cell_type": "code", "source": ["나는나"], "outputs": [{"text": ["나는나"]}]}
        raw, whole = {"cell_type": "raw", "source": "나는나"}, {"cell_type": "markdown"}
        cells = ["```\n나는나", code, text, raw, "", whole | {"source": text}]
        return notebook(*cells, ensure_ascii=escaped, indent=1)

    old, new = both('# 나는∨나\n\n😀 "나는"\\\n**나는**∨학교∧에∨간다 $ 나는나 $\n\n\t나는나')
    assert fix(made(old), "a.ipynb") == made(new)


@given(joined("*", "`", "\n", "\n\n", "\n# ", "\\", '"', "\t", "[", "](가)", "<b>", most=14), seeds)
def test_a_cell_is_spaced_as_the_same_markdown_file_is(text, seed):
    assert fix(notebook(text), "a.ipynb", seed) == notebook(fix(text, "a.md", seed))


def test_only_a_notebooks_first_cell_has_front_matter():
    old, new = both("---\n나는∨나\n\n---")
    assert fix(notebook(old, old), "a.ipynb") == notebook(old, new)


def test_the_text_in_angulars_blocks_is_no_placeholder():
    text = documents.read("@if (a) { 가 } @else { 나 }".encode(), "a.html").text
    found = "".join(text[start:end] for start, end in find_markup(text))
    assert found == OPAQUE * 2 and "가" in text and "나" in text


MARKS = ["**", "_", "~", "`", "$", "[", "]", "](가)", '"', "\n", "\n\n# ", "[a](#나는학교)", "<b/>"]


@settings(max_examples=300)
@given(joined(*MARKS, most=14), st.sampled_from(["a.md", "a.mdx", "a.html"]))
def test_a_second_run_changes_nothing(text, name):
    once = fix(text, name)
    assert fix(once, name) == once


@given(st.lists(joined('"', "\n", "\t"), min_size=1, max_size=3), seeds)
def test_a_translation_is_spaced_as_the_same_json_string_is(lines, seed):
    lines = ["가", *lines]  # a message that begins with `1.` is a space away from a list
    strings = "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
    start = 'msgid "가 나"\nmsgstr '
    new = fix(start + strings, "a.po", seed)
    assert new.startswith(start)
    as_json = fix(json.dumps(["".join(lines)]), "a.json", seed, all_columns=True)
    assert ["".join(map(json.loads, new[len(start) :].split("\n")))] == json.loads(as_json)


EXEMPT = {
    "a.md": "나는∨나\n\n<!-- {} -->\n# 나는나\n\n`a` 에 <!--{}-->나는∨나",
    "b.md": "> <!-- {}: on purpose -->\n\n나는나\n\n```\n<!-- {} -->\n```\n\n나는나",
    "a.mdx": "나는∨나\n\n{{/* {} */}}\n\n나는나 {{ /* {} */ }} 나는∨나",
    "a.html": "나는<!-- {} -->나는<b>나</b><p>나는나<!--\n{}\n-->나는∨나",
    "a.smi": "<SYNC Start=1><!-- {} -->나는나<SYNC Start=2>나는나<!-- {} -->나는∨나",
    "a.ipynb": notebook("<!-- @ -->", "나는나", "<!-- @ -->\n\n나는∨나", ensure_ascii=False)
    .replace("{", "{{")
    .replace("}", "}}")
    .replace("@", "{}"),
    "a.po": '# {}\nmsgid "a"\nmsgstr "나는나"\n#. {}\nmsgid "b"\nmsgstr "나는∨나"',
    "a.vtt": "WEBVTT\n\nNOTE {}\n\n0:1.0 --> 0:2.0\n나는나\n\nNOTE\n{}\n\n0:2.0 --> 0:3.0\n나는∨나",
    "a.ass": "[Events]\nFormat: Name, Text\n; {}\nDialogue: a,나는나{{{}}}나는∨나",
    "b.ass": "[Events]\nFormat: Name, Text\nComment: a,{}\nDialogue: a,나는나",
}


@pytest.mark.parametrize("name", EXEMPT)
def test_a_comment_exempts_a_passage(name):
    old, new = both(EXEMPT[name].format("seqdemo: off", "seqdemo: on"))
    assert fix(old, name) == new
    other_comments = old.replace("seqdemo", "other")
    assert fix(other_comments, name).count(" ") > new.count(" ")


DECLARATIONS = {
    "a.html": '<!-- <meta charset="big5"> --><META CHARSET={}><p>',
    "b.html": '<meta http-equiv="Content-Type" content="text/html; charset={}">',
    "a.xhtml": '<?xml version="1.0" encoding="{}"?><p>',
    "a.po": '# a\nmsgid ""\nmsgstr ""\n"A: b\\n"\n"Content-Type: text/plain; charset={}\\n"\n# ',
}


@pytest.mark.parametrize("name", DECLARATIONS)
def test_a_declared_encoding_is_obeyed(name):
    def encoding(label, written_in, text="똠", **options):
        data = (DECLARATIONS[name].format(label) + text).encode(written_in)
        return documents.read(data, name, **options).encoding

    for label in ("euc-kr", "ks_c_5601-1987", "x-windows-949"):
        assert encoding(label, "cp949") == "cp949"
    assert encoding("Shift_JIS", "shift_jis", "あ") == "shift_jis"
    assert (
        encoding("euc-kr", "utf-8-sig") == encoding("euc-kr", "utf-8", encoding="utf-8") == "utf-8"
    )
    for label in ("CHARSET", "utf-16", "ascii"):
        assert encoding(label, "utf-8", "나는 학교에 간다") == "utf-8"
    with pytest.raises(InputError, match="says that it is in EUC-KR"):
        encoding("euc-kr", "utf-8")
    with pytest.raises(InputError, match="UTF-8"):
        encoding("utf-8", "cp949")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.mdx", "---\na: b\n---\n가\n\n<A a={1>\n\n나", "line 6.*never closed"),
        ("a.ipynb", '{"cells": [\n}', "line 2.*IPYNB"),
        ("a.ipynb", '{"worksheets": [{"cells": []}]}', "version 4"),
        ("a.po", 'msgid "a"\n\nmsgstr "가\n', "line 3.*PO"),
        *((f"a.{kind}", "", "markup.*break it.$") for kind in ("rst", "adoc", "tex", "org", "rnw")),
    ],
)
def test_refusals_name_the_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        fix(text, name)


@pytest.mark.parametrize(
    "marked",
    [
        "모두 «%,d»개, «%-5.2f»초, «%1$s»을, «%(이름 수)05d»명, «%lld»번, «%tY»년, «%@»님, «%1»의",
        "«%<이름>s»과 «%<PRIu64>»개, «%#@수@», «%d»«%%» 완료, «%이름%»님, 50%와 5%p, 1«%s»",
        "«{0:>{너비}}» «{이름!r}» «%{이름}» «${이름}» «{{- 이름, 형식}}» «{0,choice,0:없음}»",
        "«$t(메뉴.내정보, 1)»를 «@:공통.저장하기» 또는 «@.lower:(가 나)»를",
        "«$이름», «$NAME$»의 «:name»을 5$를 시간:a «:이름» «:웃음:» «@Model.이름»",
        "«<0>»여기«</0>»와 «<굵게>»글«</굵게>» <제목> «[[내 글]]» «#할일/이번-주»",
        "«{누구, select, 나자신 {»내게 «{무엇}» 보냄«} other {»보냄«}}» 끝",
        "«{n, plural, offset:1 =0 {»없음 «'{'»«} other {»«#» 개 «{g, select, 여 {»그녀«}}»«}}»",
        "«{누구, select, 나자신»",
    ],
)
def test_the_syntax_of_a_message_is_found(marked):
    text = marked.replace("«", "").replace("»", "")
    found = {at for start, end in find_markup(text) for at in range(start, end)}
    shown = "".join(f"«{sign}»" if at in found else sign for at, sign in enumerate(text))
    assert shown.replace("»«", "") == marked.replace("»«", "")


@pytest.mark.parametrize("name", ["a.json", "a.po"])
def test_a_message_of_several_lines_keeps_its_selectors(spacer, name):
    message = "{누구, select,\n  나는바꿀수있다 {이 설정은 바꿀∨수 있습니다.}\n  other {없음}\n}"
    start = "" if name == "a.json" else 'msgid "a"\nmsgstr '
    old, new = (start + json.dumps(text, ensure_ascii=False) for text in both(message))
    document = documents.read(old.encode(), name, all_columns=True)
    assert document.apply(spacer.space(document.text).edits)[0].decode() == new


def test_an_email_address_in_hangul_stays_whole(spacer):
    assert (
        " 고객지원담당자@a.kr " in spacer.space("문의는 고객지원담당자@a.kr 참고", threshold=0).text
    )
