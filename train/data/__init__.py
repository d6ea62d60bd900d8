"""Download the public text that the bundled models learn from and are tested on.

Each source is pinned to a commit and checked against a hash. Files that are there already stay as
they are, so a second run goes on where the first one stopped. docs/data.md has the licences.
"""

from collections.abc import Iterable
from pathlib import Path

from seqdemo.errors import writing_to
from seqdemo.terminal import note
from train.data.github import download
from train.data.sentences import unseen
from train.data.sources import HELD_OUT, KOREAN_TRAINING, SOURCES, Source


def prepare(name: str, folder: Path) -> None:
    """Write what `folder` lacks of the "shakespeare" or the "korean" files."""
    import filelock

    for source in SOURCES[name]:
        if _missing(source, folder):
            with writing_to(folder):
                folder.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(folder / ".lock"):  # two rebuilds may want the same text
                _add(source, folder)


def _missing(source: Source, folder: Path) -> list[str]:
    return [output for output in source.outputs if not (folder / output).is_file()]


def _add(source: Source, folder: Path) -> None:
    if not (missing := _missing(source, folder)):
        return  # the run that held the lock wrote them
    note(f"Downloading {source.pinned.repository}.")
    files = download(source.pinned, folder / f".download-{source.pinned.commit[:7]}")
    texts = dict(zip(source.outputs, source.read(files), strict=True))
    for output in missing:
        lines: Iterable[str] = texts[output]
        if output.startswith(KOREAN_TRAINING):
            lines = unseen(lines, _test_lines(folder))
        _write(folder / output, lines)


def _test_lines(folder: Path) -> list[str]:
    return [line for path in HELD_OUT for line in (folder / path).read_text("utf-8").splitlines()]


def _write(path: Path, lines: Iterable[str]) -> None:
    """Whole or not at all. What a stopped run leaves is hidden, so no training reads it."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(unfinished, "w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)
        unfinished.replace(path)
