import subprocess
import unicodedata

import pytest

from tests.editor.editor import HINT, Editor

pytestmark = pytest.mark.slow

SLIP, FIXED = "나도 할수 있다.", "나도 할 수 있다."
TWO_SLIPS = "😀 나도 할수 있다.\r\n\f\u2028\r\n👩‍💻 어제 친구 에게 편지를 썼다.\r\n"


@pytest.fixture(scope="module")
def running():
    with Editor() as editor:
        yield editor


@pytest.fixture
def editor(running, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    yield running
    for uri in running.texts:
        running.notify("textDocument/didClose", textDocument={"uri": uri})
    running.catch_up()
    assert not any(last["diagnostics"] for last in running.underlines.values())
    running.texts.clear()
    running.messages.clear()


def fix_all(editor, uri):
    [action] = editor.actions(uri, only=["source.fixAll"]).values()
    editor.choose(action)


def test_a_slip_has_its_reason_and_three_actions(editor, tmp_path):
    uri = editor.open(tmp_path / "a.md", f"`할수`\n\n{SLIP}")
    [slip] = editor.current(uri)
    assert slip["message"].startswith("할수 → 할 수  ") and "제42항" in slip["message"]
    assert slip["code"] == "dependent-noun"
    assert list(editor.actions(uri)) == ["Fix all spacing in this file"]
    actions = editor.actions(uri, slip)
    assert list(actions) == [
        "할수 → 할 수",
        "Keep “할수” as typed",
        "Fix all spacing in this file",
    ]
    editor.choose(actions["할수 → 할 수"])
    assert editor.texts[uri] == f"`할수`\n\n{FIXED}"
    assert editor.current(uri) == []


@pytest.mark.parametrize("units", ["utf-8", "utf-16", "utf-32"])
def test_columns_are_right_in_each_unit(units, tmp_path):
    with Editor(units=units) as editor:
        for form, bom in [("NFC", ""), ("NFD", "\ufeff")]:
            text = bom + unicodedata.normalize(form, TWO_SLIPS)
            uri = editor.open(tmp_path / f"{form}.md", text)
            words = [unicodedata.normalize("NFC", one) for one in editor.underlined(uri)]
            assert words == ["할수", "친구 에게"]
            fix_all(editor, uri)
            fixed = TWO_SLIPS.replace("할수", "할 수").replace(" 에게", "에게")
            assert editor.texts[uri] == bom + unicodedata.normalize(form, fixed)


def test_where_spaces_are_reset_a_fix_takes_several_and_spares_the_tags(editor, tmp_path):
    (tmp_path / "seqdemo.toml").write_text("reset-spaces = true")
    uri = editor.open(tmp_path / "a.html", '<p>나는   학교 <a href="a">  에</a> 간다</p>')
    assert editor.current(uri)[0]["message"] == "나는   학교 → 나는 학교"
    fix_all(editor, uri)
    assert editor.texts[uri] == '<p>나는 학교<a href="a">에</a> 간다</p>'


def test_a_fix_for_an_older_text_is_refused(editor, tmp_path):
    uri = editor.open(tmp_path / "a.txt", SLIP)
    actions = editor.actions(uri, *editor.current(uri))
    editor.change(uri, f"아 {SLIP}")
    editor.choose(actions["할수 → 할 수"])
    assert editor.texts[uri] == f"아 {SLIP}"
    assert editor.messages == ["seqdemo: The text has changed. Choose the fix again."]


def test_doubtful_changes_are_hints_that_fix_all_leaves(editor, tmp_path):
    (tmp_path / "seqdemo.toml").write_text("min-confidence = 1\n")
    uri = editor.open(tmp_path / "a.txt", "그 영화는 볼만 했지만 조금 길었다.")
    assert editor.underlined(uri, HINT) and not editor.underlined(uri)
    assert editor.actions(uri, only=["source.fixAll"]) == {}
    editor.choose(next(iter(editor.actions(uri, editor.current(uri)[0]).values())))
    assert editor.versions[uri] == 1


def test_keeping_makes_a_word_list_that_holds_for_every_open_file(editor, tmp_path):
    first, second = (editor.open(tmp_path / name, SLIP) for name in ("a.md", "b.md"))
    editor.choose(editor.actions(first, *editor.current(first))["Keep “할수” as typed"])
    assert (tmp_path / "seqdemo-words.txt").read_text("utf-8") == "할수\n"
    assert editor.current(first) == editor.current(second) == editor.messages == []


def test_keeping_is_offered_only_where_it_would_work(editor, tmp_path):
    uri = editor.open(tmp_path / "a.md", "먼저 `print` 를 호출합니다.")
    assert list(editor.actions(uri, *editor.current(uri))) == [
        "… 를 → …를",
        "Fix all spacing in this file",
    ]


def test_settings_and_word_list_are_followed(editor, tmp_path):
    uri, settings = editor.open(tmp_path / "a.md", SLIP), tmp_path / "seqdemo.toml"
    editor.open(tmp_path / "b.md", SLIP)
    settings.write_text('words = "words.txt"\n')
    editor.wait_for(lambda: not editor.current(uri))
    assert len(editor.messages) == 1 and "there is no file" in editor.messages[0]
    (tmp_path / "words.txt").write_text("")
    editor.wait_for(lambda: editor.current(uri))
    (tmp_path / "words.txt").write_text("할수\n", "utf-8")
    editor.wait_for(lambda: not editor.current(uri))
    settings.write_text('language = "ko"\n')
    editor.wait_for(lambda: editor.current(uri))
    assert "의존 명사" in editor.current(uri)[0]["message"]
    settings.write_text('exclude = ["a.md"]\n')
    (tmp_path / "a.md").write_text(SLIP, "utf-8")
    editor.wait_for(lambda: not editor.current(uri))
    assert len(editor.messages) == 1


def test_a_switch_is_obeyed_to_the_end_of_the_file(editor, tmp_path):
    text = f"{FIXED}\n\n" * 5 + SLIP
    uri = editor.open(tmp_path / "a.md", text)
    editor.change(uri, f"<!-- seqdemo: off -->\n\n{text}")
    editor.wait_for(lambda: not editor.current(uri))


def test_a_heading_loses_its_underline_once_a_link_to_it_is_saved(editor, tmp_path):
    (tmp_path / "a.md").write_text(f"# {SLIP}", "utf-8")
    uri, other = editor.open(tmp_path / "a.md", f"# {SLIP}"), editor.open(tmp_path / "b.md", "")
    assert editor.underlined(uri) == ["할수"]
    (tmp_path / "b.md").write_text(link := "[a](a.md#나도-할수-있다)", "utf-8")
    editor.change(other, link)
    editor.save(other)
    assert editor.current(uri) == []


def test_a_fix_spares_a_heading_that_another_program_has_linked_to(editor, tmp_path):
    (tmp_path / "a.md").write_text(text := f"{SLIP}\n===\n\n{SLIP}", "utf-8")
    uri = editor.open(tmp_path / "a.md", text)
    (tmp_path / "b.md").write_text("[a](a.md#나도-할수-있다)", "utf-8")
    fix_all(editor, uri)
    assert editor.texts[uri] == f"{SLIP}\n===\n\n{FIXED}"


def test_half_typed_markup_keeps_the_underlines_and_is_told_only_when_saved(editor, tmp_path):
    uri = editor.open(tmp_path / "a.mdx", SLIP)
    other = editor.open(tmp_path / "b.md", "")
    editor.change(uri, f'{SLIP}\n\n<Note title="')
    editor.change(other, SLIP)
    assert editor.underlined(other) == ["할수"]  # so the pause is over
    assert editor.underlines[uri]["version"] == 0 and editor.underlines[uri]["diagnostics"]
    assert editor.actions(uri, only=["source"]) == {} and editor.messages == []
    editor.save(uri)
    editor.save(uri)
    assert len(editor.messages) == 1 and "never closed" in editor.messages[0]


def test_what_is_not_prose_is_left_in_peace(editor, tmp_path):
    for name in ("a.py", "a.json", "LICENSE"):
        (tmp_path / name).write_text(text := f'{{"a": "{SLIP}"}}', "utf-8")
        assert editor.current(editor.open(tmp_path / name, text)) == []
    assert editor.messages == []


def test_a_new_text_and_a_notebooks_cell_are_read_by_their_language(editor, tmp_path):
    cell = (tmp_path / "a.ipynb").as_uri().replace("file:", "vscode-notebook-cell:") + "#W0"
    for uri in ("untitled:Untitled-1", cell):
        editor.open(uri, f"    {SLIP}\n\n{SLIP}", "markdown")
        assert [one["range"]["start"]["line"] for one in editor.current(uri)] == [2]


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ({"locale": "ko-KR"}, "“할수” 그대로 두기"),
        ({"env": {"LC_ALL": "ja_JP.UTF-8"}}, "「할수」を入力のままにする"),
    ],
)
def test_it_speaks_the_editors_language(options, title, tmp_path):
    with Editor(**options) as editor:
        uri = editor.open(tmp_path / "a.md", SLIP)
        [slip] = editor.current(uri)
        assert title in editor.actions(uri, slip) and "Example" not in slip["message"]
