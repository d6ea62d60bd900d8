"""Does seqdemo work outside the checkout? Run with `python -m tests.check_installs`.

It resolves the install, from wheels alone, for each platform and Python. Then, in new environments
on the Space's Python, it serves exactly the files that `seqdemo deploy` uploads, and tries a built
wheel and the git URL of the last commit: first with no extra, and then with the page and training.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from seqdemo.store.deploy import PYTHON_VERSION
from seqdemo.store.package import PACKAGE
from tests.helpers import ROOT, assert_serves_all_tasks, run, serving
from tests.hub_stand_in import HubStandIn

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
INTEL_MAC, ARM_WINDOWS = "x86_64-apple-darwin", "aarch64-pc-windows-msvc"
PLATFORMS = (
    *(INTEL_MAC, "aarch64-apple-darwin"),
    *("x86_64-pc-windows-msvc", ARM_WINDOWS),
    *("x86_64-manylinux_2_28", "aarch64-manylinux_2_28"),
)
TRAIN = ("train", "addition", "--steps", "10", "--digits", "1", "--out", "model")


def uv(*arguments):
    env = os.environ | {"PYENV_VERSION": PYTHON_VERSION}  # in case pyenv holds that Python
    command = [sys.executable, "-m", "uv", "--quiet", *arguments]
    return subprocess.check_output(command, env=env, text=True)


def check_resolves(platform, version):
    """requirements.txt includes the plain install and the page."""
    options = ["--python", sys.executable, "--python-platform", platform]
    options += ["--python-version", version, "--no-header", "--no-annotate"]
    options += ["--only-binary", ":all:"]
    if (platform, version) == (ARM_WINDOWS, "3.11"):
        options += ["--no-binary", "pyyaml"]  # The Hub needs it. It needs no compiler.
    with_train = uv("pip", "compile", ROOT / "requirements.txt", *options)
    has_wheel = platform not in (INTEL_MAC, ARM_WINDOWS) and version != "3.15"
    assert ("tensorflow" in with_train) == has_wheel, (platform, version)


def new_python(venv):
    uv("venv", "--python", PYTHON_VERSION, venv)
    return venv / "bin" / "python"


def seqdemo(python, *arguments, status=0, stdin="", env=None):
    """Run the installed command, in the folder that holds its environment."""
    done = subprocess.run(
        [python.with_name("seqdemo"), *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        cwd=python.parents[2],
    )
    assert done.returncode == status, done.stderr
    return done


def advice_of(python, *arguments):
    """The command that a refusal tells its user to run."""
    [line] = seqdemo(python, *arguments, status=1).stderr.splitlines()
    return shlex.split(line.partition("Run: ")[2])[:5]


def check_space(folder):
    python = new_python(folder / "space-venv")
    with HubStandIn(folder / "hf-home") as hub:
        done = run("seqdemo", "deploy", "ada/demo", env=hub.env)
        assert done.returncode == 0, done.stderr
    for name, content in hub.repos["space", "ada/demo"].files.items():
        (folder / "space" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "space" / name).write_bytes(content)
    uv("pip", "install", "--python", python, "-r", folder / "space" / "requirements.txt")
    with serving([python, "app.py"], folder / "log", cwd=folder / "space") as server:
        assert_serves_all_tasks(server.url)


def check_without_extras(folder, python):
    assert seqdemo(python, "add", "123+456").stdout == "579\n"
    assert seqdemo(python, "generate", "ROMEO:").stdout.startswith("ROMEO:")
    spaced = seqdemo(python, "space", stdin="나는학교에간다\n")
    assert (spaced.stdout, spaced.stderr) == ("나는 학교에 간다\n", "")
    (folder / "terms.md").write_text("매개 변수를 넘긴다. 매개변수가 없다.\n", "utf-8")
    assert "매개변수" in seqdemo(python, "terms", "terms.md").stdout
    with HubStandIn(folder / "hf-home") as hub:
        model = {file.name: file.read_bytes() for file in PACKAGE.glob("pretrained/addition/*")}
        hub.add("ada/sums", model)
        assert seqdemo(python, "add", "1+1", "--model", "ada/sums", env=hub.env).stdout == "2\n"
        seqdemo(python, "deploy", "ada/demo", env=hub.env)
    needs = hub.repos["space", "ada/demo"].files["requirements.txt"]
    assert b"gradio" in needs and not any(name in needs for name in (b"keras", b"pygls"))
    assert advice_of(python, "serve")[-1] == "seqdemo[page]"
    assert advice_of(python, *TRAIN)[-1] == "seqdemo[train]"


def check_advice_works(python):
    """With the smallest extra, as pip is slow."""
    uv("pip", "install", "--python", python, "pip")
    subprocess.run([*advice_of(python, "lsp"), "--quiet", "--no-compile"], check=True)
    subprocess.run([python, "-I", "-c", "import seqdemo.cli.lsp.server"], check=True)


def check_serves(folder, python):
    with serving([python.with_name("seqdemo"), "serve"], folder / "log", cwd=folder) as server:
        assert_serves_all_tasks(server.url)


def main():
    with ThreadPoolExecutor(4) as pool:  # much of it is waiting for the package index
        for check in [pool.submit(check_resolves, *it) for it in product(PLATFORMS, PYTHONS)]:
            check.result()
    print(f"It resolves for {len(PLATFORMS)} platforms on Python {PYTHONS[0]} to {PYTHONS[-1]}.")
    os.environ.pop("PYTHONPATH", None)  # or the checkout would stand in for what is installed
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start compiles TensorFlow anew
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        check_space(folder)
        print(f"The Space's files serve all three tasks on Python {PYTHON_VERSION}.")

        uv("build", "--out-dir", folder / "dist", ROOT)
        [wheel] = folder.glob("dist/*.whl")
        git_url = f"git+{ROOT.resolve().as_uri()}"
        python = new_python(folder / "venv")
        install = ("pip", "install", "--python", python, "--reinstall-package", "seqdemo")
        for source in (wheel, git_url):
            uv(*install, source)
            check_without_extras(folder, python)
        check_advice_works(python)
        print("The wheel and the git URL work with no extra, and name those that they lack.")

        uv(*install, f"seqdemo[page] @ {git_url}")
        check_serves(folder, python)
        print("With its page extra, the git URL serves.")
        uv("pip", "uninstall", "--python", python, "gradio")  # the train extra must bring it
        uv(*install, f"{wheel}[train]")
        check_serves(folder, python)
        seqdemo(python, *TRAIN)
        seqdemo(python, "add", "1+1", "--model", "model")
        print("With its train extra, the wheel serves and trains.")


if __name__ == "__main__":
    main()
