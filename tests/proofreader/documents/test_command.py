"""`seqdemo space` and `Spacer.space_file` on files and folders, with the real model."""

import json
import os
import stat
import subprocess
import sys

import pytest

from seqdemo import InputError
from tests.helpers import ROOT
from tests.proofreader.documents.samples import docx, run, unzipped, xlsx

OLD, NEW = "나는학교에간다", "나는 학교에 간다"
TEXTS = {
    "a.txt": ("{}\r\n", "cp949"),
    "b/c.MD": (f"`{OLD}`\n\n{{}}\n", "utf-8"),
    "b/d.csv": (f"이름,말\r\n{OLD},{{}}\r\n", "utf-8-sig"),
    "b/e.srt": ("1\n00:00:01,000 --> 00:00:02,000\n{}", "utf-16"),
}
LEFT_ALONE = [".git/a.txt", "node_modules/a.md", "a.py", "a.unknown", "b/~$lock.docx"]


@pytest.fixture
def folder(tmp_path):
    files = {name: text.format(OLD).encode(encoding) for name, (text, encoding) in TEXTS.items()}
    files |= dict.fromkeys(LEFT_ALONE, OLD.encode())
    files |= {"f.docx": docx(f"<w:p>{run(OLD)}</w:p>"), "g.json": b'{"a": "b"}', "h.bin": b"\0"}
    for name, data in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(data)
    return tmp_path / "in"


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def assert_spaced(folder):
    for name, (text, encoding) in TEXTS.items():
        assert (folder / name).read_bytes() == text.format(NEW).encode(encoding)
    assert NEW in unzipped((folder / "f.docx").read_bytes())["word/document.xml"].decode()


def test_a_folder_in_place(space, folder, tmp_path):
    (tmp_path / "outside.txt").write_text(OLD, "utf-8")
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    (folder / "a.txt").chmod(0o640)
    before = contents(folder)
    status, out, err = space("in", "--in-place", "--column", "말")
    assert (status, out) == (0, "")
    assert "g.json has no column" in err and "5 of 5 files changed: 10 spaces added" in err
    assert_spaced(folder)
    after = contents(folder)
    assert after.keys() == before.keys()
    assert {name for name in after if after[name] != before[name]} == {*TEXTS, "f.docx"}
    assert stat.S_IMODE((folder / "a.txt").stat().st_mode) == 0o640

    inode = (folder / "a.txt").stat().st_ino
    assert space("in", "--check", "--column", "말")[:2] == (0, "")
    space("in/a.txt", "in/link.txt", "--in-place")
    assert (folder / "a.txt").stat().st_ino == inode
    assert (folder / "link.txt").is_symlink()
    assert (tmp_path / "outside.txt").read_text("utf-8") == NEW


def test_the_word_list_is_not_spaced(space, folder):
    (folder / "names.txt").write_text(f"x{OLD}", "utf-8")
    assert "names.txt" not in space("in", "--check", "--words", "in/names.txt")[1]
    assert "names.txt" in space("in", "--check")[1]


def test_an_output_folder_inside_the_input_is_not_read_again(space, folder):
    for _ in range(2):
        assert space("in", "-o", "in/out", "--column", "말")[0] == 0
    assert_spaced(folder / "out")
    assert contents(folder / "out").keys() == {*TEXTS, "f.docx"}
    assert (folder / "a.txt").read_text("cp949") == OLD + "\n"


def test_bad_files_are_reported_and_the_rest_go_on(space, folder):
    (folder / "0.docx").write_bytes(b"PK")
    (folder / "1.txt").write_text(OLD, "utf-8")
    (folder / "1.txt").chmod(0o444)
    status, _, err = space("in", "missing.txt", "--in-place", "--column", "말")
    assert status == 1
    assert all(
        cause in err for cause in ("0.docx is not", "1.txt: The file is read-only", "3 failed")
    )
    assert (folder / "1.txt").read_text("utf-8") == OLD
    assert_spaced(folder)


def test_a_failed_write_leaves_the_file_whole(space, folder, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    before = contents(folder)
    monkeypatch.setattr(os, "fsync", fail)
    assert space("in/a.txt", "--in-place")[::2] == (1, "error: in/a.txt: No space left on device\n")
    assert contents(folder) == before


def test_reports_change_nothing(space, folder):
    before = contents(folder)
    status, out, _ = space("in", "--check")
    assert status == 1
    assert "in/b/c.MD:3:3: 나는학교" in out and "in/f.docx: paragraph 1: " in out
    status, out, _ = space("in", "--json", "--column", "말")
    changes = [c for c in json.loads(out) if c["file"] == "in/b/d.csv"]
    assert status == 0
    assert [(c["place"], c["column"], c["action"]) for c in changes] == [
        ("line 2, 말", 11, "add"),
        ("line 2, 말", 14, "add"),
    ]
    assert changes[0]["before"] == "나는" and 0.5 < changes[0]["confidence"] <= 1
    assert space("in/g.json", "--all-columns", "--json")[1] == "[]\n"
    assert f"@@ paragraph 1 @@\n-{OLD}\n+{NEW}\n" in space("in", "--diff")[1]
    assert space("in", "--check", "--column", "말", "--column", "먈")[2].count("'먈'") == 1
    assert contents(folder) == before


@pytest.mark.parametrize("options", [[], ["--unwrap"]])
def test_a_diff_applies_to_give_the_result(space, tmp_path, options):
    wrapped = (
        "정부는 내년부터 청년 지원 예산을 크게 늘리\n겠다고 오늘 오전에 열린 회의에서 밝혔\n다.\n\n"
    )
    old = f"{OLD}\n\n" + "ok\n\n" * 5 + wrapped + OLD
    (tmp_path / "a.txt").write_text(old, "utf-8")
    patch = space("a.txt", "--diff", *options)[1]
    expected = space("a.txt", *options)[1]
    assert expected.count("\n") == old.count("\n") - 2 * len(options)
    subprocess.run(["git", "apply", "-p0"], input=patch.encode(), check=True, cwd=tmp_path)
    assert (tmp_path / "a.txt").read_text("utf-8") == expected


def test_stdout_is_utf_8_for_plain_text_and_a_documents_own_encoding(space, folder):
    assert space("in/a.txt")[1] == NEW + "\r\n"
    text, encoding = TEXTS["b/e.srt"]
    assert space("in/b/e.srt", binary=True)[1] == text.format(NEW).encode(encoding)


def test_tracked_changes_say_why(space, tmp_path):
    (tmp_path / "a.docx").write_bytes(docx(f"<w:p>{run('저는 서울에 사는 대학생 입니다.')}</w:p>"))
    (change,) = json.loads(space("a.docx", "--track-changes", "-o", "b.docx", "--json")[1])
    parts = unzipped((tmp_path / "b.docx").read_bytes())
    assert parts["word/document.xml"].count(b"<w:del ") == 1
    assert f"제{change['article']}항" in parts["word/comments.xml"].decode()
    assert change["reason"] in space("a.docx", "--check")[1]
    assert space("a.docx", "--check", "--ignore", change["kind"])[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["in"], "-o FOLDER"),
        (["--in-place"], "needs a file"),
        (["in/a.py"], "code or settings"),
        (["in/a.txt", "--format", "pdf"], "no format 'pdf'"),
        (["in/a.txt", "--column", "말"], "no columns"),
        (["in/f.docx", "-o", "f.txt"], "can't be named"),
        (["in/f.docx", "--tags"], "only on plain text"),
        (["in/a.txt", "in/.git/a.txt", "-o", "out"], "would overwrite"),
        (["in", "-o", "in/a.txt"], "a folder for several"),
        (["in/a.txt", "--unwrap", "--json"], "use --diff"),
        (["in/a.txt", "--unwrap", "--report", "sarif"], "use --diff"),
        *((["in/b/c.MD", "-o", f"c.{kind}"], "can't be named") for kind in ("html", "txt", "pdf")),
        (["in/b/d.csv", "--all-columns", "-o", "d.tsv"], "is CSV"),
        (["in/f.docx", "-o", "f.docm"], "is DOCX"),
        (["in/a.txt", "--words", "in/.git/a.txt", "-o", "in/.git/a.txt"], "would overwrite"),
        (["in/a.txt", "--words", "in/.git/a.txt", "-o", "in/.git"], "would overwrite"),
        (["in/a.txt", "--words", "in/a.txt", "-o", "in/a.txt"], "would overwrite"),
        (["in/.git/a.txt", "in/a.txt", "-o", "in"], "would overwrite in/a.txt"),
    ],
)
def test_refusals_come_before_any_writing(space, folder, tmp_path, arguments, cause):
    before = contents(tmp_path)
    with pytest.raises(InputError, match=cause):
        space(*arguments)
    assert contents(tmp_path) == before


def test_stdin_takes_a_format_and_is_never_its_own_output(tmp_path):
    command, file = [sys.executable, "-m", "seqdemo", "space"], tmp_path / "a.txt"
    file.write_text(f'["{OLD}"]', "utf-8")
    with open(file) as source, open(file, "a") as sink:
        done = subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.PIPE, cwd=ROOT)
    assert b"both input and output" in done.stderr
    command += ["--format", "json", "--all-columns"]
    assert (
        subprocess.check_output(command, input=file.read_bytes(), cwd=ROOT).decode() == f'["{NEW}"]'
    )


def test_space_file(spacer, tmp_path):
    old, new = tmp_path / "a.xlsx", tmp_path / "b.xlsx"
    old.write_bytes(xlsx([["말"], [OLD], [OLD]]))
    result = spacer.space_file(old, new, columns=["말"])
    assert (result.added, result.removed, result.format) == (2, 0, "xlsx")
    assert new.read_bytes() == result.data
    assert result.changes[0].place == "S1!A2 and 1 more"
    assert not spacer.space_file(str(new), all_columns=True).changed
    for path, options in [(3, {}), (old, {"columns": 3}), (old, {"all_columns": 1, "unwrap": 1})]:
        with pytest.raises(InputError):
            spacer.space_file(path, **options)
