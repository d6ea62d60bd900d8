"""What a formula can call by name: defined names, and Excel's tables with their columns."""

import re
from collections import defaultdict
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from seqdemo.proofreader.documents.excel.areas import Area, hull
from seqdemo.proofreader.documents.excel.sheets import NamedTable

_ITEM = re.compile(r"\[@?((?:'.|[^\[\]'])*+)\]")


class Names:
    def __init__(self, book: Element, tables: Iterable[NamedTable]) -> None:
        self._tables = {table.name.lower(): table for table in tables}
        self._formulas: dict[str, list[str]] = defaultdict(list)
        for name in book.iter("definedName"):
            self._formulas[name.get("name", "").lower()].append(name.text or "")

    def of(self, name: str) -> list[str]:
        """A name's formulas. Each sheet may have its own."""
        return self._formulas.get(name.lower(), [])

    def table_area(self, reference: str) -> Area | None:
        """The cells that Sales, Sales[item] or Sales[[#This Row],[item]:[price]] may stand for."""
        name, bracket, rest = reference.lower().partition("[")
        if bracket and not name:  # the table that the formula stands in
            found = filter(None, (self.table_area(own + reference) for own in self._tables if own))
            return hull(areas) if (areas := list(found)) else None
        if (table := self._tables.get(name)) is None:
            return None
        items = [item for item in _ITEM.findall(bracket + rest) if not item.startswith("#")]
        wanted = [re.sub("'(.)", r"\1", item) for item in items]
        columns = [column.lower() for column in table.columns]
        if not wanted or not set(wanted) <= set(columns):
            return table.area
        return hull(table.area.column(columns.index(column)) for column in wanted)
