"""Spacing a file: `documents` finds its prose, and the Spacer edits that."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from seqdemo.errors import InputError
from seqdemo.languages import check_language, translate
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents.document import Document, LeftAlone, Place, TextDocument
from seqdemo.proofreader.documents.docx import Docx
from seqdemo.proofreader.documents.prose import line_starts
from seqdemo.proofreader.documents.saving import check_extension, identity, write_atomically
from seqdemo.proofreader.explaining import reasons
from seqdemo.proofreader.explaining.changes import Change
from seqdemo.proofreader.explaining.results import Spaced


class Proofreader(Protocol):
    """What a file needs of the Spacer, which in turn offers `space_file` as a method."""

    @property
    def space(self) -> Callable[..., Spaced]: ...

    @property
    def is_korean(self) -> bool: ...

    def unwrap(self, text: str) -> str: ...


class Origin(NamedTuple):
    """A file on disk, as it was when it was read."""

    path: Path
    data: bytes
    mode: int

    @classmethod
    def read(cls, path: Path) -> "Origin":
        return cls(path.absolute(), path.read_bytes(), path.stat().st_mode)


@dataclass(frozen=True, kw_only=True)
class FileChange(Change):
    """A change whose line and column are the file's. A zipped format has none."""

    line: int | None  # type: ignore[assignment]
    column: int | None  # type: ignore[assignment]
    place: str  # such as "line 3, review", "Sheet1!B2" or "paragraph 12"
    explanation: str  # the reason, example and article in one line; empty if there is none


@dataclass(frozen=True, eq=False)
class SpacedFile:
    data: bytes = field(repr=False)  # the new file, in the format and encoding of the old
    added: int
    removed: int  # gaps that lost a space, or several
    changed: bool
    original: Document = field(repr=False)
    document: Document = field(repr=False)  # what was spaced: after unwrapping, if that was asked
    spaced: Spaced = field(repr=False)  # the result for `document.text`
    made: np.ndarray = field(repr=False)  # which of `spaced.edits` the file could take
    language: str = "en"  # of the reasons
    only_lines: Sequence[int] | None = field(default=None, repr=False)
    origin: Origin | None = field(default=None, repr=False)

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
        return tuple(map(self._file_change, made, places))

    @cached_property
    def suggestions(self) -> tuple[FileChange, ...]:
        """Changes that were too doubtful to make, where the file could take them."""
        doubtful = self.spaced.suggestions
        edits = np.array([(one.position, one.removed) for one in doubtful], np.int64).reshape(-1, 2)
        wanted = self.document.locate(edits)[1] & _on_lines(self.document, edits, self.only_lines)
        places = self.document.places(edits[wanted])
        return tuple(map(self._file_change, compress(doubtful, wanted), places))

    def _file_change(self, change: Change, at: Place) -> FileChange:
        own: dict[str, Any] = {
            "line": at.line,
            "column": at.column,
            "place": str(at),
            "reason": reasons.reason(change, self.language),
            "explanation": reasons.explanation(change, self.language),
        }
        return FileChange(**vars(change) | own)

    @cached_property
    def left_alone(self) -> tuple[LeftAlone, ...]:
        edits, lines = self.spaced.edits, self.only_lines
        return tuple(
            one._replace(reason=translate(one.reason, self.language))
            for one in self.document.left_alone(edits[_on_lines(self.document, edits, lines)])
            if lines is None or one.place.line is None or one.place.line in lines
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        path, origin = _path(path), self.origin
        check_extension(path, self.format, self.name)
        if origin is None:
            write_atomically(path, self.data)
        elif identity(path) == identity(origin.path):
            write_atomically(path, self.data, only_over=(origin.data, self.data))
        else:  # a copy is as private as its original
            write_atomically(path, self.data, new_mode=origin.mode & 0o666 | 0o600)


def space_file(
    spacer: Proofreader,
    path: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    **options: Any,
) -> SpacedFile:
    """Space a file, and save the result if `output` is given. The options are `space_bytes`'s."""
    path = _path(path)
    documents.format_of(str(path), options.get("format"))  # refuse a video before reading it
    origin = Origin.read(path)
    result = replace(space_bytes(spacer, origin.data, str(path), **options), origin=origin)
    if output is not None:
        output, words = _path(output), options.get("words")
        if isinstance(words, Path) and identity(output) == identity(words):
            raise InputError(
                "The result for {name} would overwrite {other}.", name=path, other=words
            )
        if result.changed or identity(output) != identity(path):
            result.save(output)
    return result


def space_bytes(
    spacer: Proofreader,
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
    spacer: Proofreader,
    document: Document,
    *,
    unwrap: bool = False,
    track_changes: bool = False,
    language: str = "en",
    only_lines: Sequence[int] | None = None,
    **options: Any,
) -> SpacedFile:
    """The other options are those of `Spacer.space`.

    `only_lines` count from 1: in the file, or for a zipped format in `document.text`. The other
    lines stay as typed, but they are read, as they show how carefully the writer spaces.
    """
    original, name = document, document.file.name
    check_language(language)
    if track_changes and not isinstance(document, Docx):
        raise InputError("{name}: only a DOCX file can carry tracked changes.", name=name)
    check_language_is_read(spacer, document)
    if unwrap:
        document = unwrap_document(spacer, document)

    spaced = spacer.space(document.text, **options)
    edits = spaced.edits
    wanted, made = _on_lines(document, edits, only_lines), np.zeros(len(edits), bool)
    if track_changes and isinstance(document, Docx):
        comments = reasons.comments(spaced, spaced.changed[wanted], language)
        data, made[wanted] = document.track(edits[wanted], comments)
    else:
        data, made[wanted] = document.apply(edits[wanted])
    removed = int((edits[made, 1] > 0).sum())
    added, changed = int(made.sum()) - removed, data != original.file.data
    return SpacedFile(
        data, added, removed, changed, original, document, spaced, made, language, only_lines
    )


def check_language_is_read(spacer: Proofreader, document: Document) -> None:
    """In these formats, Korean is what tells prose from keys, codes and numbers."""
    format = document.format
    if not spacer.is_korean and (documents.FORMATS[format].has_columns or format == "po"):
        raise InputError(
            "{name}: in {format} files, only Korean is read, and this model is not for Korean.",
            name=document.file.name,
            format=format.upper(),
        )


def _on_lines(document: Document, edits: np.ndarray, lines: Sequence[int] | None) -> np.ndarray:
    """Which of the edits fall on these lines."""
    if lines is None:
        return np.ones(len(edits), bool)
    if isinstance(document, TextDocument):
        numbers = [own[0].line if own else 0 for own in document.places_of_spaces(edits)]
        return np.isin(np.array(numbers), lines)
    return np.isin(np.searchsorted(line_starts(document.text), edits[:, 0], side="right"), lines)


def unwrap_document(spacer: Proofreader, document: Document) -> Document:
    name = document.file.name
    if type(document) is not TextDocument:
        raise InputError("{name}: only plain text can be unwrapped.", name=name)
    bom, text = document.source[: document.start], document.source[document.start :]
    return document.with_data(document.encode(bom + spacer.unwrap(text)))


def _path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError("Give the file's path, not {type}.", type=type(path).__name__)
    return Path(path)
