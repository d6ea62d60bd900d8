"""Programs for the browser: Pyodide and ONNX Runtime from npm, and libraries from pip.

They are got once, and then cached. npm and pip are run as the user has set them up, so their
mirrors and proxies apply, and so do their checks of each download against its registry's hash.
"""

import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path

from seqdemo.errors import SeqdemoError, writing_to
from seqdemo.store.cache import cache_folder
from seqdemo.terminal import note
from seqdemo.web.site.archives import gzipped, zipped

PYODIDE = "314.0.8"
ONNX_RUNTIME = "1.31.1"  # static/onnx.js calls its inner functions
PYTHON, ABI = "3.14", "2026_0"  # Pyodide's own
WHEELS = {
    f"pyemscripten_{ABI}_wasm32": [
        "annotated-types==0.9.0",
        "chardet==7.8.0",
        "jinja2==3.1.6",
        "markdown-it-py==4.4.0",
        "mdurl==0.1.2",
        "numpy==2.6.0",
        "pydantic==2.14.4",
        "pydantic-core==2.50.5",
        "pypng==0.20220715.0",
        "typing-extensions==4.16.0",
        "typing-inspection==0.4.5",
        "wcwidth==0.9.7",
    ],
    # It has no wheel for the browser, but any of its wheels works without the native part.
    "win_amd64": ["markupsafe==3.0.4"],
}
NOT_NEEDED = re.compile(r"/(tests|f2py|include|lib/pkgconfig)/|\.(a|c|pxd|pyd|pyi)$|\.data/")
IS_LICENCE = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice)", re.IGNORECASE)

PROGRAMS = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
PARTS = (*PROGRAMS, "python_stdlib.zip", "libraries.zip")
ONNX_PARTS = ("ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm")
LICENCES = "licences.txt"
COMPILER = Path(__file__).parent / "static" / "compile.mjs"


def runtime_folder() -> Path:
    """Holds NAME.gz for each of PARTS and ONNX_PARTS, and the libraries' LICENCES."""
    pins = repr([ONNX_RUNTIME, WHEELS, NOT_NEEDED.pattern, COMPILER.read_text("utf-8")]).encode()
    folder = cache_folder() / f"pyodide-{PYODIDE}-{hashlib.sha256(pins).hexdigest()[:8]}"
    if (folder / LICENCES).exists():  # it is written last
        return folder
    if not (shutil.which("npm") and shutil.which("node")):
        raise SeqdemoError(
            "The first build of a site needs npm, to get Python for the browser. "
            "Install Node.js 18 or later, which brings it."
        )
    if not find_spec("pip"):
        raise SeqdemoError(
            f"The first build of a site needs pip. Run: {sys.executable} -m ensurepip"
        )
    note(f"Getting Pyodide {PYODIDE} and its libraries. Only the first build waits for this.")
    with writing_to(folder.parent), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        folder.mkdir(exist_ok=True)
        for name, content in _prepare(Path(scratch)).items():
            Path(scratch, name).write_bytes(content)
            Path(scratch, name).replace(folder / name)  # whole or not at all
    return folder


def _prepare(scratch: Path) -> dict[str, bytes]:
    to_run = [*PROGRAMS, "python_stdlib.zip", "pyodide-lock.json"]
    pyodide = _get_from_npm(scratch, "pyodide", PYODIDE, to_run)
    onnx = _get_from_npm(
        scratch, "onnxruntime-web", ONNX_RUNTIME, [f"dist/{n}" for n in ONNX_PARTS]
    )
    libraries = _get_libraries(scratch)
    licences = [
        f"==== {path.replace('.dist-info', '')} ====\n\n".encode() + text
        for path, text in sorted(libraries.items())
        if IS_LICENCE.search(path)
    ]
    # Compiling at each visit would take most of the start, and only Pyodide can do it ahead.
    (pyodide / "libraries.zip").write_bytes(zipped(libraries))
    _run("Node.js can't run Pyodide", "node", COMPILER, pyodide)
    files = [pyodide / name for name in PARTS] + [onnx / name for name in ONNX_PARTS]
    parts = {f"{file.name}.gz": gzipped(file.read_bytes()) for file in files}
    return parts | {LICENCES: b"\n\n".join(licences)}


def _get_from_npm(scratch: Path, name: str, version: str, paths: list[str]) -> Path:
    """A folder with these files of the package."""
    command = ["pack", f"{name}@{version}", "--pack-destination", str(scratch), "--loglevel=error"]
    _run(f"npm can't get {name} {version}", "npm", *command)
    folder = scratch / name
    folder.mkdir()
    with tarfile.open(scratch / f"{name}-{version}.tgz") as package:
        for path in paths:
            (folder / Path(path).name).write_bytes(package.extractfile(f"package/{path}").read())  # type: ignore[union-attr]
    return folder


def _get_libraries(scratch: Path) -> dict[str, bytes]:
    for platform, pins in WHEELS.items():
        _run(
            "pip can't get the browser's libraries",
            *(sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "--no-input"),
            *("--no-deps", "--only-binary=:all:", "--python-version", PYTHON),
            *("--platform", platform, "--dest", str(scratch), *pins),
        )
    files = {}
    for path in scratch.glob("*.whl"):
        with zipfile.ZipFile(path) as wheel:
            for name in wheel.namelist():
                if not name.endswith("/") and not NOT_NEEDED.search(name):
                    files[name] = wheel.read(name)
    return files


def _run(failure: str, program: str | Path, *arguments: str | Path) -> None:
    # By its full name, which for npm on Windows ends in .cmd.
    command = [shutil.which(program) or program, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        lines = done.stderr.strip().splitlines()
        causes = [line for line in lines if "error" in line.lower() and len(line) < 300] or lines
        raise SeqdemoError(f"{failure}. It says: {' '.join(causes[:3])}")
