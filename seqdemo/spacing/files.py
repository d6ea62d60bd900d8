"""Spacing a file: `documents` finds its prose, and the Spacer edits that."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from errno import EACCES
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seqdemo import documents
from seqdemo.documents.document import Document, LeftAlone, TextDocument
from seqdemo.documents.docx import Docx
from seqdemo.errors import InputError
from seqdemo.spacing.changes import Change
from seqdemo.spacing.results import Spaced

if TYPE_CHECKING:
    from seqdemo.spacing.spacer import Spacer

MAX_COMMENTS = 1000  # Word slows to a crawl with many more


@dataclass(frozen=True, kw_only=True)
class FileChange(Change):
    """A change whose line and column are the file's. A zipped format has none."""

    line: int | None  # type: ignore[assignment]
    column: int | None  # type: ignore[assignment]
    place: str  # such as "line 3, review", "Sheet1!B2" or "paragraph 12"


@dataclass(frozen=True, eq=False)
class SpacedFile:
    data: bytes = field(repr=False)  # the new file, in the format and encoding of the old
    added: int
    removed: int  # gaps that were closed
    changed: bool
    document: Document = field(repr=False)  # what was spaced: after unwrapping, if that was asked
    spaced: Spaced = field(repr=False)  # the result for `document.text`
    made: np.ndarray = field(repr=False)  # which of `spaced.edits` the file could take

    @property
    def name(self) -> str:
        return self.document.file.name

    @property
    def format(self) -> str:
        return self.document.format

    @property
    def encoding(self) -> str | None:
        return self.document.encoding

    @cached_property
    def changes(self) -> tuple[FileChange, ...]:
        made = (self.spaced.changes[i] for i in np.flatnonzero(self.made))
        places = self.document.places(self.spaced.edits[self.made])
        return tuple(
            FileChange(**{**vars(change), "line": at.line, "column": at.column, "place": str(at)})
            for change, at in zip(made, places, strict=True)
        )

    @cached_property
    def left_alone(self) -> tuple[LeftAlone, ...]:
        return tuple(self.document.left_alone(self.spaced.edits))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(_path(path), self.data)


def space_file(
    spacer: "Spacer",
    path: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    **options: Any,
) -> SpacedFile:
    """Space a file, and save the result if `output` is given. The options are `space_bytes`'s."""
    path = _path(path)
    documents.format_of(str(path), options.get("format"))  # refuse a video before reading it
    result = space_bytes(spacer, path.read_bytes(), str(path), **options)
    if output is not None:
        output = _path(output)
        if result.changed or not (output.exists() and output.samefile(path)):
            result.save(output)
    return result


def space_bytes(
    spacer: "Spacer",
    data: bytes,
    name: str,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | Iterable[str] = (),
    all_columns: bool = False,
    **options: Any,
) -> SpacedFile:
    """Space a file that is in memory. The other options are `space_document`'s."""
    document = documents.read(
        data, name, format=format, encoding=encoding, columns=columns, all_columns=all_columns
    )
    return space_document(spacer, document, **options)


def space_document(
    spacer: "Spacer",
    document: Document,
    *,
    unwrap: bool = False,
    track_changes: bool = False,
    **options: Any,
) -> SpacedFile:
    """The other options are those of `Spacer.space`."""
    original, name = document.file.data, document.file.name
    if track_changes and not isinstance(document, Docx):
        raise InputError("{name}: only a DOCX file can carry tracked changes.", name=name)
    if unwrap:
        document = unwrap_document(spacer, document)

    spaced = spacer.space(document.text, **options)
    if track_changes and isinstance(document, Docx):
        data, made = document.track(spaced.edits, _comments(spaced))
    else:
        data, made = document.apply(spaced.edits)
    removed = int((spaced.edits[made, 1] > 0).sum())
    return SpacedFile(
        data, int(made.sum()) - removed, removed, data != original, document, spaced, made
    )


def unwrap_document(spacer: "Spacer", document: Document) -> Document:
    name = document.file.name
    if type(document) is not TextDocument:
        raise InputError("{name}: only plain text can be unwrapped.", name=name)
    bom, text = document.source[: document.start], document.source[document.start :]
    joined = document.encode(bom + spacer.unwrap(text))
    return documents.read(joined, name, format="text", encoding=document.encoding)


def explanation(change: Change) -> str:
    """Why a change was made, in one line. Empty if the Spacer isn't sure."""
    if not change.reason:
        return "It is spaced so in your word list." if change.decided_by == "word list" else ""
    example = f" Example: {change.example}" if change.example else ""
    article = f" (한글 맞춤법 제{change.article}항)" if change.article else ""
    return f"{change.reason}{example}{article}"


def _comments(spaced: Spaced) -> dict[int, str]:
    comments = {}
    for number, change in enumerate(spaced.changes):
        if text := explanation(change):
            comments[number] = f"{change.kind}: {text}" if change.kind else text
            if len(comments) == MAX_COMMENTS:
                break
    return comments


def write_atomically(path: Path, data: bytes) -> None:
    """Whatever goes wrong, the file holds all of its old bytes or all of the new."""
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe must not be replaced
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))  # a link stays a link
    old = target.stat() if target.exists() else None
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(EACCES, "The file is read-only", str(path))
    temporary = target.with_name(f".seqdemo-{secrets.token_hex(6)}")
    try:
        # Until it has the old file's permissions, no one else may read it.
        with open(temporary, "xb", opener=_opener(0o600 if old else 0o666)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if old:
            _copy_owner(old, temporary)
            shutil.copystat(target, temporary)  # with extended attributes, which hold any ACL
            os.utime(temporary)
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


def _opener(mode: int) -> Callable[[str, int], int]:
    return lambda name, flags: os.open(name, flags, mode)


def _copy_owner(old: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        for user, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(PermissionError):  # only root may give a file away
                os.chown(path, user, group)


def _path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError("Give the file's path, not {type}.", type=type(path).__name__)
    return Path(path)
