"""What one kind of thing in a workbook, such as its formulas, needs of the cells' spelling."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from seqdemo.proofreader.documents.excel.areas import Area, Region
from seqdemo.proofreader.documents.excel.criteria import Criteria, orders_texts
from seqdemo.proofreader.documents.excel.sheets import Sheet


class Value(NamedTuple):
    """The text that a part of a formula may yield. That of a number or a truth value is empty."""

    areas: frozenset[Area] = frozenset()  # it may be the text of one of these cells
    texts: frozenset[str] = frozenset()  # or one of these
    around: tuple[str, str] = ("", "")  # with these joined to it, as in "*"&A1&"*"
    is_known: bool = True  # if not, it is made from them in a way that we don't follow
    is_range: bool = False  # its one area has the rows and columns that a lookup counts in

    @classmethod
    def of(cls, *areas: Area) -> "Value":
        return cls(frozenset(areas))

    @classmethod
    def any_of(cls, values: Iterable["Value"]) -> "Value":
        values = list(values)
        return cls(
            frozenset(area for value in values for area in value.areas),
            frozenset(text for value in values for text in value.texts),
            is_known=all(value.is_plain for value in values),
        )

    @property
    def is_plain(self) -> bool:
        return self.is_known and not any(self.around)

    @property
    def has_text(self) -> bool:
        return bool(self.areas) or any(self.texts) or not self.is_known


class Needs:
    def __init__(self, reason: str, computed: Region) -> None:
        self.reason = reason
        self._computed = computed  # the cells that formulas fill
        self._held = Region()  # no text in these may change
        self._searched = Region()  # one in these may, if the criteria find it as they did
        self._criteria = Criteria()
        self._criteria_cells: dict[tuple[str, str], Region] = defaultdict(Region)  # by `around`

    def __bool__(self) -> bool:
        return bool(self._held or self._searched)

    def hold(self, *values: Value) -> None:
        for value in values:
            self._held.add(value.areas)

    def search(self, criterion: Value, searched: Value) -> None:
        if not criterion.has_text:
            return
        self.hold(criterion)
        is_computed = not criterion.is_known or any(map(self._computed.overlaps, criterion.areas))
        if is_computed or not searched.is_plain or any(map(orders_texts, criterion.texts)):
            self.hold(searched)
            return
        self._searched.add(searched.areas)
        for text in criterion.texts:
            self._criteria.add(text, *criterion.around)
        if criterion.areas:
            self._criteria_cells[criterion.around].add(criterion.areas)

    def read_criteria(self, sheets: Iterable[Sheet]) -> None:
        """Fetch the criteria that lie in cells, once every search is known."""
        for sheet in sheets:
            for around, region in self._criteria_cells.items():
                for text in set(sheet.texts_in(region)):
                    self._criteria.add(text, *around)

    def reads(self, area: Area) -> bool:
        return self._held.overlaps(area) or self._searched.overlaps(area)

    def forbids(self, cell: Area, old: str, new: str) -> bool:
        if self._held.overlaps(cell):
            return True
        return self._searched.overlaps(cell) and self._criteria.tell_apart(old, new)
