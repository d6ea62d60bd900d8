"""What a spacer learns from: the prose in a corpus's files, without their markup and code."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from seqdemo.errors import InputError, SeqdemoError, TrainingError
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents.columns import Columns
from seqdemo.proofreader.documents.document import passages
from seqdemo.proofreader.documents.folders import is_not_prose, walk
from seqdemo.proofreader.documents.formats import EXTENSIONS, FORMATS, MAX_UNPACKED, refusal
from seqdemo.proofreader.documents.prose import KOREAN
from seqdemo.terminal import as_text, note
from seqdemo.training.corpus import plain_blocks, reading, unpacked, unpacked_name

EXAMPLES = 3  # files that are named for each reason to skip some
KOREAN_CORPUS = 500  # with so many syllables it is one, whatever else it holds


class _UnfitError(Exception):
    """Why a file is skipped."""


def language_of(blocks: Iterable[str]) -> str:
    """Korean, or undetermined. A Korean project may well have more English in it than Korean."""
    korean = characters = 0
    for block in blocks:
        korean, characters = korean + len(KOREAN.findall(block)), characters + len(block)
        if korean >= KOREAN_CORPUS:
            return "ko"
    return "ko" if 10 * korean >= characters else "und"


class ProseReader:
    """A file that the user named must be readable. Of the others, unfit ones are skipped."""

    def __init__(
        self, named: Iterable[Path], columns: Columns | None = None, korean: bool = True
    ) -> None:
        self._named, self._columns, self._korean = set(named), columns or Columns(), korean
        folders = filter(os.path.isdir, self._named)
        self._own_files = {file for folder in folders for file in walk(folder)}
        self._skipped: dict[str, list[str]] = defaultdict(list)  # names, by reason
        self._used: set[Path] = set()  # the files that had prose

    def read(self, files: Iterable[Path]) -> Iterator[str]:
        """Blocks of whole lines, as `read_corpus` gives them."""
        for file in files:
            if self._is_generated(file):
                self._skipped["installed, or ignored by git"].append(str(file))
                continue
            with reading(file):
                for name, stream in unpacked(file):
                    for block in self._read_or_skip(file, name, stream):
                        self._used.add(file)
                        yield block

    def used_of(self, files: list[Path]) -> list[Path]:
        return [file for file in files if file in self._used]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Afterwards, say what was skipped. That may well be why a corpus is too small."""
        try:
            yield
        except SeqdemoError as error:
            if not self._skipped:
                raise
            raise TrainingError(" ".join([str(error), *self._describe_skipped()])) from None
        for line in self._describe_skipped():
            note(as_text(line))

    def _describe_skipped(self) -> Iterator[str]:
        for reason, names in self._skipped.items():
            more = f" and {len(names) - EXAMPLES:,} more" if len(names) > EXAMPLES else ""
            yield f"Skipped ({reason}): {', '.join(names[:EXAMPLES])}{more}."

    def _is_generated(self, file: Path) -> bool:
        """`seqdemo space` passes such files over. But a plain corpus is often kept out of git."""
        if file in self._named or file in self._own_files or file.is_symlink():
            return False
        return file.suffix.lower() != ".txt" and unpacked_name(file) == file.name

    def _read_or_skip(self, file: Path, name: str, stream: io.BufferedIOBase) -> Iterator[str]:
        is_member = file.suffix.lower() == ".zip"
        is_named = file in self._named and not is_member
        shown = f"{file}/{name}" if is_member else str(file)
        blocks = self._prose(Path(name if is_member else unpacked_name(file)), stream, is_named)
        try:
            first_block = next(blocks, "")
        except _UnfitError as reason:
            self._skipped[str(reason)].append(shown)
        except InputError as error:
            if is_named:
                raise
            self._skipped["unreadable"].append(f"{shown} ({error})")
        else:
            if first_block:
                yield first_block
                yield from blocks
            else:
                self._skipped["no Korean prose" if self._korean else "no prose"].append(shown)

    def _prose(self, path: Path, stream: io.BufferedIOBase, is_named: bool) -> Iterator[str]:
        if refusal(path.name) or (is_not_prose(path) and not is_named):
            raise _UnfitError("not prose, or not a format that seqdemo reads")
        format = EXTENSIONS.get(path.suffix.lower(), "text")
        if format == "text":  # a block at a time: it may be larger than memory
            blocks = plain_blocks(stream, path.name)
            yield from filter(KOREAN.search, blocks) if self._korean else blocks
            return

        columns = self._columns
        if FORMATS[format].has_columns and columns == Columns():
            if not is_named:
                raise _UnfitError("tables and JSON need --column NAME or --all-columns")
            columns = Columns(all=True)
        if len(data := stream.read(MAX_UNPACKED + 1)) > MAX_UNPACKED:
            raise InputError(
                "{name} has more than {limit:,} MB. Split it, or save its prose as plain text.",
                name=path.name,
                limit=MAX_UNPACKED // 10**6,
            )
        try:
            document = documents.read(
                data,
                path.name,
                columns=columns.names,
                all_columns=columns.all,
                need_each_column=False,
            )
        except documents.NoColumnError:
            if is_named:
                raise
            raise _UnfitError("no such column") from None
        yield "".join(line + "\n" for line in passages(document, self._korean))
