"""Every cell of a workbook as plain text: numbers, dates and formulas' last results too."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from xml.etree.ElementTree import Element

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.archive import Listing
from seqdemo.proofreader.documents.excel.areas import LAST_ROW, column_number
from seqdemo.proofreader.documents.excel.sheets import Sheet
from seqdemo.proofreader.documents.excel.strings import String, unescaped
from seqdemo.proofreader.documents.tables import table_text

MAX_CELLS = 10**7  # with the empty ones, of which a small file can imply billions
# Excel's own formats for dates and times, by their ids. From 27 to 36 and 50 up they are Asian.
_DATE_FORMATS = {str(n) for n in (*range(14, 23), *range(27, 37), 45, 47, *range(50, 59))}
_LITERALS = re.compile(r'"[^"]*"|\[[^]]*\]|\\.')


def workbook_text(book: Listing, sheets: list[Sheet], shared: list[String]) -> str:
    """The sheets, one below the other."""
    reader = _Reader(book, shared)
    texts = [table_text(reader.rows(Listing(book.archive, sheet.name))) for sheet in sheets]
    return "\n".join(filter(None, texts))


class _Reader:
    def __init__(self, book: Listing, shared: list[String]) -> None:
        self._shared, self._name, self._cells = shared, book.archive.file.name, 0
        is_1904 = any(one.get("date1904") in ("1", "true") for one in book.of("workbookPr"))
        self._epoch = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
        self._date_styles = {
            style for part in book.archive.listed(book.name, "styles") for style in _dates(part)
        }

    def rows(self, sheet: Listing) -> Iterator[list[str]]:
        """From the first row to the last that holds something, each as wide as the widest."""
        rows: dict[int, dict[int, str]] = {}
        number = 0
        for row in sheet.of("row"):
            given = row.get("r", "")
            number, column = min(int(given[:9]) if given.isdecimal() else number + 1, LAST_ROW), -1
            for cell in row.iterfind("c"):
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_number(letters[:3]) if letters else column + 1
                if text := self._text(cell):
                    rows.setdefault(number, {})[column] = text
        height, width = max(rows, default=0), max(map(max, rows.values()), default=0) + 1
        self._cells += height * width
        if self._cells > MAX_CELLS:
            raise InputError("{name} has too many cells to copy. Download it.", name=self._name)
        for number in range(1, height + 1):
            cells = rows.get(number, {})
            yield [cells.get(column, "") for column in range(width)]

    def _text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v", "")
        if kind == "inlineStr":
            runs = [*cell.iterfind("is/t"), *cell.iterfind("is/r/t")]
            return unescaped("".join(run.text or "" for run in runs))
        if kind == "b":
            return {"0": "FALSE", "1": "TRUE"}.get(value, value)
        try:
            if kind == "s":
                return unescaped(self._shared[int(value)].text)
            if kind == "n" and cell.get("s", "0") in self._date_styles:
                return self._date(float(value))
            if kind == "n":  # a file has 17 digits, and Excel shows 15: 1.1000000000000001
                return f"{float(value):.15g}"
        except (ValueError, OverflowError, IndexError):
            pass
        return unescaped(value)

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
