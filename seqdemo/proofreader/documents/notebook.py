"""Jupyter notebooks: the Markdown cells.

Their JSON strings are decoded into one text, which is read as Markdown. A fix is then carried back
twice: from the prose to that text, and from that text to the file.
"""

import re
from collections.abc import Iterator

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents import markdown_extensions as extensions
from seqdemo.proofreader.documents.json import TOKEN, add_string, validate, value_of
from seqdemo.proofreader.documents.markdown import Markdown
from seqdemo.proofreader.documents.prose import Fixes, Prose
from seqdemo.proofreader.documents.templates import front_matter_end

Cell = dict[str, list[re.Match[str]]]  # the strings under each of its keys


class Notebook(Markdown):
    not_text = extensions.inline_pattern(r"\$[^$]++\$")  # Jupyter allows spaces inside the signs

    def _parse(self) -> None:
        validate(self)
        self._decoded, cells = self.prose, []
        for number, cell in enumerate(self._cells()):
            if [value_of(kind[0]) for kind in cell.get("cell_type", [])] == ["markdown"]:
                start = self._decoded.length
                for line in cell.get("source", []):
                    add_string(self._decoded, line[0], value_of(line[0]), line.start())
                cells.append((f"cells[{number}]", start, self._decoded.length))
                self._decoded.new_passage()
        text = self._decoded.text
        self.prose = Prose(text, lambda characters: None)  # they have been counted
        self.parts = [self.prose]
        # Only the first cell can hold front matter. Many others begin with a rule, `---`.
        if cells and cells[0][0] == "cells[0]":
            name, start, end = cells[0]
            cells[0] = name, front_matter_end(text[:end], start), end
        self._read(cells)

    def _cells(self) -> Iterator[Cell]:
        keys: list[str] = []  # for each open object, the key whose value is being read
        cell: Cell = {}
        has_cells = False
        for token in TOKEN.finditer(self.source):
            string, colon = token.groups()
            if colon:
                keys[-1] = value_of(string)
                has_cells = has_cells or keys == ["cells"]
                continue
            in_cell = len(keys) == 2 and keys[0] == "cells"
            if string:
                if in_cell:
                    cell.setdefault(keys[1], []).append(token)
            elif token[0] == "{":
                keys.append("")
            else:
                keys.pop()
                if in_cell:
                    yield cell
                    cell = {}
        if not has_cells:
            raise self.malformed(1, Phrase('it has no "cells", as version 4 of the format must'))

    def _in_file(self, fixes: Fixes) -> Fixes:
        found = self._decoded.locate(np.stack([fixes.at, fixes.removes], axis=1))
        return found._replace(edit=fixes.edit[found.edit])

    def _safe(self, part: Prose, fixes: Fixes) -> Fixes:
        fixes = fixes.only(np.isin(fixes.edit, self._in_file(fixes).edit))
        return super()._safe(part, fixes)
