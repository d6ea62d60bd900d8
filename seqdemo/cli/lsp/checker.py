"""One open file, checked as `seqdemo space --check` would check it if it were saved."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any, cast

import numpy as np

from seqdemo.cli.lsp.findings import Finder, Finding, from_zero
from seqdemo.cli.space.batch import Linked
from seqdemo.cli.space.options import check_of
from seqdemo.cli.space.plan import Plan
from seqdemo.cli.space.settings import SettingsTree
from seqdemo.errors import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents import links
from seqdemo.proofreader.documents.document import TextDocument
from seqdemo.proofreader.documents.prose import KOREAN, LINE_END
from seqdemo.proofreader.spacer import Spacer

_OPENS_BLOCK = re.compile(r"(?:#+ |[-*] |\d+\. )?\**")
_UNDERLINE = re.compile(r"[\s>]*[-=]+\s*")


class Checker:
    """It reads the settings once, so a change to those needs a new one."""

    def __init__(self, path: Path, format: str, language: str, load: Callable[..., Spacer]) -> None:
        args = check_of(path)
        tree = SettingsTree(args)
        self.path, self.format, self.settings = path, format, tree.of(path)
        self.language = self.settings.options.language or language
        spacer = load(self.settings.options.model)
        self.finder = Finder(spacer, self.settings.for_spacer, self.language)
        self._jobs = Plan(args, tree).jobs  # none, if the file is excluded
        self._lines: list[str] = []  # these four are from the last check of the whole
        self._findings: list[Finding] = []
        self._cuts = [0]
        self._own_links = frozenset[str]()
        self.forget_other_files()

    def forget_other_files(self) -> None:
        self._links_to_it, self._incoming = cache(self._read_links_to_it), frozenset[str]()
        self._source: str | None = None

    def whole(self, source: str) -> list[Finding]:
        if self._jobs and source != self._source:
            document, self._findings = self._check(source, is_whole=True)
            self._source, self._lines = source, LINE_END.split(source)
            self._cuts = [0, *_cuts(document, self._lines), len(self._lines)]
            self._own_links = links.own_links(source, str(self.path))
        return self._findings

    def while_typing(self, source: str) -> list[Finding]:
        """Parsing long Markdown takes too long for a keystroke, so this reads only a few blocks.

        It can't see what an edit does to the rest, as by opening a code block. `whole` must follow.
        """
        if not self._jobs or source == self._source:
            return self._findings
        old, new = self._lines, LINE_END.split(source)
        (first_edited, after_edited), added = _differing(old, new), len(new) - len(old)
        # The cuts on both sides must be untouched, and so must the blank line before each.
        start = self._cuts[max(bisect_left(self._cuts, first_edited) - 1, 0)]
        end = self._cuts[min(bisect_right(self._cuts, after_edited), len(self._cuts) - 1)]
        inside = _moved(self._check("\n".join(new[start : end + added]), is_whole=False)[1], start)
        # A word gets no new underline as it is typed: on the way to 수가 there is 숙.
        last = after_edited + added - 1
        word = _unfinished_word("".join(old[after_edited - 1 : after_edited]), new[last])
        known = {one[:2] for one in self._findings}
        return [
            *(one for one in self._findings if one.line < start),
            *(
                one
                for one in inside
                if (one.line != last or one.column not in word) or one[:2] in known
            ),
            *_moved([one for one in self._findings if one.line >= end], added),
        ]

    def _check(self, source: str, *, is_whole: bool) -> tuple[TextDocument, list[Finding]]:
        # The editor has decoded the file, whatever it declares.
        options: dict[str, Any] = self.settings.for_reader | {"encoding": "utf-8"}
        linked = self._incoming if is_whole else self._incoming | self._own_links
        data, name = source.encode("utf-8", "replace"), str(self.path)
        read = documents.read(
            data, name, format=self.format, need_each_column=False, linked=linked, **options
        )
        document = cast(TextDocument, read)
        findings = self.finder.find(document, is_whole=is_whole)
        # Only now, so that a file with sound headings needn't wait for the whole repository.
        if self.format == "ipynb" or _may_be_in_heading(findings, source):
            incoming = self._links_to_it()
            if incoming != self._incoming:
                self._incoming = incoming
                return self._check(source, is_whole=is_whole)
        return document, findings

    def _read_links_to_it(self) -> frozenset[str]:
        found = Linked(self._jobs).headings(self._jobs[0], self.format)
        # VS Code opens each cell of a notebook as a text of its own, and others may link to it.
        if self.format == "markdown" and self.path.suffix == ".ipynb":
            with suppress(OSError, InputError):  # it isn't saved yet
                [cells] = documents.read(self.path.read_bytes(), self.path.name).parts
                found |= links.own_links(cells.source, str(self.path))
        return found


def _differing(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """The start and end of the stretch of `old` that was edited, in lines or in characters."""
    start = sum(takewhile(bool, map(eq, old, new)))
    equal_at_end = sum(takewhile(bool, map(eq, old[start:][::-1], new[start:][::-1])))
    return start, len(old) - equal_at_end


def _unfinished_word(old: str, new: str) -> range:
    """If this line's edit ends in Hangul, the columns of that word and of the space before it."""
    start, end = _differing(old, new)
    cursor = end + len(new) - len(old)
    if cursor == start or not KOREAN.match(new, cursor - 1):
        return range(0)
    return range(new.rfind(" ", 0, cursor), cursor + 1)


def _moved(findings: list[Finding], lines: int) -> list[Finding]:
    return [one._replace(line=one.line + lines) for one in findings]


def _cuts(document: TextDocument, lines: list[str]) -> list[int]:
    """The lines from which Markdown can be read alone: prose at the margin, after a blank line."""
    if document.format not in ("markdown", "mdx"):
        return []
    first_letters = re.finditer(r"\n\w(?=[\w ])", document.text)
    edits = np.array([(letter.end(), 0) for letter in first_letters], np.int64).reshape(-1, 2)
    return [
        line
        for line, after in from_zero(document, document.places(edits))
        if line
        and not lines[line - 1].strip()
        and _OPENS_BLOCK.fullmatch(lines[line], 0, after - 1)
    ]


def _may_be_in_heading(findings: list[Finding], source: str) -> bool:
    """A heading has a # in its line, or a row of - or = under its lines."""
    lines, with_findings = LINE_END.split(source), {finding.line for finding in findings}
    is_underlined = False
    for number, line in reversed(list(enumerate(lines))):
        if number in with_findings and (is_underlined or "#" in line):
            return True
        is_underlined = bool(line.strip() and (is_underlined or _UNDERLINE.fullmatch(line)))
    return False
