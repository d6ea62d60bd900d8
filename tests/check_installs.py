"""Does seqdemo work outside the checkout? Run with `python -m tests.check_installs`.

It resolves the install, from wheels alone, for each platform and Python. Then, in a new environment
on the Space's Python and without TensorFlow, it serves exactly the files that `seqdemo deploy`
uploads, a built wheel, and an install from the git URL of the last commit. Last, the wheel trains.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from seqdemo.store.deploy import PYTHON_VERSION
from tests.helpers import ROOT, assert_serves_all_tasks, run, serving
from tests.hub_stand_in import HubStandIn

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
INTEL_MAC, ARM_WINDOWS = "x86_64-apple-darwin", "aarch64-pc-windows-msvc"
PLATFORMS = (
    *(INTEL_MAC, "aarch64-apple-darwin"),
    *("x86_64-pc-windows-msvc", ARM_WINDOWS),
    *("x86_64-manylinux_2_28", "aarch64-manylinux_2_28"),
)


def uv(*arguments):
    env = os.environ | {"PYENV_VERSION": PYTHON_VERSION}  # in case pyenv holds that Python
    command = [sys.executable, "-m", "uv", "--quiet", *arguments]
    return subprocess.check_output(command, env=env, text=True)


def check_resolves(platform, version):
    options = ["--python", sys.executable, "--python-platform", platform]
    options += ["--python-version", version, "--no-header", "--no-annotate"]
    options += ["--only-binary", ":all:"]
    if (platform, version) == (ARM_WINDOWS, "3.11"):
        options += ["--no-binary", "pyyaml"]  # Gradio needs it. It builds without a compiler.
    plain = uv("pip", "compile", ROOT / "pyproject.toml", *options)
    assert "tensorflow" not in plain, (platform, version)
    assert "keras" not in plain, (platform, version)
    with_train = uv("pip", "compile", ROOT / "requirements.txt", *options)
    has_wheel = platform not in (INTEL_MAC, ARM_WINDOWS) and version != "3.15"
    assert ("tensorflow" in with_train) == has_wheel, (platform, version)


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


def check_training(folder, python, wheel):
    command = python.with_name("seqdemo")
    train = [command, "train", "addition", "--steps", "10", "--digits", "1", "--out", "model"]
    assert (
        b"pip install '.[train]'" in subprocess.run(train, cwd=folder, capture_output=True).stderr
    )
    uv("pip", "install", "--python", python, f"{wheel}[train]")
    subprocess.check_output(train, cwd=folder)
    subprocess.check_output([command, "add", "1+1", "--model", "model"], cwd=folder)


def main():
    for platform, version in itertools.product(PLATFORMS, PYTHONS):
        check_resolves(platform, version)
    print(f"It resolves for {len(PLATFORMS)} platforms on Python {PYTHONS[0]} to {PYTHONS[-1]}.")
    os.environ.pop("PYTHONPATH", None)  # or the checkout would stand in for what is installed
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start compiles TensorFlow anew
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = folder / "venv" / "bin" / "python"
        uv("venv", "--python", PYTHON_VERSION, folder / "venv")
        check_space(folder, python)
        print(f"The Space's files serve all three tasks on Python {PYTHON_VERSION}.")
        uv("build", "--out-dir", folder / "dist", ROOT)
        [wheel] = folder.glob("dist/*.whl")
        check_install(folder, python, wheel)
        print("The wheel works.")
        check_install(folder, python, f"git+{ROOT.resolve().as_uri()}")
        print("The git URL works.")
        check_training(folder, python, wheel)
        print("With its train extra, the wheel trains.")


if __name__ == "__main__":
    main()
