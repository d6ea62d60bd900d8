"""Where a file's prose lies: a module a format, behind `Document`. Nothing here knows a model.

document = documents.read(data, "report.docx")
new_data, made = document.apply(spacer.space(document.text).edits)
"""

import math
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.columns import Columns, NoColumnError
from seqdemo.proofreader.documents.formats import EXTENSIONS, FORMATS, MAX_UNPACKED, File, format_of

if TYPE_CHECKING:
    from seqdemo.proofreader.documents.document import Document

__all__ = ["EXTENSIONS", "FORMATS", "NoColumnError", "format_of", "list_columns", "read"]


def read(
    data: bytes,
    name: str,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | Iterable[str] = (),
    all_columns: bool = False,
    ticked: bool = False,
    need_each_column: bool = True,
    max_unpacked: int = MAX_UNPACKED,
    max_text: float = math.inf,
    linked: frozenset[str] = frozenset(),
) -> "Document":
    """Find the prose in a file's bytes. `name` is for messages, and its extension gives the format.

    A table or JSON file needs `columns` or `all_columns`; other formats ignore them. Without
    `need_each_column`, it is enough for the file to have one of the columns. With `ticked`, they
    are exactly as `list_columns` gave them. `linked` is what `links.incoming` says of this file:
    the headings that other files link to.
    """
    names = tuple(columns) if isinstance(columns, Iterable) else (columns,)
    if not all(isinstance(column, str) for column in names):
        raise InputError("Give the columns by name.")
    choice = Columns((columns,) if isinstance(columns, str) else names, all_columns, ticked)
    format = format_of(name, format)
    document = _open(File(data, name, format, encoding, choice, max_unpacked, max_text, linked))
    if FORMATS[format].has_columns:
        choice.check(name, document.columns, need_each=need_each_column)
    return document


def list_columns(data: bytes, name: str, *, max_unpacked: int = MAX_UNPACKED) -> list[str] | None:
    """The columns of a table or the keys of a JSON file, to tick. None for other formats."""
    format = format_of(name)
    if not FORMATS[format].has_columns:
        return None
    return _open(File(data, name, format, None, Columns(ticked=True), max_unpacked)).columns


def _open(file: File) -> "Document":
    module, _, reader = FORMATS[file.format].reader.partition(".")
    return getattr(import_module(f"{__name__}.{module}"), reader)(file)
