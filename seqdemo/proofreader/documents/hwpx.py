"""Hancom's HWPX: the paragraphs of the body, its tables and shapes, headers, footers and notes."""

import re
from collections.abc import Iterable
from heapq import merge

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.archive import Archive, Attributes, OpenElements, XmlPart
from seqdemo.proofreader.documents.paragraphs import paragraphs_text
from seqdemo.proofreader.documents.prose import FIXED_SPACE, OPAQUE, Fixes, Splice

_SECTION = re.compile(r"Contents/(section|masterpage)(\d{1,9})\.xml")
_IN_TEXT = {
    "tab": "\n",
    "lineBreak": "\n",
    "nbSpace": FIXED_SPACE,
    "fwSpace": FIXED_SPACE,
    "hyphen": OPAQUE,
}
_UNSEEN = frozenset(["t", "ctrl", "secPr", "colPr", "bookmark", "deleteBegin", "deleteEnd"])
# Hangul computes what any other field shows, such as a date, a citation or a bibliography.
_TYPED_FIELDS = ("BOOKMARK", "CLICK_HERE", "HYPERLINK", "MEMO", "METADATA", "PROOFREADING_MARKS")


class Section(XmlPart):
    def __init__(self, archive: Archive, name: str, label: str) -> None:
        super().__init__(archive, name)
        self._label, self._count = label, 0
        self._path = OpenElements()
        self._paragraphs: list[int] = []  # the numbers of those that are open
        self._texts: list[tuple[int, int]] = []  # where each text starts, and its paragraph
        self._layouts: dict[int, tuple[int, int]] = {}  # by paragraph
        self._fields: list[bool] = []  # for each that is open: whether its text is typed
        self._layout_start = 0
        self.parse()

    def start(self, tag: str, attributes: Attributes) -> None:
        parent, tag = self._path[-1], tag.rpartition(":")[2]
        if not self._path.enter(tag):
            return
        if tag == "p":
            self._count += 1
            self._paragraphs.append(self._count)
            self.prose.new_passage(f"{self._label}, paragraph {self._count}")
        elif tag == "linesegarray":
            self._layout_start = self.offset()
        elif tag == "fieldBegin":
            self._fields.append(attributes.get("type", "").startswith(_TYPED_FIELDS))
            self._path.hide()  # a memo's text lies inside
        elif tag == "fieldEnd":
            if self._fields and not self._fields.pop():
                self.prose.add_mark(OPAQUE)
        elif tag == "hiddenComment":
            self._path.hide()
        elif parent == "t" and tag in _IN_TEXT:
            self.prose.add_mark(_IN_TEXT[tag])
        elif parent in ("run", "ctrl") and tag not in _UNSEEN:
            self.prose.add_mark(OPAQUE)

    def characters(self, text: str) -> None:
        is_shown = self._path[-1] == "t" and self._path.shows_text
        if is_shown and self._paragraphs and all(self._fields):
            self._texts.append((self.offset(), self._paragraphs[-1]))
            self.add_text(text, self._texts[-1][0])

    def end(self, tag: str) -> None:
        name = self._path.leave()
        if name == "p":
            self._paragraphs.pop()
            self.prose.new_passage()
        elif name == "linesegarray" and self._paragraphs:
            end = self.offset()
            if self.source.startswith(f"</{tag}", end):
                self._layouts[self._paragraphs[-1]] = self._layout_start, self.tag_end(end)

    def splices(self, fixes: Fixes) -> Iterable[Splice]:
        """A paragraph caches the positions at which its lines break, and Hangul trusts them.

        Left in a changed paragraph, they crowd its letters. Without them it is laid out afresh.
        """
        starts, paragraphs = np.array(self._texts).T
        changed = np.unique(paragraphs[np.searchsorted(starts, fixes.at, side="right") - 1])
        stale = sorted((*self._layouts[p], "") for p in changed.tolist() if p in self._layouts)
        return merge(fixes.splices(), stale)


class Hwpx(Archive):
    def _parse(self) -> None:
        manifest = "META-INF/manifest.xml"
        if manifest in self.members and b"encryption-data" in self.read(manifest):
            raise self.locked()
        found = list(filter(None, map(_SECTION.fullmatch, self.members)))
        if not found:
            raise self.damaged(Phrase("{part} is missing", part="Contents/section0.xml"))
        found.sort(key=lambda match: (match[1] != "section", int(match[2])))
        self.xml = [Section(self, m[0], f"{m[1]} {int(m[2]) + 1}") for m in found]

    def plain_text(self) -> str:
        return paragraphs_text(self)
