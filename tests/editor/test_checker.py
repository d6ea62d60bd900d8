"""Whatever was typed, the underlines end up as what `seqdemo space --check` finds."""

import json
import random
import subprocess
import unicodedata
from functools import cache

import pytest

from benchmarks.documents import RECORDS, make
from seqdemo import Spacer
from seqdemo.cli.lsp.checker import Checker
from seqdemo.cli.space.batch import Batch
from seqdemo.cli.space.options import check_of
from seqdemo.errors import InputError
from seqdemo.proofreader.documents.prose import LINE_END
from seqdemo.proofreader.documents.saving import ZIPPED
from tests.helpers import SENTENCES

load = cache(Spacer.load)
SLIP = "나도 할수 있다."
BLOCKS = [
    *SENTENCES,
    "# 나도 할수 있다",
    "친구 에게 보낸\n편지\n---",
    "> ## 먹을것이 없다",
    "[위](#먹을것이-없다) 를 보세요.",
    "- 어제 **친구** 에게 😀 편지를 썼다.\n\n  그럴수 없다.",
    f"```\n# 주석\n\n{SLIP}\n```",
    f"<!-- seqdemo: off -->\n\n{SLIP}\n\n<!-- seqdemo: on -->",
    f"| 가 | 나 |\n|---|---|\n| {SLIP} | `할수` 가 |",
    unicodedata.normalize("NFD", "학교 에서 공부 했다."),
]
KEYS = [*" 가수ㅅ\n*`#[<-$😀", "\n\n", "\n```\n", "<!-- seqdemo: off -->", "[가](#나도-할수-있다)"]


def checker_of(path, format="markdown"):
    return Checker(path, format, "en", load)


def sure(findings):
    return [(one.line, one.column, bool(one.removals)) for one in findings if one.slip.is_sure]


def found_by_the_command(path, capsys):
    args = check_of(path)
    args.json = True
    batch = Batch(args)
    batch.tree.spacer = load
    if batch.run() == 2:
        return capsys.readouterr() and None
    return sorted(
        (one["line"] - 1, one["column"] - 1, one["removed"] > 0, "suggest" not in one["action"])
        for one in json.loads(capsys.readouterr().out)
    )


@pytest.mark.parametrize("seed", range(6))
def test_after_any_edits_the_whole_is_what_the_command_finds(seed, tmp_path, capsys):
    rng, (name, format) = random.Random(seed), [("a.md", "markdown"), ("a.mdx", "mdx")][seed % 2]
    path = tmp_path / name
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "other.md").write_text(f"[가]({name}#친구-에게-보낸-편지)", "utf-8")
    (tmp_path / "words.txt").write_text("청년지원\n", "utf-8")
    (tmp_path / "seqdemo.toml").write_text('words = "words.txt"\nignore = ["suffix"]\n')
    text = "\n\n".join(rng.sample(BLOCKS, len(BLOCKS))).replace("\n", rng.choice(["\n", "\r\n"]))
    path.write_bytes(text.encode())
    checker, seen = checker_of(path, format), 0
    for _ in range(12):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(KEYS) + text[at + rng.choice([0, 0, 1, 9]) :]
        path.write_bytes(text.encode())
        try:
            checker.while_typing(text)
        except InputError:
            assert format == "mdx"
        if (expected := found_by_the_command(path, capsys)) is None:
            with pytest.raises(InputError):
                checker.whole(text)
        else:
            found = checker.whole(text)
            assert [(*one[:2], bool(one.removals), one.slip.is_sure) for one in found] == expected
            seen += len(expected)
    assert seen


@pytest.mark.parametrize("seed", range(3))
def test_after_an_edit_of_prose_a_few_blocks_tell_as_much_as_the_whole(seed, tmp_path):
    rng, checker = random.Random(seed), checker_of(tmp_path / "a.md")
    text = "\n\n".join(rng.sample(BLOCKS, len(BLOCKS)))
    assert checker.whole(text)
    for _ in range(30):
        gaps = [
            n for n in range(1, len(text) - 2) if text[n - 1 : n + 2].replace(" ", "").isalpha()
        ]
        at = rng.choice(
            [n for n in gaps if "가" <= text[n] <= "힣" and "가" <= text[n - 1] <= "힣"]
        )
        new = text[:at] + rng.choice([" ", "1", " 것\n\n그 "]) + text[at:]
        if "#" not in LINE_END.split(text[:at])[-1]:  # which could change what is linked to
            quick, text = checker.while_typing(new), new
            assert quick == checker.whole(text)


def test_a_keystroke_reads_only_its_blocks_and_judges_only_its_line(tmp_path, monkeypatch):
    checker = checker_of(tmp_path / "a.md")
    text = "\n\n".join(f"{number}번 {SLIP}" for number in range(100))
    checker.whole(text)
    judged, read, space, find = [], [], Spacer.space, checker.finder.find
    monkeypatch.setattr(Spacer, "space", lambda *a, **k: judged.append(a[1]) or space(*a, **k))
    monkeypatch.setattr(
        checker.finder, "find", lambda d, **k: read.append(d.source) or find(d, **k)
    )
    text = text.replace("50번 ", "50번은 또 ")
    assert len(checker.while_typing(text)) == len(checker.whole(text)) == 100
    assert "".join(judged) == f"50번은 또 {SLIP}"
    assert read[0].count(SLIP) == 2


def test_a_cells_heading_is_spared_if_another_cell_links_to_it(tmp_path):
    path, cell = tmp_path / "a.ipynb", f"# {SLIP}"
    assert checker_of(path).whole(cell)
    cells = [{"cell_type": "markdown", "source": [one]} for one in (cell, "[가](#나도-할수-있다)")]
    path.write_text(json.dumps({"cells": cells}))
    assert checker_of(path).whole(cell) == []


@pytest.mark.parametrize("format", ["markdown", "text"])
def test_a_word_gets_no_new_underline_while_it_is_composed(format, tmp_path):
    checker, start = checker_of(tmp_path / "a", format), "어제 친구 에게 갔다. 나도 "
    known = sure(checker.whole(start))
    for word in ["ㅎ", "하", "할", "할ㅅ", "할수", "할숙", "할수가"]:
        assert [one[:2] for one in checker.while_typing(start + word)] == [known[0][:2]]
    assert len(checker.while_typing(start + "할수가 없")) == 2
    assert len(checker.whole(start + "할수가")) == 2
    assert len(checker.while_typing(start + "할수간")) >= 2  # one that it has, it keeps


@pytest.mark.parametrize("format", ["text", *sorted(RECORDS.keys() - set(ZIPPED))])
def test_in_every_text_format_the_fixes_give_the_commands_result(format, tmp_path, spacer):
    lines = ["어제 친구 에게 😀 편지를 썼다.", SLIP, SENTENCES[0].replace(" ", "")]
    data = "\n".join(lines).encode() if format == "text" else make(format, lines, 600)
    (tmp_path / "seqdemo.toml").write_text('column = ["text"]')
    (path := tmp_path / f"a.{format}").write_bytes(data)
    text = data.decode()
    starts = [0, *(end.end() for end in LINE_END.finditer(text))]
    for line, column, removed in reversed(sure(checker_of(path, format).whole(text))):
        at = starts[line] + column
        text = text[:at] + ("" if removed else " ") + text[at + removed :]
    assert data != text.encode() == spacer.space_file(path, columns="text").data
