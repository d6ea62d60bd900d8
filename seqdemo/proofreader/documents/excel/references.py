"""All in a workbook that finds a text by its spelling, and would miss it after a fix."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.archive import Listing
from seqdemo.proofreader.documents.excel.areas import IN_PLACE, Area, Reach, Region, hull, read_area
from seqdemo.proofreader.documents.excel.formulas import (
    ANY_CELL,
    ANYWHERE,
    UNKNOWN,
    Formula,
    Names,
    Tracer,
)
from seqdemo.proofreader.documents.excel.needs import Needs, Value
from seqdemo.proofreader.documents.excel.sheets import Sheet
from seqdemo.proofreader.documents.excel.strings import unescaped
from seqdemo.proofreader.documents.excel.syntax import shape

_EQUALITY = ("equal", "notEqual")
_TEXT_RULES = {  # the wildcards that a conditional format puts around its text
    "containsText": ("*", "*"),
    "notContainsText": ("*", "*"),
    "beginsWith": ("", "*"),
    "endsWith": ("*", ""),
}


def find_needs(book: Listing, sheets: list[Sheet]) -> list[Needs]:
    names = Names(book.tree, (table for sheet in sheets for table in sheet.tables))
    cells = [found for sheet in sheets for found in _cell_formulas(sheet)]
    computed = Region(area for area, _ in cells)

    formulas = Needs(Phrase("A formula depends on this spelling."), computed)
    lists = Needs(Phrase("A validation rule depends on this spelling."), computed)
    formats = Needs(Phrase("A conditional format depends on this spelling."), computed)
    filters = Needs(Phrase("A filter depends on this spelling."), computed)
    pivots = Needs(Phrase("A pivot table depends on this spelling."), computed)
    tables = Needs(Phrase("The definition of an Excel table repeats this text."), computed)
    every = [formulas, lists, formats, filters, pivots, tables]

    tracer = Tracer(formulas, names)
    results = [(area, tracer.trace(formula)) for area, formula in cells]
    _read_validations(lists, sheets, names)
    _read_formats(formats, sheets, names)
    _read_filters(filters, sheets, names)
    _read_pivots(pivots, sheets, names, book)
    tables.hold(*(Value.of(*table.totals) for sheet in sheets for table in sheet.tables))

    # A formula may show a fixed text. But if its result is read in turn, the text must stay.
    passed_on = Region(area for _, result in results for area in result.areas)
    read_on = [
        result
        for area, result in results
        if result.areas and (passed_on.overlaps(area) or any(n.reads(area) for n in every))
    ]
    formulas.hold(*read_on)
    for needs in every:
        needs.read_criteria(sheets)
    return [needs for needs in every if needs]


def _read_validations(needs: Needs, sheets: list[Sheet], names: Names) -> None:
    tracer = Tracer(needs, names)
    for sheet in sheets:
        for rule in sheet.rules.iter("dataValidation"):
            cells = _cells(sheet, rule)
            value = _trace_rule(tracer, rule, cells)
            if rule.get("type") == "list" and ANY_CELL.areas <= value.areas:
                # One list among many, chosen by INDIRECT: keep the entries that are in use.
                needs.search(Value.of(*cells), value)
            elif rule.get("type") == "list":
                needs.hold(Value.of(*cells), value)
            elif rule.get("type") == "textLength":
                needs.search(_lengths(rule), Value.of(*cells))


def _lengths(rule: Element) -> Value:
    """A limit of 3 characters tells texts apart as the wildcards ??? and ???* do."""
    limits = ["".join(it.itertext()).strip() for it in rule if it.tag.startswith("formula")]
    if not all(limit.isdecimal() and len(limit) <= 5 for limit in limits):
        return UNKNOWN
    return _texts(["?" * int(limit) + more for limit in limits for more in ("", "*")])


def _read_formats(needs: Needs, sheets: list[Sheet], names: Names) -> None:
    tracer = Tracer(needs, names)
    for sheet in sheets:
        for group in sheet.rules.iter("conditionalFormatting"):
            cells = _cells(sheet, group)
            shown = Value.of(*cells)
            for rule in group.iter("cfRule"):
                kind = rule.get("type", "")
                if kind in _TEXT_RULES and (text := rule.get("text")):
                    needs.search(_texts([text])._replace(around=_TEXT_RULES[kind]), shown)
                elif kind in ("duplicateValues", "uniqueValues"):
                    needs.hold(shown)
                elif kind == "cellIs":
                    operator = "=" if rule.get("operator") in _EQUALITY else "<"
                    tracer.compare(operator, shown, _trace_rule(tracer, rule, cells))
                else:
                    _trace_rule(tracer, rule, cells)


def _read_filters(needs: Needs, sheets: list[Sheet], names: Names) -> None:
    tracer = Tracer(needs, names)
    for sheet in sheets:
        trees = [sheet.rules, *(table.tree for table in sheet.tables)]
        for found in (found for tree in trees for found in tree.iter("autoFilter")):
            area = read_area(sheet.key, found.get("ref", ""))
            for column in found.iter("filterColumn"):
                number = column.get("colId", "")
                cells = Value.of(area.column(int(number[:9])) if number.isdecimal() else area)
                for rule in (*column.iter("filter"), *column.iter("customFilter")):
                    operator = "=" if rule.get("operator", "equal") in _EQUALITY else "<"
                    tracer.compare(operator, cells, _texts([rule.get("val", "")]))
    if names.of("_xlnm.Criteria"):  # an advanced filter, for which a beginning is enough
        criteria, table = (
            tracer.trace(Formula(f"_xlnm.{name}", None, ANYWHERE))
            for name in ("Criteria", "_FilterDatabase")
        )
        needs.search(criteria._replace(around=("", "*")), table)


def _read_pivots(needs: Needs, sheets: list[Sheet], names: Names, book: Listing) -> None:
    tracer = Tracer(needs, names)
    for cache in book.archive.listed(book.name, "pivotCacheDefinition"):
        items = _texts([item.get("v", "") for item in cache.tree.iterfind(".//sharedItems/s")])
        fields = _texts([field.get("name", "") for field in cache.of("cacheField")])
        for source in (*cache.of("worksheetSource"), *cache.of("rangeSet")):
            if name := source.get("name"):
                cells = tracer.trace(Formula(name, None, ANYWHERE))
            else:
                key = source.get("sheet", "").lower() or None
                cells = Value.of(read_area(key, source.get("ref", "")))
            if items.has_text:
                needs.search(Value.any_of([items, fields]), cells)
            else:  # it is filled when the file opens, so we can't tell what it groups by
                needs.hold(cells)
    for sheet in sheets:
        for pivot in book.archive.listed(sheet.name, "pivotTable"):
            for place in pivot.of("location"):
                needs.hold(Value.of(read_area(sheet.key, place.get("ref", ""))))


def _cell_formulas(sheet: Sheet) -> Iterator[tuple[Area, Formula]]:
    """Each formula, and the cells that it fills. One that was filled down comes once."""
    fills: dict[tuple[int, str], tuple[str, list[int]]] = {}  # its first text, and its rows
    for row, column, text, kind, address in sheet.formulas:
        if address:
            area = read_area(sheet.key, address)
            reach = Reach.over(area, row, column) if kind == "shared" else IN_PLACE
            yield area, Formula(text, sheet.key, reach)
        else:
            fills.setdefault((column, shape(text, row)), (text, []))[1].append(row)
    for (column, _), (text, rows) in fills.items():
        area = Area(sheet.key, min(rows), max(rows), column, column)
        yield area, Formula(text, sheet.key, Reach.over(area, rows[0], column))


def _cells(sheet: Sheet, rule: Element) -> list[Area]:
    """Those that a rule applies to. Newer rules give them in an element of their own."""
    addresses = (rule.get("sqref") or rule.findtext("sqref") or "").split() or [""]
    return [read_area(sheet.key, address) for address in addresses]


def _trace_rule(tracer: Tracer, rule: Element, cells: list[Area]) -> Value:
    """Its formulas are written for a top left cell: of its first area or of all, by program."""
    area = hull(cells)
    reaches = {Reach.over(area, corner.top, corner.left) for corner in (cells[0], area)}
    texts = (it.text for it in rule.iter() if it.tag in ("f", "formula", "formula1", "formula2"))
    formulas = [Formula(text, area.sheet, reach) for text in texts if text for reach in reaches]
    return Value.any_of(map(tracer.trace, formulas))


def _texts(texts: list[str]) -> Value:
    return Value(texts=frozenset(map(unescaped, texts)))
