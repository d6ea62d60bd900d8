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
from seqdemo.proofreader.documents.formats import EXTENSIONS, FORMATS, MAX_UNPACKED, format_of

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
    document = _open(data, name, format, encoding, choice, max_unpacked, max_text, linked)
    if FORMATS[document.format].has_columns:
        choice.check(name, document.columns, need_each=need_each_column)
    return document


def list_columns(
    data: bytes,
    name: str,
    *,
    format: str | None = None,
    encoding: str | None = None,
    max_unpacked: int = MAX_UNPACKED,
) -> list[str] | None:
    """The columns of a table or the keys of a JSON file, to tick. None for other formats."""
    if not FORMATS[format_of(name, format)].has_columns:
        return None
    return _open(data, name, format, encoding, Columns(ticked=True), max_unpacked).columns


def _open(
    data: bytes,
    name: str,
    format: str | None,
    encoding: str | None,
    columns: Columns,
    max_unpacked: int,
    max_text: float = math.inf,
    linked: frozenset[str] = frozenset(),
) -> "Document":
    from seqdemo.proofreader.documents.document import File

    module, _, reader = FORMATS[format_of(name, format)].reader.partition(".")
    file = File(data, name, encoding, columns, max_unpacked, max_text, linked)
    return getattr(import_module(f"{__name__}.{module}"), reader)(file)
