import shutil
import subprocess

import pytest

from seqdemo.cli.lsp.keeping import keep
from seqdemo.cli.space.options import check_of
from seqdemo.cli.space.settings import SettingsTree
from seqdemo.errors import InputError
from seqdemo.textfiles import read_text

SETTING = 'words = "seqdemo-words.txt"'


@pytest.fixture
def project(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "project"], check=True)
    (tmp_path / "project/docs").mkdir()
    return tmp_path / "project"


def kept(project, entry="할수", workspace=None):
    """The entries that the command now reads for the document."""
    document = project / "docs/a.md"
    keep(entry, document, workspace)
    return read_text(SettingsTree(check_of(document)).of(document).options.words).splitlines()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_project_with_neither_file_gets_both_at_its_top(project):
    assert kept(project) == kept(project) == ["할수"]
    assert kept(project, "서울 숲") == ["할수", "서울 숲"]
    assert (project / "seqdemo.toml").read_text() == f"{SETTING}\n"


@pytest.mark.parametrize("has_workspace", [True, False])
def test_outside_a_repository_the_top_is_the_workspace_or_the_folder(project, has_workspace):
    shutil.rmtree(project / ".git")
    assert kept(project, workspace=project if has_workspace else None) == ["할수"]
    assert ((project if has_workspace else project / "docs") / "seqdemo.toml").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize(
    "old", ["한국과학기술원\r\n서울 숲 공원", "한국과학기술원\n서울 숲 공원\n"]
)
def test_a_word_list_is_only_added_to(project, encoding, old):
    (project / "seqdemo.toml").write_text('words = "docs/terms.txt"')
    (project / "docs/terms.txt").write_bytes(old.encode(encoding))
    assert kept(project) == ["한국과학기술원", "서울 숲 공원", "할수"]
    added = "\r\n할수\r\n" if "\r" in old else "할수\n"
    assert (project / "docs/terms.txt").read_bytes() == (old + added).encode(encoding)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("seqdemo.toml", "\ufeff# 설정\r\nthreshold = 0.6 # 끝", f"{{}}\r\n{SETTING}\r\n"),
        ("pyproject.toml", "[tool.seqdemo] # 끝\r\n", f"{{}}{SETTING}\r\n"),
        ("pyproject.toml", "[a]\n[tool.seqdemo]\n[b]\n", f"[a]\n[tool.seqdemo]\n{SETTING}\n[b]\n"),
    ],
)
def test_settings_are_only_added_to(project, name, old, new):
    (project / name).write_bytes(old.encode())
    (project / "seqdemo-words.txt").write_text("은하수\n", "utf-8")
    assert kept(project) == ["은하수", "할수"]
    assert (project / name).read_bytes() == new.format(old).encode()
    assert [path.name for path in project.glob("*.toml")] == [name]


@pytest.mark.parametrize(
    "old", ["[tool]\nseqdemo = {}\n", "a = '''\n[tool.seqdemo]\n'''\n[tool.seqdemo]\n"]
)
def test_a_table_that_is_written_otherwise_is_left_to_the_user(project, old):
    (project / "pyproject.toml").write_text(old)
    with pytest.raises(InputError, match=f"{SETTING}.*by hand"):
        kept(project)
    assert (project / "pyproject.toml").read_text() == old


@pytest.mark.parametrize("name", ["../outside", ".git/config", "link", "cp949.txt", "seqdemo.toml"])
def test_what_must_not_or_cannot_take_the_word_stays_as_it_is(project, name):
    (project / "seqdemo.toml").write_text(f'words = "{name}"')
    (project / "../outside").write_text("a\n")
    (project / ".git/config").write_text("a\n")
    (project / "link").symlink_to(project / "../outside")
    (project / "cp949.txt").write_bytes("한국과학기술원\n".encode("cp949"))
    before = contents(project.parent)
    with pytest.raises(InputError, match="by hand"):
        kept(project, "Cañón을")
    assert contents(project.parent) == before
