"""Real Neovim, set up with the lines from the manual."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.slow


def test_neovim_underlines_fixes_and_keeps(tmp_path):
    if not (nvim := shutil.which("nvim")):
        missing = "Put nvim on the PATH. conda-forge has it."
        pytest.fail(missing) if os.getenv("CI") else pytest.skip(missing)
    [setup] = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editor.md").read_text("utf-8"), re.S)
    (tmp_path / "init.lua").write_text(setup)
    subprocess.run(["git", "init", "-q", project := tmp_path / "project"], check=True)
    text = "😀 나도 할수 있다.\r\n\r\n어제 친구 에게 편지를 썼다.\r\n\r\n학교 에서 만났다.\r\n"
    (project / "a.md").write_bytes(text.encode())
    env = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    env |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [nvim, "-n", "-u", tmp_path / "init.lua", "-l", Path(__file__).with_name("session.lua")],
        cwd=project,
        env=os.environ | env | {"PYTHONPATH": str(ROOT), "LC_ALL": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "opened": ["할수", "친구 에게", "학교 에서"],
        "fixed one": ["친구 에게", "학교 에서"],
        "kept one": ["학교 에서"],
        "typed": ["학교 에서", "먹을것이"],
        "fixed all": [],
    }
    fixed = text.replace("할수", "할 수").replace(" 에서", "에서") + "\r\n먹을 것이 없다.\r\n"
    assert (project / "a.md").read_bytes() == fixed.encode()
    assert (project / "seqdemo-words.txt").read_text("utf-8") == "친구 에게\n"
