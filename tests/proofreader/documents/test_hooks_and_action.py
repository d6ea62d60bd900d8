"""The pre-commit hooks, and the GitHub Action's own script on what a runner checks out."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from seqdemo.proofreader.documents import EXTENSIONS
from tests.helpers import ROOT
from tests.proofreader.documents.repository import FIXED, SLIP, files_in, git, write

HOOKS = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
STEPS = yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"]
needs_bash = pytest.mark.skipif(os.name != "posix", reason="needs bash")


@pytest.mark.parametrize("hook", HOOKS, ids=lambda hook: hook["id"])
def test_a_hook_takes_every_extension_that_we_read(hook):
    listed = re.fullmatch(r"\(\?i\)\\\.\((.*)\)\$", hook["files"])[1]
    assert {f".{extension}" for extension in listed.split("|")} == EXTENSIONS.keys()


def test_the_hooks_take_any_name_and_need_no_column(space):
    check, fix = ([*hook["entry"].split()[2:], *hook["args"]] for hook in HOOKS)
    files = {"--output=a.md": SLIP, "b.json": "{// a comment", "c.csv": f"말\n{SLIP}\n"}
    files |= {"chosen/d.csv": f"말\n{SLIP}\n", "chosen/e.csv": "a\n1\n"}
    write(files | {"chosen/seqdemo.toml": 'column = ["말"]'})
    status, out, _ = space(*check, *files)
    assert (status, files_in(out)) == (1, {"--output=a.md", "chosen/d.csv"})
    assert space(*check, "c.csv")[0] == space(*fix, *files)[0] == space(*check, *files)[0] == 0
    assert Path("--output=a.md").read_text("utf-8") == FIXED


def test_nothing_is_put_into_the_actions_scripts():
    assert not [step for step in STEPS if "${{" in step.get("run", "")]


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A pull request of two commits. Its base has moved on since the event."""
    top = tmp_path_factory.mktemp("origin")

    def commit(tag, name):
        write([name], top)
        git("add", "-A", cwd=top)
        git("commit", "-qm", tag, cwd=top)
        git("tag", tag, cwd=top)

    git("init", "-q", "-b", "main", cwd=top)
    write({"seqdemo.py": "raise SystemExit(9)"}, top)
    commit("base", "old.md")
    commit("later", "others.md")
    git("checkout", "-q", "-b", "pull", "base", cwd=top)
    commit("first", "my docs/a.md")
    commit("tip", "b.md")
    git("checkout", "-q", "--detach", "later", cwd=top)
    git("merge", "-q", "--no-ff", "-m", "merge", "tip", cwd=top)
    git("tag", "merge", cwd=top)
    return top


@needs_bash
@pytest.mark.parametrize(
    ("checkout", "given", "status", "expected"),
    [
        ("--branch=merge --depth=1", {}, 1, {"my docs/a.md", "b.md"}),
        ("--branch=merge --depth=2", {"PATHS": "my docs\n\nold.md\n"}, 1, {"my docs/a.md"}),
        ("--branch=tip", {}, 1, {"my docs/a.md", "b.md"}),
        ("--branch=tip --depth=1", {}, 2, set()),
        ("--branch=later", {}, 2, set()),  # as on pull_request_target
        ("--branch=later --depth=1", {"PULL_HEAD": ""}, 1, {"old.md", "others.md"}),
        ("--branch=merge", {"CHANGED": "$(touch x) --help"}, 2, set()),
    ],
)
def test_the_action(origin, tmp_path, checkout, given, status, expected):
    git("clone", "-q", *checkout.split(), origin.as_uri(), "work", cwd=tmp_path)
    (tmp_path / "seqdemo").symlink_to(ROOT)  # in place of the step that installs it
    head, base = git("rev-parse", "tip", "base", cwd=origin).split()
    variables = {"PYTHON": sys.executable, "RUNNER_TEMP": str(tmp_path), "PATHS": "."}
    variables |= {"CHANGED": "", "PULL_HEAD": head, "PULL_BASE": base} | given
    assert variables.keys() == {*STEPS[-1]["env"], "RUNNER_TEMP"}
    command = ["bash", "-eo", "pipefail", "-c", STEPS[-1]["run"]]
    done = subprocess.run(
        command, cwd=tmp_path / "work", env=os.environ | variables, capture_output=True
    )
    assert done.returncode == status, done.stderr
    assert set(re.findall("::error file=([^,]*)", done.stdout.decode())) == expected
    assert git("status", "--porcelain", cwd=tmp_path / "work") == ""
