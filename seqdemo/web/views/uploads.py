"""What a visitor brings to be spaced, read within the page's limits."""

from seqdemo.errors import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.deciding.words import entries_in
from seqdemo.proofreader.documents.document import Document
from seqdemo.proofreader.spacer import Spacer
from seqdemo.web import limits
from seqdemo.web.views.controls import File

_UNPACKED = limits.MAX_UNPACKED_MB * 10**6


def columns_of(file: File) -> list[str] | None:
    """None for a format without columns."""
    columns = documents.list_columns(file.content, file.name, max_unpacked=_UNPACKED)
    if columns == []:
        raise InputError("{name} holds no text to space.", name=file.name)
    if columns and len(columns) > limits.MAX_COLUMNS:
        raise InputError(
            "{name} has {count:,} columns, and the limit is {limit:,}.",
            name=file.name,
            count=len(columns),
            limit=limits.MAX_COLUMNS,
        )
    return columns


def read_document(spacer: Spacer, file: File, columns: list[str], unwrap: bool) -> Document:
    from seqdemo.proofreader.files import check_language_is_read, unwrap_document

    if documents.format_of(file.name) in ("markdown", "mdx"):  # parsed whole before any is counted
        limits.check_text(file.text(), limits.MAX_TEXT)
    document = documents.read(
        file.content,
        file.name,
        columns=columns,
        all_columns=not spacer.is_korean,  # it was offered none, as a table is refused below
        ticked=True,
        max_unpacked=_UNPACKED,
        max_text=limits.MAX_TEXT,
    )
    check_language_is_read(spacer, document)
    if not document.text.strip():
        if columns:
            raise InputError("The ticked columns hold no Korean text.")
        raise InputError("{name} holds no text to space.", name=file.name)
    return unwrap_document(spacer, document) if unwrap else document


def read_entries(file: File) -> list[str]:
    if documents.format_of(file.name) not in ("text", "csv", "tsv"):
        raise InputError("Save the words in {name} as a .txt or .csv file first.", name=file.name)
    return entries_in(limits.check_text(file.text(), limits.MAX_TEXT))
