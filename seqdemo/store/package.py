"""Which of the package's files may be published. Whatever else lies in a checkout must not be."""

import subprocess
from pathlib import Path

from seqdemo.store.folder import MODEL_FILES
from seqdemo.terminal import note

PACKAGE = Path(__file__).parent.parent
# By name, because the top of the package is where a scratch script is likeliest to lie.
TOP_MODULES = "errors tasks terminal textfiles"
TUTORIALS = "addition shakespeare spacing lstm_by_hand"
PATTERNS = (
    "__*__.py",
    *(f"{name}.py" for name in TOP_MODULES.split()),
    "*/**/*.py",
    "web/*/templates/**/*.html",
    "languages/*/*.json",
    "starter/*.txt",
    *(f"web/*/static/**/*.{suffix}" for suffix in ("css", "html", "js", "mjs", "svg")),
    *(f"pretrained/*/{name}" for name in MODEL_FILES),
)


def package_files() -> dict[str, Path]:
    """By their paths from the package's parent. In a clone, only files that git tracks count."""
    found = {file for pattern in PATTERNS for file in PACKAGE.glob(pattern)}
    paths = {file.relative_to(PACKAGE).as_posix() for file in found}
    paths = {path for path in paths if "/." not in f"/{path}"}  # hidden ones, such as backups
    if (tracked := tracked_by_git()) and (strays := paths - tracked):
        note(f"Left out, as git doesn't track them: {', '.join(sorted(strays))}")
        paths -= strays
    return {f"{PACKAGE.name}/{path}": PACKAGE / path for path in sorted(paths)}


def tutorial_files() -> dict[str, Path]:
    """The page shows these. They lie beside the package in a clone, and aren't installed."""
    paths = (f"train/tutorials/{name}.py" for name in TUTORIALS.split())
    return {path: PACKAGE.parent / path for path in paths if (PACKAGE.parent / path).is_file()}


def tracked_by_git() -> set[str]:
    if not (PACKAGE.parent / ".git").exists():
        return set()
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=PACKAGE, encoding="utf-8")
    return set(listing.split("\0")[:-1])
