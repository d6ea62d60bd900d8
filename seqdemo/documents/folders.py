"""Which files in a folder are documents."""

import os
from collections.abc import Iterator
from pathlib import Path

from seqdemo.documents.formats import EXTENSIONS, refusal

_OTHERS_FOLDERS = frozenset(["node_modules", "site-packages", "__pycache__", "__MACOSX"])


def walk(folder: Path, left_out: Path | None = None) -> Iterator[Path]:
    """Its files, in order of name, but for hidden ones, Office's lock files and installed packages.

    Links are not followed: they could lead out of the folder, or to one file twice.
    """
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        path = folder / entry.name
        if entry.name.startswith((".", "~$")) or entry.name in _OTHERS_FOLDERS:
            continue
        if entry.is_file(follow_symlinks=False):
            yield path
        elif entry.is_dir(follow_symlinks=False) and path.resolve() != left_out:
            yield from walk(path, left_out)


def is_document(path: Path, format: str | None) -> bool:
    """An unknown extension could be anything, so it counts only if the user named the format."""
    known = EXTENSIONS.get(path.suffix.lower())
    if format is None:
        return known is not None
    return known == format or (known is None and refusal(path.name) is None)
