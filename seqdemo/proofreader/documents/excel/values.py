"""Every cell of a workbook as plain text: numbers, dates and formulas' last results too."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.archive import Attributes, Listing
from seqdemo.proofreader.documents.excel.sheets import Sheet
from seqdemo.proofreader.documents.excel.strings import String
from seqdemo.proofreader.documents.tables import table_text

MAX_CELLS = 10**7  # with the empty ones, of which a small file can imply billions
# Excel's own formats for dates and times, by their ids. From 27 to 36 and 50 up they are Asian.
_DATE_FORMATS = {str(n) for n in (*range(14, 23), *range(27, 37), 45, 47, *range(50, 59))}
_LITERALS = re.compile(r'"[^"]*"|\[[^]]*\]|\\.')


def workbook_text(book: Listing, sheets: list[Sheet], shared: list[String]) -> str:
    """The sheets, one below the other."""
    texts, size = [], 0
    for sheet in sheets:
        rows = _ShownSheet(book, sheet, shared).values
        height, width = max(rows, default=0), max(map(max, rows.values()), default=0) + 1
        if (size := size + height * width) > MAX_CELLS:
            name = book.archive.file.name
            raise InputError("{name} has too many cells to copy. Download it.", name=name)
        filled = (rows.get(number, {}) for number in range(1, height + 1))
        texts.append(table_text([cells.get(at, "") for at in range(width)] for cells in filled))
    return "\n".join(filter(None, texts))


class _ShownSheet(Sheet):
    """The sheet read again, with its `values` as Excel shows them."""

    def __init__(self, book: Listing, sheet: Sheet, shared: list[String]) -> None:
        is_1904 = any(one.get("date1904") in ("1", "true") for one in book.of("workbookPr"))
        self._epoch = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
        self._date_styles = {
            style for part in book.archive.listed(book.name, "styles") for style in _dates(part)
        }
        super().__init__(book.archive, sheet.name, sheet.title, shared)

    def start(self, tag: str, attributes: Attributes) -> None:
        name = tag.removeprefix(self.prefix)
        if name == "c":
            self._is_date = attributes.get("s", "0") in self._date_styles
        if name != "f":  # so that its result is taken for a value
            super().start(tag, attributes)

    def _add_value(self, value: str) -> None:
        if self._kind == "b":
            value = {"0": "FALSE", "1": "TRUE"}.get(value, value)
        elif self._kind == "n":  # a file has 17 digits, and Excel shows 15: 1.1000000000000001
            with suppress(ValueError, OverflowError):
                value = self._date(float(value)) if self._is_date else f"{float(value):.15g}"
        super()._add_value(value)

    def _date(self, days: float) -> str:
        moment = self._epoch + timedelta(seconds=round(days * 86_400))
        return str(moment.time()) if 0 <= days < 1 else str(moment).removesuffix(" 00:00:00")


def _dates(styles: Listing) -> Iterator[str]:
    """The numbers of the styles that show a date or a time."""
    codes = {one.get("numFmtId"): one.get("formatCode", "") for one in styles.of("numFmt")}
    for number, style in enumerate(styles.tree.iterfind("cellXfs/xf")):
        format = style.get("numFmtId")
        if format in _DATE_FORMATS or re.search("[ydh]", _LITERALS.sub("", codes.get(format, ""))):
            yield str(number)
