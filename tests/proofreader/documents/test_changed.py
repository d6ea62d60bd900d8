"""--changed REV."""

import json
import random
from pathlib import Path

import pytest

from seqdemo import InputError
from tests.proofreader.documents.repository import FIXED, SLIP, git, write
from tests.proofreader.documents.samples import docx, run, unzipped, xlsx

OLD = "".join(f"{number}. {SLIP}\n" for number in range(1, 6))
NEW = f"{OLD}6. {SLIP}\n"


def commit(files, top="."):
    write(files, top)
    git("init", "-q", cwd=top)
    git("add", "-A", cwd=top)
    git("commit", "-qm", "a", cwd=top)


def found(space, *arguments):
    status, out, _ = space(*arguments, "--json", "--changed", "HEAD")
    assert status == 0
    return {(one["file"], one["line"] or one["place"]) for one in json.loads(out)}


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp949", "\r")]
)
def test_only_new_lines_are_reported_and_fixed(space, encoding, end):
    def saved(lines):
        return end.join(lines).encode(encoding)

    rng, old = random.Random(encoding), [f"{number}: {SLIP}" for number in range(40)]
    commit({"a.txt": saved(old), "same.txt": OLD, "bad.docx": b"PK"})
    new = [line for line in old if rng.random() < 0.8]
    for number in range(8):
        new.insert(rng.randrange(len(new) + 1), f"+{number}: {SLIP}")
    write({"a.txt": saved(new)})
    assert found(space, ".") == {("a.txt", n) for n, line in enumerate(new, 1) if line[0] == "+"}
    _, _, err = space(".", "--in-place", "--changed", "HEAD")
    assert "1 of 1 files changed: 8 spaces added, 0 removed. Left 2 that are as in HEAD." in err
    fixed = [line.replace(SLIP, FIXED) if line[0] == "+" else line for line in new]
    assert Path("a.txt").read_bytes() == saved(fixed)
    assert space(".", "--check", "--changed", "HEAD")[:2] == (0, "")


def test_new_untracked_and_renamed_files(space, monkeypatch):
    commit({f"{name}.md": OLD.replace(". ", f". {name * 20} ") for name in "abcd"})
    write({"in/added.md": SLIP, "in/untracked.md": SLIP, "in/ignored.md": SLIP})
    write({".gitignore": "ignored.md"})
    git("add", "in/added.md")
    git("mv", "a.md", "in/한 글.md")
    Path("b.md").rename("in/moved.md")
    Path("c.md").rename("in/only moved.md")
    git("mv", "d.md", "in")
    for path in map(Path, ["in/한 글.md", "in/moved.md"]):
        write({path: path.read_text("utf-8") + f"6. {SLIP}\n"})
    git_files = {path: path.read_bytes() for path in Path(".git").rglob("*") if path.is_file()}
    monkeypatch.chdir("in")
    expected = {("added.md", 1), ("untracked.md", 1), ("한 글.md", 6), ("moved.md", 6)}
    assert found(space, ".") == expected
    assert found(space, "moved.md", "ignored.md") == {("moved.md", 6), ("ignored.md", 1)}
    monkeypatch.chdir("..")
    assert git_files == {p: p.read_bytes() for p in Path(".git").rglob("*") if p.is_file()}


def test_a_line_is_read_as_a_part_of_its_file(space):
    text = f"# {SLIP}\n\n[a](#이것을-바꿀수-있습니다)\n\n```\n{{}}\n```\n\n{SLIP}\n{{}}\n".format
    commit({"a.md": text("", "")})
    write({"a.md": text(SLIP, SLIP)})
    assert space("a.md", "--changed", "HEAD")[1:] == (text(SLIP, FIXED), "")
    assert found(space, "a.md", "--min-confidence", "1") == {("a.md", 10)}


def test_line_ends_and_gits_own_settings_make_no_difference(space, monkeypatch):
    commit({"a.txt": OLD, ".gitattributes": "*.txt -diff"})
    write({"a.txt": "\ufeff" + f"{SLIP}\n{NEW}".replace("\n", "\r\n")})
    write({".settings": "[diff]\ninterHunkContext=9\nexternal=false\n[color]\nui=always"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Path(".settings").absolute()))
    assert found(space, ".") == {("a.txt", 1), ("a.txt", 7)}


def test_in_a_zipped_format_the_new_passages_count(space):
    def word(*texts):
        return docx("".join(f"<w:p>{run(text)}</w:p>" for text in texts))

    other = SLIP.replace("이것", "저것")
    commit({"a.docx": word(SLIP), "b.xlsx": xlsx([["말"], [SLIP]]), "c.docx": b"PK"})
    write({"a.docx": word(SLIP, other), "b.xlsx": xlsx([["말"], [other], [SLIP]])})
    write({"c.docx": word(SLIP)})
    assert found(space, ".", "--column", "말") == {
        *(("a.docx", "paragraph 2"), ("b.xlsx", "S1!A2"), ("c.docx", "paragraph 1"))
    }
    space("a.docx", "--track-changes", "--in-place", "--changed", "HEAD")
    parts = unzipped(Path("a.docx").read_bytes())
    assert SLIP in parts["word/document.xml"].decode()
    assert parts["word/comments.xml"].count("제42항".encode()) == 1


def test_a_submodule_is_compared_with_the_commit_that_is_pinned(space):
    commit({"a.txt": OLD}, "pinned")
    commit({"a.txt": OLD})
    commit({"a.txt": NEW}, "pinned")
    commit({"a.txt": SLIP}, "cloned")
    assert found(space, ".") == {("pinned/a.txt", 6), ("cloned/a.txt", 1)}


def test_a_file_that_is_the_same_passes_and_is_still_copied(space):
    commit({"in/a.txt": OLD, "in/b.csv": f"말\n{SLIP}\n"})
    assert space("in", "--check", "--column", "말", "--changed", "HEAD")[:2] == (0, "")
    assert space("in/a.txt", "--changed", "HEAD")[1] == OLD
    space("in", "-o", "out", "--changed", "HEAD")
    assert Path("out/a.txt").read_text("utf-8") == OLD
    Path("in/a.txt").unlink()
    assert space("in/a.txt", "--check", "--changed", "HEAD")[0] == 2


@pytest.mark.parametrize(
    "revision", ["nope", "", "--output=b.txt", "HEAD..HEAD", "^HEAD", "HEAD:a.txt", "HEAD\nHEAD"]
)
def test_a_bad_revision(space, tmp_path, revision):
    commit({"a.txt": OLD})
    with pytest.raises(InputError, match=r"has no revision '.*'\.$"):
        space(".", "--in-place", f"--changed={revision}")
    assert git("status", "--porcelain") == ""


def test_what_cannot_be_compared(space, tmp_path):
    commit({"a.txt": OLD}, "full")
    commit({"a.txt": NEW}, "full")
    git("clone", "-q", "--depth=1", (tmp_path / "full").as_uri(), "shallow")
    write(["plain/a.txt"])
    for arguments, cause in [
        (["shallow"], "shallow clone: run git fetch --unshallow"),
        (["full", "plain"], "plain is in none"),
        ([], "needs a file or folder"),
        (["full/a.txt", "--unwrap"], "can't go with --unwrap"),
    ]:
        with pytest.raises(InputError, match=cause):
            space(*arguments, "--diff", "--changed", "HEAD~1")
    assert space("full", "--check", "--changed", "HEAD~1")[0] == 1
    assert space("shallow", "--check", "--changed", "HEAD")[0] == 0
