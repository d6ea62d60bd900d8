"""One open file, checked as `seqdemo space --check` would check it if it were saved."""

import re
from argparse import ArgumentParser, Namespace
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import cast

import numpy as np

from seqdemo.cli.lsp.findings import Finder, Finding
from seqdemo.cli.space.batch import Linked
from seqdemo.cli.space.options import add_options
from seqdemo.cli.space.plan import Plan
from seqdemo.cli.space.settings import SettingsTree
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents import links
from seqdemo.proofreader.documents.document import TextDocument
from seqdemo.proofreader.documents.prose import LINE_END
from seqdemo.proofreader.spacer import Spacer

_OPENS_BLOCK = re.compile(r"(?:#+ |[-*] |\d+\. )?\**")
_UNDERLINE = re.compile(r"[\s>]*[-=]+\s*")


def check_of(path: Path) -> Namespace:
    """The options of `seqdemo space --check PATH`."""
    parser = ArgumentParser()
    add_options(parser)
    return parser.parse_args(["--check", str(path)])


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
        self._cuts: list[int] = []
        self._own_links: frozenset[str] = frozenset()
        self.forget_other_files()

    def forget_other_files(self) -> None:
        self._linked, self._incoming = Linked(self._jobs), frozenset[str]()
        self._source: str | None = None

    def whole(self, source: str) -> list[Finding]:
        if self._jobs and source != self._source:
            document, self._findings = self._check(source, is_whole=True)
            self._source, self._lines = source, LINE_END.split(source)
            if self.format in ("markdown", "mdx"):
                self._cuts = _cuts(document, self._lines)
                self._own_links = links.own_links(source, str(self.path))
        return self._findings

    def near_the_edit(self, source: str) -> list[Finding]:
        """Parsing long Markdown takes too long for a keystroke, so this reads only a few blocks.

        It can't see what an edit does to the rest, as by opening a code block. `whole` must follow.
        """
        if not self._cuts:
            return self.whole(source)
        old, new = self._lines, LINE_END.split(source)
        first_edited = _equal_lines(old, new)
        end_of_edited = len(old) - _equal_lines(old[first_edited:][::-1], new[first_edited:][::-1])
        # The cuts on both sides must be untouched, and so must the blank line before each.
        start = self._cuts[max(bisect_left(self._cuts, first_edited) - 1, 0)]
        end = self._cuts[min(bisect_right(self._cuts, end_of_edited), len(self._cuts) - 1)]
        added = len(new) - len(old)
        inside = self._check("\n".join(new[start : end + added]), is_whole=False)[1]
        return [
            *(one for one in self._findings if one.line < start),
            *_moved(inside, start),
            *_moved([one for one in self._findings if one.line >= end], added),
        ]

    def _check(self, source: str, *, is_whole: bool) -> tuple[TextDocument, list[Finding]]:
        options = self.settings.options
        read = documents.read(
            source.encode("utf-8", "replace"),
            str(self.path),
            format=self.format,
            encoding="utf-8",  # the editor has decoded the file, whatever it declares
            columns=options.column or (),
            all_columns=bool(options.all_columns),
            need_each_column=False,
            linked=self._incoming if is_whole else self._incoming | self._own_links,
        )
        document = cast(TextDocument, read)
        findings = self.finder.find(document, is_whole=is_whole)
        # Only now, so that a file with sound headings needn't wait for the whole repository.
        if self.format == "ipynb" or _may_be_in_heading(findings, source):
            incoming = self._linked.headings(self._jobs[0], self.format)
            if incoming != self._incoming:
                self._incoming = incoming
                return self._check(source, is_whole=is_whole)
        return document, findings


def _equal_lines(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _moved(findings: list[Finding], lines: int) -> list[Finding]:
    return [Finding(line + lines, column, slip) for line, column, slip in findings]


def _cuts(document: TextDocument, lines: list[str]) -> list[int]:
    """The lines from which Markdown can be read alone: prose at the margin, after a blank line."""
    after_first_letters = [
        (start.end(), 0) for start in re.finditer(r"\n\w(?=[\w ])", document.text)
    ]
    edits = np.array(after_first_letters, np.int64).reshape(-1, 2)
    places = document.places(edits[document.prose.locate(edits).edit])
    cuts = [
        line - 1
        for line, column, _ in places
        if line and column and line > 1 and not lines[line - 2].strip()
        if _OPENS_BLOCK.fullmatch(lines[line - 1], 0, column - 2)
    ]
    return [0, *cuts, len(lines)]


def _may_be_in_heading(findings: list[Finding], source: str) -> bool:
    """A heading has a # in its line, or a row of - or = under its lines."""
    lines, with_findings = LINE_END.split(source), {finding.line for finding in findings}
    is_underlined = False
    for number, line in reversed(list(enumerate(lines))):
        if number in with_findings and (is_underlined or "#" in line):
            return True
        is_underlined = bool(line.strip() and (is_underlined or _UNDERLINE.fullmatch(line)))
    return False
