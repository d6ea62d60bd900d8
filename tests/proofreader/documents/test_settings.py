"""seqdemo.toml and [tool.seqdemo]."""

import json
from pathlib import Path

import pytest

from seqdemo import InputError
from seqdemo.cli import build_parser
from seqdemo.cli.space.options import SETTINGS
from tests.proofreader.documents.repository import FIXED, SLIP, files_in, git, write

EXTRA = "저는 대학생 입니다."


def test_the_least_confidence_comes_from_the_file_or_the_command_line(space):
    write({"seqdemo.toml": "min-confidence = 1", "a.md": EXTRA})
    assert space("a.md", "--check")[0] == 0
    assert space("a.md", "--check", "--min-confidence", "0.9")[0] == 1


def test_every_setting_is_an_option_without_a_default():
    args = build_parser().parse_args(["space"])
    assert {getattr(args, key.replace("-", "_")) for key in SETTINGS} == {None}


@pytest.mark.parametrize(
    ("name", "head"), [("seqdemo.toml", "\ufeff"), ("pyproject.toml", "[tool.seqdemo]\r\n")]
)
def test_paths_count_from_the_file_wherever_the_command_runs(space, monkeypatch, name, head):
    write({f"r/{name}": head + 'words = "w/names.txt"\nexclude = ["docs/old/*"]\nlanguage = "ko"'})
    write({"r/w/names.txt": "바꿀수", "r/docs/a.md": f"{SLIP} {EXTRA}", "r/docs/old/b.md": EXTRA})
    for here, folder in ((".", "r"), ("r/docs", ".")):
        monkeypatch.chdir(here)
        [change] = json.loads(space(folder, "--json")[1])
        assert change["file"].endswith("a.md")
        assert change["reason"] == "조사는 앞말에 붙여 씁니다."


def test_the_command_line_wins(space):
    write({"seqdemo.toml": 'keep-spaces = true\nlanguage = "ko"\nall-columns = true'})
    write({"a.txt": EXTRA, "b.csv": f"a,b\n{SLIP},{SLIP}\n"})
    assert space("a.txt")[1] == EXTRA
    assert space("a.txt", "--no-keep-spaces")[1] == space("a.txt", "--no-settings")[1] != EXTRA
    assert space("b.csv")[1] == f"a,b\n{FIXED},{FIXED}\n"
    assert space("b.csv", "--column", "b")[1] == f"a,b\n{SLIP},{FIXED}\n"
    assert "Example:" in space("b.csv", "--check", "--language", "en")[1]


def test_keeping_and_resetting_spaces_are_one_choice(space):
    write({"seqdemo.toml": "keep-spaces = true", "ocr/seqdemo.toml": "reset-spaces = true"})
    old, new = "저 는  대 학 생 입 니 다.", "저는 대학생입니다."
    write(dict.fromkeys(["a.txt", "ocr/a.txt"], old))
    assert space("a.txt")[1] == space("ocr/a.txt", "--keep-spaces")[1] == old
    assert space("ocr/a.txt")[1] == space("a.txt", "--reset-spaces")[1] == new
    with pytest.raises(InputError, match="not both"):
        space(".", "--check", "--keep-spaces", "--reset-spaces")


def test_a_nearer_file_wins_and_the_search_ends_at_the_repository(space):
    write({"seqdemo.toml": "broken", "r/pyproject.toml": "broken too"})
    write({"r/seqdemo.toml": 'keep-spaces = true\nexclude = ["*.txt"]'})
    write({"r/b/seqdemo.toml": "keep-spaces = false", "r/c/pyproject.toml": "[project"})
    write(dict.fromkeys(["r/a.md", "r/b/a.md", "r/b/a.txt", "r/c/a.md"], EXTRA))
    git("init", "-q", "r")
    assert files_in(space("r", "--check")[1]) == {"r/b/a.md"}
    assert files_in(space("r/a.md", "r/b/a.md", "r/b/a.txt", "--check")[1]) == {"r/b/a.md"}


def test_a_column_in_the_settings_is_for_the_files_that_have_it(space):
    write({"seqdemo.toml": 'column = ["말", "글"]', "a.md": FIXED, "b.csv": "x,y\n1,2\n"})
    write({"c.csv": f"x,말\n1,{SLIP}\n"})
    assert space("a.md", "b.csv", "--check")[0] == space("a.md", "--check")[0] == 0
    assert space("c.csv", "--check")[0] == space("b.csv", "-o", "d.csv")[0] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exlude = []", "'exlude' can't be set here. The settings are: .*exclude"),
        ('exclude = "old"', "exclude must be a list of strings"),
        ("ignore = [1]", "ignore must be a list of strings"),
        ('ignore = ["verb"]', "ignore: invalid choice: 'verb'"),
        ("threshold = true", "threshold must be a number"),
        ("threshold = nan", "threshold: it must be a number from 0 to 1"),
        ('keep-spaces = "no"', "keep-spaces must be true or false"),
        ("keep-spaces = true\nreset-spaces = true", "not both"),
        ('language = "fr"', "language: invalid choice"),
        ('encoding = "zip"', "no encoding 'zip'"),
        ('column = ["a"]\nall-columns = true', "not allowed with"),
        ('words = "missing.txt"', "there is no file .*missing.txt"),
        ("threshold = ", "line 1"),
        # A repository can't have anything written, or fetched from the network.
        ("in-place = true", "can't be set here"),
        ('output = "b.md"', "can't be set here"),
        ("unwrap = true", "can't be set here"),
        ('model = "owner/name"', "only with --model"),
        ('words = "//host/share/names.txt"', "a path from this file's folder"),
    ],
)
def test_a_wrong_setting_names_its_file_and_the_cause(space, text, cause):
    write({"seqdemo.toml": text + "\n", "a.md": SLIP})
    with pytest.raises(InputError, match=f"seqdemo.toml: .*{cause}"):
        space("a.md", "--in-place")
    assert Path("a.md").read_text("utf-8") == SLIP


def test_output_spares_the_settings_and_their_word_list(space):
    write({"seqdemo.toml": 'words = "names.txt"', "names.txt": "이수진", "a.txt": SLIP})
    Path("link.txt").symlink_to("seqdemo.toml")
    for output in ("names.txt", "link.txt"):
        with pytest.raises(InputError, match="would overwrite"):
            space("a.txt", "-o", output)
