"""A place in a file, in words that the page can translate. Reports have it in English."""

import re

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.document import Place


def in_words(place: Place, format: str) -> list[str]:
    """Each is a Phrase, or the user's own name for a column, key or sheet."""
    words = [Phrase("line {number:,}", number=place.line)] if place.line else []
    if format in ("docx", "hwpx"):
        return [*words, *map(_part_of_document, place.label.split(", "))]
    if format == "xlsx" and (found := re.fullmatch(r"(.*) and ([\d,]+) more", place.label)):
        return [Phrase("{cell} and {count} more", cell=found[1], count=found[2])]
    return [*words, place.label] if place.label else [*words]


def _part_of_document(label: str) -> str:
    """Such as "paragraph 12", "header1" or "footnotes"."""
    name = label.rstrip(" 0123456789")
    number = label.removeprefix(name).strip()
    return {
        "paragraph": Phrase("paragraph {number}", number=number),
        "section": Phrase("section {number}", number=number),
        "masterpage": Phrase("master page {number}", number=number),
        "header": Phrase("header {number}", number=number),
        "footer": Phrase("footer {number}", number=number),
        "footnotes": Phrase("footnotes"),
        "endnotes": Phrase("endnotes"),
    }.get(name, label)
