"""Read training text from files and folders, plain or compressed, a block at a time."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seqdemo.errors import TrainingError
from seqdemo.store.folder import EDITED_CARD, MODEL_FILES, WEIGHTS
from seqdemo.textfiles import read_blocks
from seqdemo.training.vectors import VECTORS, VECTORS_CARD

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

# Project Gutenberg's marks, new style and old. They stand at the start of a line.
_HEADER_END = re.compile(
    r"^(\*{3} ?START OF TH(E|IS) PROJECT GUTENBERG[^*]{0,300}\*{3}|\*END\*? ?THE SMALL PRINT).*\n?"
    # The First Folio plays go on with notes, which their scanner signs.
    r"((?s:.{0,6000}?)^Scanner's Notes(?s:.{0,4000}?)^David Reed *\n)?",
    re.MULTILINE | re.IGNORECASE,
)
_FOOTER_START = re.compile(
    r"^(\*{3} ?)?END OF (TH(E|IS) )?(ETEXT OF )?PROJECT GUTENBERG", re.MULTILINE | re.IGNORECASE
)
_RUN_FILE = re.compile(r"\.run/(lock$|checkpoint\.\w+$|tensorboard/)")
_HEADER_LENGTH = 60_000  # characters in which to look for the end of a header


def corpus_files(paths: Iterable[Path]) -> list[Path]:
    """The files among and under `paths`. Hidden ones, such as .DS_Store, are not text.

    Nor is what training itself writes, since --out may lie inside the corpus's folder.
    """
    files = []
    for path in paths:
        if not path.exists():
            raise TrainingError(f"There is no file or folder {path}.")
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and not _is_hidden(file.relative_to(path).parts)
            and not _is_output(file, path)
        ]
        files += inside if path.is_dir() else [path]
    if not files:
        raise TrainingError("The corpus is empty: there are no files in it.")
    return files


def read_corpus(files: Iterable[Path]) -> Iterator[str]:
    """Blocks of whole lines, each ending in \\n, without Project Gutenberg's header and footer."""
    for file in files:
        with reading(file):
            for name, stream in unpacked(file):
                yield from plain_blocks(stream, name)


@contextmanager
def reading(file: Path) -> Iterator[None]:
    """Each kind of compression has its own error for a damaged file, and none names the file."""
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise TrainingError(f"{file} can't be read: {error}.") from None


def unpacked(file: Path) -> Iterator[tuple[str, io.BufferedIOBase]]:
    """The name and the bytes of a file, or of each file in a zip archive."""
    if file.suffix.lower() != ".zip":
        with _OPENERS.get(file.suffix.lower(), open)(file, "rb") as stream:
            yield file.name, stream
        return
    with zipfile.ZipFile(file) as archive:
        for name in sorted(archive.namelist()):
            if not name.endswith("/") and not _is_hidden(name.split("/")):
                with archive.open(name) as member:
                    yield name, member  # type: ignore[misc]


def unpacked_name(file: Path) -> str:
    """guide.md, for guide.md.gz."""
    return file.stem if file.suffix.lower() in (*_OPENERS, ".zip") else file.name


def plain_blocks(stream: io.BufferedIOBase, name: str) -> Iterator[str]:
    return strip_gutenberg(map(_with_unix_line_ends, read_blocks(stream, name)))


def strip_gutenberg(blocks: Iterable[str]) -> Iterator[str]:
    blocks, start = iter(blocks), ""
    while len(start) < _HEADER_LENGTH and (block := next(blocks, "")):
        start += block
    if not (header := _HEADER_END.search(start, 0, _HEADER_LENGTH)):
        yield start
        yield from blocks
        return
    block = start[header.end() :]
    while not (footer := _FOOTER_START.search(block)):
        yield block
        if not (block := next(blocks, "")):
            return
    yield block[: footer.start()]


def describe(files: list[Path]) -> str:
    """The corpus for a model card: names only, because cards get published."""
    names = ", ".join(file.name for file in files[:40])
    return names + (f" and {len(files) - 40:,} more files" if len(files) > 40 else "")


def _is_output(file: Path, corpus: Path) -> bool:
    if any(file.match(name) for name in (*MODEL_FILES, EDITED_CARD.format("*"))):
        return file.with_name(WEIGHTS).exists()
    if file.name in (VECTORS, VECTORS_CARD):
        return file.with_name(VECTORS).exists() and file.with_name(VECTORS_CARD).exists()
    return _RUN_FILE.search(file.relative_to(corpus).as_posix()) is not None


def _is_hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith(".") for part in parts)


def _with_unix_line_ends(block: str) -> str:
    return block.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
