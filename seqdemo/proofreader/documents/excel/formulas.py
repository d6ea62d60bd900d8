"""Follow the texts of cells through a formula, to see which it needs as they are spelt.

A function that isn't listed here needs all that it is given.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from seqdemo.proofreader.documents.excel.areas import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    Reach,
    hull,
    read_area,
)
from seqdemo.proofreader.documents.excel.needs import Needs, Value
from seqdemo.proofreader.documents.excel.sheets import NamedTable
from seqdemo.proofreader.documents.excel.syntax import ADDRESS, COMPARISONS, Node, parse
from seqdemo.proofreader.documents.prose import name_set

_ITEM = re.compile(r"\[@?((?:'.|[^\[\]'])*+)\]")

NUMBER, UNKNOWN, ANY_CELL = Value(), Value(is_known=False), Value.of(Area(None))
ANYWHERE = Reach((-LAST_ROW, LAST_ROW), (-LAST_COLUMN, LAST_COLUMN))  # where a name can be used

_ERROR_TESTS = name_set("ISERR ISERROR ISNUMBER")
_COUNTS = _ERROR_TESTS | name_set(
    "+ - * / ^ AGGREGATE AND AVERAGE COLUMN COLUMNS COUNT COUNTA COUNTBLANK ISBLANK ISNA ISNONTEXT "
    "ISTEXT LARGE MAX MEDIAN MIN N NOT OR ROW ROWS SMALL SUBTOTAL SUM SUMPRODUCT"
)
_PICKS = name_set("( CHOOSE FILTER HSTACK IF IFERROR IFNA IFS INDEX SINGLE T TRANSPOSE VSTACK")
_REWRITES = name_set("CLEAN LOWER PROPER REPT TEXT TEXTJOIN TRIM UPPER")
# The arguments that are pairs of a range and its criterion.
_CONDITIONAL = {
    **dict.fromkeys(["AVERAGEIF", "COUNTIF", "SUMIF"], slice(0, 2)),
    **dict.fromkeys(["AVERAGEIFS", "MAXIFS", "MINIFS", "SUMIFS"], slice(1, None)),
    "COUNTIFS": slice(0, None),
}
_BEFORE_CRITERION, _AFTER_CRITERION = re.compile(r"(?:<>|=)?\*?"), re.compile(r"\*?")
_LAST_ADDRESS = re.compile(rf"!({ADDRESS})$")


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


class Formula(NamedTuple):
    text: str
    sheet: str | None
    reach: Reach


class Tracer:
    """Tells `needs` what each formula that it is given searches and holds."""

    def __init__(self, needs: Needs, names: Names) -> None:
        self._needs, self._names = needs, names
        self._named: dict[str, Value] = {}
        self._formula = Formula("", None, ANYWHERE)

    def trace(self, formula: Formula) -> Value:
        """What it passes on to the cell that it stands in."""
        outer, self._formula = self._formula, formula
        try:
            return self._value(parse(formula.text))
        except RecursionError:  # hundreds of names, each defined by the next
            self._needs.hold(ANY_CELL)
            return UNKNOWN
        finally:
            self._formula = outer

    def compare(self, operator: str, a: Value, b: Value) -> None:
        if operator in ("=", "<>"):
            # Either side can serve as the criterion, which stays. The smaller costs fewer fixes.
            self._needs.search(*sorted([b, a], key=lambda side: sum(x.size for x in side.areas)))
        elif a.has_text and b.has_text:
            self._needs.hold(a, b)

    def _value(self, node: Node) -> Value:
        if node.kind == "text":
            return Value(texts=frozenset([node.text]))
        if node.kind == "function":
            return self._call(node)
        if node.kind == "number":
            return NUMBER
        if node.sheet.startswith("[") and not node.sheet.startswith("[0]"):  # another workbook
            return UNKNOWN
        if node.kind == "name":
            return self._name(node.text)
        sheet = None if ":" in node.sheet else node.sheet or self._formula.sheet
        area = read_area(sheet, node.text, self._formula.reach)
        return Value.of(area)._replace(is_range=area == read_area(sheet, node.text))

    def _name(self, name: str) -> Value:
        if area := self._names.table_area(name):
            return Value.of(area)._replace(is_range=True)
        if name not in self._named:
            self._named[name] = UNKNOWN  # ends a definition that runs in a circle
            values = [self.trace(Formula(text, None, ANYWHERE)) for text in self._names.of(name)]
            if values:
                self._named[name] = values[0] if len(values) == 1 else Value.any_of(values)
        return self._named[name]

    def _call(self, node: Node) -> Value:
        name, nodes = _function_name(node), node.arguments
        if name in _ERROR_TESTS and nodes and _function_name(nodes[0]) in ("FIND", "SEARCH"):
            return self._contains(nodes[0].arguments)
        if name in COMPARISONS and _is_length(nodes[0]) and _number(nodes, 1) == 0:
            name, nodes = "ISBLANK", nodes[0].arguments  # no fix empties a text
        values = [self._value(argument) for argument in nodes]
        if name in _COUNTS:
            return NUMBER
        if name in _PICKS:
            return Value.any_of(values)
        if name in _REWRITES:
            return Value.any_of([*values, UNKNOWN])
        if name in ("&", "CONCAT", "CONCATENATE"):
            return _joined(values)
        if name in _CONDITIONAL:
            pairs = values[_CONDITIONAL[name]]
            for searched, criterion in zip(pairs[::2], pairs[1::2], strict=False):
                self._needs.search(criterion, searched)
            return NUMBER
        if name in (*COMPARISONS, "EXACT") and len(values) == 2:
            self.compare(name.replace("EXACT", "="), *values)
            return NUMBER
        if name in ("HLOOKUP", "MATCH", "VLOOKUP", "XLOOKUP", "XMATCH") and len(values) >= 2:
            return self._lookup(name, nodes, values)
        if name == ":":  # as in A2:INDEX(A:A,9)
            areas = Value.any_of(values).areas
            return Value.of(hull(areas)) if areas else UNKNOWN
        if name == "OFFSET":
            return self._offset(nodes, values)
        self._needs.hold(*values, self._name(node.text))  # a name can stand for a LAMBDA
        return self._indirect(nodes) if name == "INDIRECT" and nodes else UNKNOWN

    def _contains(self, nodes: tuple[Node, ...]) -> Value:
        """ISNUMBER(SEARCH(…)) asks whether a text is there, and not where."""
        values = [self._value(argument) for argument in nodes]
        if len(values) == 2 and values[0].is_plain:
            self._needs.search(values[0]._replace(around=("*", "*")), values[1])
        else:
            self._needs.hold(*values)
        return NUMBER

    def _lookup(self, name: str, nodes: tuple[Node, ...], values: list[Value]) -> Value:
        criterion, table = values[:2]
        if name == "MATCH":
            keys, result, is_exact = table, NUMBER, _number(nodes, 2, default=1) == 0
        elif name == "XMATCH":
            keys, result, is_exact = table, NUMBER, _number(nodes, 2, default=0) in (0, 2)
        elif name == "XLOOKUP":
            keys, result = table, Value.any_of(values[2:4])
            is_exact = _number(nodes, 4, default=0) in (0, 2) and _number(nodes, 5, 1) in (1, -1)
        else:
            line = Area.column if name == "VLOOKUP" else Area.row
            keys, result = _line(table, line, 1), _line(table, line, _number(nodes, 2))
            is_exact = _number(nodes, 3, default=1) == 0
        if is_exact:
            self._needs.search(criterion, keys)
        else:  # the nearest key is found by the texts' order
            self.compare("<", criterion, keys)
        return result

    def _offset(self, nodes: tuple[Node, ...], values: list[Value]) -> Value:
        areas = values[0].areas if values else frozenset()
        keeps_columns = _number(nodes, 2) == 0 and _number(nodes, 4, default=1) in (0, 1)
        if keeps_columns:
            return Value.of(*(area._replace(top=1, bottom=LAST_ROW) for area in areas))
        return Value.of(*(Area(area.sheet) for area in areas)) if areas else ANY_CELL

    def _indirect(self, nodes: tuple[Node, ...]) -> Value:
        """Its text can name any cell, but mostly it is written out, or all but the sheet is."""
        address, is_a1 = nodes[0], _number(nodes, 1, default=1) == 1
        if is_a1 and address.kind == "text":
            return self.trace(Formula(address.text, self._formula.sheet, Reach()))
        last = address.arguments[-1] if address.text == "&" and address.arguments else address
        if is_a1 and last.kind == "text" and (found := _LAST_ADDRESS.search(last.text)):
            return Value.of(read_area(None, found[1]))
        return ANY_CELL


def _function_name(node: Node) -> str:
    name = node.text.upper() if node.kind == "function" else ""
    return name.removeprefix("_XLFN.").removeprefix("_XLWS.")


def _is_length(node: Node) -> bool:
    return _function_name(node) in ("LEN", "LENB")


def _number(nodes: tuple[Node, ...], index: int, default: int | None = None) -> int | None:
    """An argument that is written as a whole number or a truth value. None if it is computed."""
    if index >= len(nodes):
        return default
    node = nodes[index]
    text = node.text.upper() if node.kind != "text" else "?"
    if node.kind == "number" and text.isdecimal():
        return int(text[:9])
    return {"": 0, "FALSE": 0, "TRUE": 1}.get(text)  # LibreOffice writes FALSE()


def _line(table: Value, line: Callable[[Area, int], Area], number: int | None) -> Value:
    """One column or row of a lookup's table, or all of it where we can't tell which."""
    if not (table.is_range and number):
        return table._replace(is_range=False)
    return Value.of(*(line(area, number - 1) for area in table.areas))


def _joined(values: list[Value]) -> Value:
    """Of texts that are joined, we follow those that are all written out, and "*"&A1&"*"."""
    pieces = []
    for value in values:
        is_literal = value.is_plain and not value.areas and len(value.texts) == 1
        pieces.append(min(value.texts) if is_literal else "\0")
    before, *rest = "".join(pieces).split("\0")
    if not rest:
        return Value(texts=frozenset([before]))
    if (
        len(rest) == 1
        and _BEFORE_CRITERION.fullmatch(before)
        and _AFTER_CRITERION.fullmatch(rest[0])
    ):
        middle = Value.any_of([values[pieces.index("\0")]])
        return middle._replace(around=(before, rest[0]))
    return Value.any_of([*values, UNKNOWN])
