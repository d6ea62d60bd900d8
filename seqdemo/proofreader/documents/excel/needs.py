"""What one kind of thing in a workbook, such as its formulas, needs of the cells' spelling."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from seqdemo.proofreader.documents.excel.areas import Area, Region
from seqdemo.proofreader.documents.excel.sheets import Sheet

MAX_PATTERNS = 200  # each is tried on each text; beyond that, any fix counts as a change
_OPERATOR = re.compile(r"^(?:<>|=)")
_ORDERING = re.compile(r"(?:<(?!>)|>).*[^\W\d]")  # such as ">가", but not ">5"
_HAS_SIGN = re.compile(r"[*?~=<]")
_SPECIAL = re.compile(r"~([*?~])|(\[)")


def orders_texts(criterion: str) -> bool:
    return bool(_ORDERING.match(criterion))


class Criteria:
    """A lookup takes a text as it is, and COUNTIF reads operators and wildcards in it.

    Each criterion is kept in both readings. That can only leave more texts alone.
    """

    def __init__(self) -> None:
        self._exact: set[str] = set()
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._has_ordering = False

    def add(self, text: str, before: str = "", after: str = "") -> None:
        """`before` and `after` are what a formula joins to it, such as "*"."""
        text = text.lower()
        self._has_ordering |= orders_texts(before + text)
        if not _HAS_SIGN.search(before + text + after):
            self._exact.add(before + text + after)
            return
        for reading in {text, re.sub(r"[*?~]", r"~\g<0>", text)}:
            criterion = before + reading + after
            for wanted in {criterion, _OPERATOR.sub("", criterion)}:
                self._add(wanted)

    def _add(self, wanted: str) -> None:
        if not re.search(r"[*?]", _SPECIAL.sub("", wanted)):
            self._exact.add(_SPECIAL.sub(r"\1\2", wanted))
        elif wanted not in self._patterns and len(self._patterns) <= MAX_PATTERNS:
            glob = _SPECIAL.sub(r"[\1\2]", wanted)
            self._patterns[wanted] = re.compile(fnmatch.translate(glob))

    def tell_apart(self, old: str, new: str) -> bool:
        if self._has_ordering or len(self._patterns) > MAX_PATTERNS:
            return True
        old, new = old.lower(), new.lower()
        if old in self._exact or new in self._exact:
            return True
        return any(bool(p.match(old)) != bool(p.match(new)) for p in self._patterns.values())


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
