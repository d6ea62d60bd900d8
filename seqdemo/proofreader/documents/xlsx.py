"""Excel: the text cells of the chosen columns, in every table that has them.

A shared string that is also used by a cell outside those columns is spaced in a copy. A text that
something in the workbook finds by its spelling stays as it is.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from heapq import merge

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.archive import Archive, Listing
from seqdemo.proofreader.documents.columns import tidy
from seqdemo.proofreader.documents.document import LeftAlone, Place
from seqdemo.proofreader.documents.excel.areas import Area, Region, column_letters
from seqdemo.proofreader.documents.excel.needs import Needs
from seqdemo.proofreader.documents.excel.references import find_needs
from seqdemo.proofreader.documents.excel.sheets import Cell, Sheet
from seqdemo.proofreader.documents.excel.strings import Strings, unescaped
from seqdemo.proofreader.documents.excel.values import workbook_text
from seqdemo.proofreader.documents.prose import KOREAN, Fixes, Prose, Splice, spliced
from seqdemo.proofreader.documents.tables import ENDS_TABLE, find_tables, headers_that_end

MAX_CELL = 32_767  # characters: Excel calls a file with a longer cell corrupt
_UNIQUE_COUNT = re.compile(r"""(?<=uniqueCount=["'])\d+""")


class Xlsx(Archive):
    xml: list[Strings]

    def _parse(self) -> None:
        self._book = Listing(self, self.main_part())
        if self._book.root != "workbook":
            raise self.damaged(Phrase("it holds no Excel workbook"))
        related = self.related(self._book.name)
        tables = [Strings(self, name) for kind, name in related.values() if kind == "sharedStrings"]
        self._shared = tables[0] if tables else None
        if self._shared:
            self._shared.parse()
        self._strings = self._shared.strings if self._shared else []
        self._sheets: list[Sheet] = []
        for entry in self._book.of("sheet"):
            kind, name = related.get(entry.get("id", ""), ("", ""))
            if kind == "worksheet":
                self._read_sheet(name, entry.get("name", name))
        self.xml = [*tables[:1], *self._sheets]

        # The chosen cells of each string, by its part and start. Other cells need some as they are.
        self._users: dict[Strings, dict[int, list[Cell]]] = {part: {} for part in self.xml}
        self._needed_as_is: set[int] = set()
        self._choose_cells()
        for part in self.xml:
            for string in part.strings:
                if (users := self._users[part].get(string.start)) and KOREAN.search(string.text):
                    others = f" and {len(users) - 1:,} more" if len(users) > 1 else ""
                    part.add_string(string, users[0].address + others)

    def plain_text(self) -> str:
        return workbook_text(self._book, self._sheets, self._strings)

    def _read_sheet(self, name: str, title: str) -> None:
        if any(sheet.name == name or sheet.title == title for sheet in self._sheets):
            raise self.damaged(Phrase("the sheet {title} is listed twice", title=title))
        self._sheets.append(Sheet(self, name, title, self._strings))

    def _choose_cells(self) -> None:
        by_header = Region(self._chosen_by_header())
        for sheet in self._sheets:
            # What Excel's own tables say of a cell outranks what we make of the rows around it.
            in_table = Region(table.area for table in sheet.tables)
            by_table = Region(self._chosen_by_table(sheet))
            for cell in sheet.cells:
                at = sheet.key, cell.row, cell.column
                chosen = by_table if sheet.tables and in_table.has(*at) else by_header
                if chosen.has(*at) and not (sheet.formulas and sheet.spilled.has(*at)):
                    part = self._shared if self._shared and cell.number_end else sheet
                    self._users[part].setdefault(cell.string.start, []).append(cell)
                elif cell.number_end:
                    self._needed_as_is.add(cell.string.start)
        self.columns = list(dict.fromkeys(filter(None, self.columns)))

    def _chosen_by_header(self) -> Iterator[Area]:
        stacks = [(sheet, *stack) for sheet in self._sheets for stack in sheet.take_stacks()]
        found = find_tables([blocks for *_, blocks in stacks], self.file.columns)
        for (sheet, area, _), tables in zip(stacks, found, strict=True):
            for row in headers_that_end(tables, self.file.columns):
                address = f"{sheet.title}!{column_letters(min(row.cells))}{row.number}"
                self.notes.append(LeftAlone(Place(None, None, address), str(row), ENDS_TABLE))
            for table in tables:
                yield from self._chosen(
                    area._replace(top=table.first, bottom=table.last), table.names
                )

    def _chosen_by_table(self, sheet: Sheet) -> Iterator[Area]:
        for table in sheet.tables:
            names = dict(enumerate(map(tidy, table.columns), table.area.left))
            yield from self._chosen(table.body, names)

    def _chosen(self, data: Area, names: dict[int, str]) -> list[Area]:
        self.columns += self.file.columns.names_for(names).values()
        if self.file.columns.all:
            return [data]
        return [data._replace(left=at, right=at) for at in self.file.columns.chosen(names)]

    @cached_property
    def _needs(self) -> list[Needs]:
        return find_needs(self._book, self._sheets)

    def _referred_to(self, part: Strings, fixes: Fixes) -> Iterator[tuple[slice, LeftAlone]]:
        """The strings that must do without their fixes, and which of `fixes` those are."""
        if not len(fixes.at) or not self._needs:
            return
        for string in part.added:
            users = self._users[part][string.start]
            readers = [
                (cell, needs) for cell in users for needs in self._needs if needs.reads(cell.area)
            ]
            own = fixes.within(string.start, string.end) if readers else slice(0, 0)
            if own.start == own.stop:
                continue
            old, new = unescaped(string.text), unescaped(string.fixed(fixes.only(own)))
            for cell, needs in readers:
                if needs.forbids(cell.area, old, new):
                    yield own, LeftAlone(Place(None, None, cell.address), old, needs.reason)
                    break

    def left_alone(self, edits: np.ndarray) -> list[LeftAlone]:
        return self.notes + [
            found
            for part, (_, own) in zip(self.xml, self._by_part(edits), strict=True)
            for _, found in self._referred_to(part, part.prose.locate(own))
        ]

    def _safe(self, part: Prose, fixes: Fixes) -> Fixes:
        strings, is_safe = self.xml[self.parts.index(part)], np.ones(len(fixes.at), bool)
        for string in strings.added:
            if string.end - string.start > MAX_CELL // 2:
                own = fixes.within(string.start, string.end)
                is_safe[own] = (
                    len(string.fixed(fixes.only(own)).encode("utf-16-le")) // 2 <= MAX_CELL
                )
        for own, _ in self._referred_to(strings, fixes):
            is_safe[own] = False
        return fixes.only(is_safe)

    def _write(self, fixes: list[Fixes]) -> bytes:
        changed = {}
        others: dict[Strings, list[Splice]] = defaultdict(list)
        for part, own in zip(self.xml, fixes, strict=True):
            if part is self._shared:  # it comes before the sheets
                own = self._copy_strings(part, own, others)
            if len(own.at) or others[part]:
                changed[part.name] = part.written(merge(part.splices(own), sorted(others[part])))
        return self.rezipped(changed)

    def _copy_strings(
        self, table: Strings, fixes: Fixes, others: dict[Strings, list[Splice]]
    ) -> Fixes:
        """Move the fixes of strings that other cells need to copies, and return the rest.

        The splices that add the copies, and point the chosen cells to them, go to `others`.
        """
        copies: list[str] = []
        stays = np.ones(len(fixes.at), bool)
        for string in (string for string in table.added if string.start in self._needed_as_is):
            own = fixes.within(string.start, string.end)
            if own.start == own.stop:
                continue
            stays[own] = False
            for cell in self._users[table][string.start]:
                others[cell.sheet].append(cell.renumbering(len(table.strings) + len(copies)))
            splices = table.splices(fixes.only(own))
            copies.append(spliced(table.source, splices, string.start, table.tag_end(string.end)))
        if copies:
            others[table].append(table.appending("".join(copies)))
            if count := _UNIQUE_COUNT.search(table.source, 0, table.strings[0].start):
                others[table].append((*count.span(), str(len(table.strings) + len(copies))))
        return fixes.only(stays)
