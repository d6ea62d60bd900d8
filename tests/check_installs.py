"""Does seqdemo work outside the checkout? Run with `python -m tests.check_installs`.

In a new environment on the Space's Python, it serves exactly the files that `seqdemo deploy`
uploads, then a built wheel, then an install from the git URL of the last commit.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from seqdemo.store.deploy import PYTHON_VERSION
from tests.helpers import ROOT, assert_serves_all_tasks, run, serving
from tests.hub_stand_in import HubStandIn


def uv(*arguments):
    env = os.environ | {"PYENV_VERSION": PYTHON_VERSION}  # in case pyenv holds that Python
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True, env=env)


def check_space(folder, python):
    with HubStandIn(folder / "hf-home") as hub:
        done = run("seqdemo", "deploy", "ada/demo", env=hub.env)
        assert done.returncode == 0, done.stderr
    for name, content in hub.repos["space", "ada/demo"].files.items():
        (folder / "space" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "space" / name).write_bytes(content)
    uv("pip", "install", "--python", python, "-r", folder / "space" / "requirements.txt")
    with serving([python, "app.py"], folder / "log", cwd=folder / "space") as server:
        assert_serves_all_tasks(server.url)


def check_install(folder, python, source):
    uv("pip", "install", "--python", python, "--reinstall-package", "seqdemo", source)
    command = python.with_name("seqdemo")
    assert subprocess.check_output([command, "add", "123+456"], cwd=folder) == b"579\n"
    subprocess.check_output([command, "deploy", "ada/demo", "--dry-run"], cwd=folder)
    with serving([command, "serve"], folder / "log", cwd=folder) as server:
        assert_serves_all_tasks(server.url)


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start compiles TensorFlow anew
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = folder / "venv" / "bin" / "python"
        uv("venv", "--python", PYTHON_VERSION, folder / "venv")
        check_space(folder, python)
        print(f"The Space's files serve all three tasks on Python {PYTHON_VERSION}.")
        uv("build", "--out-dir", folder / "dist", ROOT)
        check_install(folder, python, *folder.glob("dist/*.whl"))
        print("The wheel works.")
        check_install(folder, python, f"git+{ROOT.resolve().as_uri()}")
        print("The git URL works.")


if __name__ == "__main__":
    main()
