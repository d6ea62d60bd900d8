"""Which files a run reads: .gitignore, --exclude, and those that are not prose."""

import os
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.proofreader.documents.folders import walk
from tests.proofreader.documents.repository import FIXED, SLIP, files_in, git, write

FOLDERS = ["", "a/", "a/a/", "a/b/", "b/", "b/a/", "문 서/"]
FILES = [folder + name for folder in FOLDERS for name in ("x.md", "y.txt", "c")]
PARTS = ["a", "b", "c", "*", "**", "*.md", "x.md", "y.*", "[ab]", "?", "문 서", "#a", "a\\ "]
PARTS += ["*.[a-Z]"]
TRACKED = ["x.md", "a/a/y.txt"]
patterns = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", "!"]),
    st.sampled_from(["", "", "/"]),
    st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "/", " ", "\r"]),
)
IGNORE_FILES = [".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"]


def walked(folder):
    return set(walk(Path(folder), lambda path, is_folder: False, pytest.fail))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    top = tmp_path_factory.mktemp("repository")
    git("init", "-q", cwd=top)
    write(FILES, top)
    git("add", *TRACKED, cwd=top)
    return top


@settings(max_examples=60)
@given(st.fixed_dictionaries({name: st.lists(patterns, max_size=4) for name in IGNORE_FILES}))
def test_a_walk_finds_what_git_finds(repository, ignores):
    write({name: "\n".join(lines) + "\n" for name, lines in ignores.items()}, repository)
    listing = git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=repository)
    expected = {repository / name for name in listing.split("\0") if name in FILES}
    assert walked(repository) == expected
    if below := {path for path in expected if path.is_relative_to(repository / "a/b")}:
        assert walked(repository / "a/b") == below


def test_ignoring_ends_at_a_repository_and_yields_to_a_name(space):
    write({".gitignore": "*.md", "r/.gitignore": "\ufeffbuild/\r\n"})
    write(["r/a.md", "r/build/b.md", "plain/c.md", "d.md", "d.txt"])
    git("init", "-q", "r")
    assert files_in(space(".", "--check")[1]) == {"r/a.md", "d.txt"}
    assert files_in(space("r/build", "plain", "d.md", "--check")[1]) == {
        *("r/build/b.md", "plain/c.md", "d.md")
    }


def test_a_tracked_file_is_read_whatever_is_ignored(space, monkeypatch):
    write(["a.md", "b.md", "build/deep/c.md", "build/d.md", "inner/e.md"])
    write({".gitignore": "[ab].md\nbuild/\n*.[a-Z]\n", "global": "*.md"})
    git("init", "-q")
    git("init", "-q", "inner")
    git("add", "-f", "a.md", "build/deep/c.md")
    git("config", "core.excludesFile", "global")
    monkeypatch.setenv("GIT_DIR", ".git")  # as in a hook
    assert files_in(space(".", "--check")[1]) == {"a.md", "build/deep/c.md", "inner/e.md"}
    assert files_in(space("build", "--check")[1]) == {"build/deep/c.md", "build/d.md"}


def test_a_malformed_pattern_ignores_nothing_and_is_refused_as_an_exclusion(space):
    write({".gitignore": "*.[a-Z]\nb.md", "a.md": SLIP, "b.md": SLIP})
    assert files_in(space(".", "--check")[1]) == {"a.md"}
    with pytest.raises(InputError, match="not a valid pattern"):
        space(".", "--in-place", "--exclude", "*.[a-Z]")


def test_a_repository_that_git_cannot_be_asked_about_is_an_error(space, monkeypatch):
    write({"a.md": SLIP, ".git": "gitdir: gone"})
    with pytest.raises(InputError, match=r"git failed in .*gone"):
        space(".", "--in-place")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="git must be installed"):
        space(".", "--in-place")


def test_a_worktree_obeys_its_repositorys_own_excludes(space):
    git("init", "-q", "r")
    git("commit", "-q", "--allow-empty", "-m", "first", cwd="r")
    git("worktree", "add", "-q", "../tree", cwd="r")
    write({"r/.git/info/exclude": "mine.md", "tree/mine.md": SLIP, "tree/a.md": SLIP})
    assert files_in(space("tree", "--check")[1]) == {"tree/a.md"}


@pytest.mark.parametrize(
    "glob", ["old", "old/", "old/*", "docs/old", "./docs/old/", "**/old/**", "{here}/docs/old"]
)
def test_exclude(space, tmp_path, glob):
    names = ["docs/a.md", "docs/old/b.md", "docs/old/deep/c.md"]
    write(names)
    glob = glob.format(here=tmp_path)
    assert files_in(space("docs", "--check", "--exclude", glob)[1]) == {"docs/a.md"}


@pytest.mark.parametrize("named", [["../docs"], ["../link"], ["../docs/a.md", "../docs/[id]/b.md"]])
@pytest.mark.parametrize(
    "glob",
    ["../docs/[id]", "../docs/./[id]/", "../*/*/b.md", "../link/[id]", "{top}/link/[id]", "b.md"],
)
def test_exclude_takes_a_path_as_a_shell_completes_it(space, tmp_path, monkeypatch, named, glob):
    write(["docs/a.md", "docs/[id]/b.md", "[here]/c.md"])
    Path("link").symlink_to("docs")
    monkeypatch.chdir("[here]")
    out = space(*named, "--check", "--exclude", glob.format(top=tmp_path))[1]
    assert {Path(name).name for name in files_in(out)} == {"a.md"}


@pytest.mark.parametrize("glob", ["./old", "../docs/old/", "a/../old", "old//b.md"])
def test_the_settings_exclude_a_path_too(space, glob):
    write({"docs/seqdemo.toml": f'exclude = ["{glob}"]', "docs/old/b.md": SLIP, "docs/a.md": SLIP})
    assert files_in(space("docs", "--check")[1]) == {"docs/a.md"}


@pytest.mark.parametrize("in_repository", [False, True])
@pytest.mark.parametrize("named", [["."], ["lists"], ["lists/a.txt", "lists/b.txt"]])
def test_a_word_list_stays_though_no_file_of_the_run_uses_it(space, named, in_repository):
    write({"seqdemo.toml": 'words = "lists/a.txt"', "lists/seqdemo.toml": 'words = "c.dic"'})
    write({".ko/pyproject.toml": '[tool.seqdemo]\nwords = "../lists/b.txt"', "lists/c.dic": ""})
    write({".bad/seqdemo.toml": "broken", "lists/a.txt": SLIP, "lists/b.txt": SLIP})
    if in_repository:
        git("init", "-q")
        Path("seqdemo.toml").unlink()
        write({".ja/seqdemo.toml": 'words = "../lists/a.txt"'})
    status, _, err = space(*named, "--in-place")
    assert status == 0 and err.count("it is a word list") == 2 * (len(named) - 1)
    assert {Path("lists", name).read_text("utf-8") for name in ("a.txt", "b.txt")} == {SLIP}


def test_exclude_matches_a_name_as_a_mac_stores_it(space):
    write(["a.md", unicodedata.normalize("NFD", "보관/b.md")])
    assert files_in(space(".", "--check", "--exclude", "보관")[1]) == {"a.md"}


def test_files_that_pre_commit_names_are_excluded_too(space):
    write({"seqdemo.toml": 'exclude = ["old/", "*.txt"]'})
    write(["a.md", "old/deep/b.md", "c.txt"])
    status, _, err = space("a.md", "old/deep/b.md", "c.txt", "--in-place")
    assert status == 0 and "skipped: old/deep/b.md: it is excluded" in err
    assert [Path(name).read_text("utf-8") for name in ("a.md", "old/deep/b.md", "c.txt")] == [
        *(FIXED, SLIP, SLIP)
    ]
    assert space("old/deep/b.md", "--check")[:2] == (0, "")
    assert space("old/deep/b.md")[1] == FIXED
    assert files_in(space(".", "--check", "--exclude", "!c.txt")[1]) == {"c.txt"}


def test_files_that_programs_read_are_not_prose(space):
    names = ["CMakeLists.txt", "requirements-dev.txt", "requirements/base.txt", "robots.txt"]
    names += ["LICENSE.md", "yarn.lock", "Gemfile"]
    write([*names, "a.txt", "x.egg-info/SOURCES.txt"])
    write(dict.fromkeys(["package.json", "package-lock.json"], f'{{"a": "{SLIP}"}}'))
    for arguments in ([".", "--all-columns"], [".", "--format", "text"], [*names, "a.txt"]):
        assert files_in(space(*arguments, "--check")[1]) == {"a.txt"}
    assert files_in(space("LICENSE.md", "--format", "md", "--check")[1]) == {"LICENSE.md"}


def test_an_unreadable_folder_is_reported_and_the_rest_go_on(space, monkeypatch):
    def scandir(path, real=os.scandir):
        if Path(path).name == "b":  # permissions wouldn't stop root
            raise PermissionError(13, "Permission denied", str(path))
        return real(path)

    write(["a.md", "b/b.md", "c/c.md"])
    monkeypatch.setattr(os, "scandir", scandir)
    status, out, err = space(".", "--check")
    assert (status, files_in(out)) == (2, {"a.md", "c/c.md"})
    assert "error: b: Permission denied" in err


@pytest.mark.parametrize("files", [["d/a.py"], ["d/a.csv"], {"d/a.md": "", "d/.gitignore": "*"}])
def test_a_folder_with_nothing_to_read_fails_a_check(space, files):
    write(files)
    write({"good/deep/a.md": FIXED})
    assert space("good", "good/deep", "--check")[0] == 0
    status, _, err = space("good", "d", "--check")
    assert status == 2 and "nothing to check in d." in err
