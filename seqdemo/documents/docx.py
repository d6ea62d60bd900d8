"""Word: the paragraphs of the body, its tables and text boxes, headers, footers and notes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from heapq import merge

import numpy as np

from seqdemo.documents.archive import Archive, Attributes, XmlPart
from seqdemo.documents.prose import OPAQUE, Fixes

_STORIES = ("header", "footer", "footnotes", "endnotes")
_BREAKS = frozenset(["tab", "ptab", "br", "cr"])
_UNSEEN = frozenset(["rPr", "lastRenderedPageBreak", "softHyphen", "commentReference"])
_SHOWS_SPACES = frozenset(["u", "strike", "dstrike", "highlight", "shd", "bdr", "vertAlign"])
# A content control with one of these takes its text from elsewhere.
_FILLED_IN = frozenset(["dataBinding", "showingPlcHdr", "dropDownList", "comboBox", "date"])
_TYPED_FIELD = re.compile(r"\s*(HYPERLINK|FORMTEXT)\b", re.IGNORECASE)
_CODE_STYLE = re.compile(r"(?:^|[a-z ]|HTML)Code|^code|Verbatim|Preformatted")
_OFF = ("0", "false", "off", "none")


@dataclass(slots=True)
class Run:
    """A stretch of a paragraph in one format."""

    start: int
    insertion: int | None  # where the tracked insertion that holds it starts
    in_text_box: bool
    shows_spaces: bool  # it is underlined or a link, say, so a space at its edge is better outside
    properties: tuple[int, int] = (0, 0)
    is_prose: bool = True


class Story(XmlPart):
    """The body, a header, a footer or the notes."""

    def __init__(self, archive: Archive, name: str, label: str) -> None:
        super().__init__(archive, name)
        self.texts: list[tuple[int, Run]] = []  # where each text starts, and its run
        self.unpreserved: list[tuple[int, int]] = []
        self._label, self._paragraphs = label, 0
        self._path = [""]
        self._runs: list[Run] = []  # those that are open: a run can hold a text box
        self._insertion = 0
        self._fields: list[str] = []  # the instructions of those that are open
        self._hidden_at = 0  # the depth of the element whose content is being passed over
        self._text: int | None = None  # where the open text starts, if it is prose
        self._is_preserved = False
        self.parse()

    def start(self, tag: str, attributes: Attributes) -> None:
        path = self._path
        parent, tag = path[-1], tag.removeprefix(self.prefix)
        path.append(tag)
        if tag == "fldChar":  # a field can begin in a hidden run and end in a shown one
            self._field_character(attributes.get(f"{self.prefix}fldCharType"))
        elif self._hidden_at:
            return
        elif parent == "rPr":
            if path[-3] == "r":
                self._run_property(tag, attributes.get(f"{self.prefix}val", ""))
        elif parent == "r":
            self._run_content(tag, attributes)
        elif tag == "r":
            insertion = self._insertion if parent == "ins" else None
            stands_out = parent in ("ins", "hyperlink", "sdtContent") or bool(self._fields)
            self._runs.append(Run(self.offset(), insertion, bool(self._runs), stands_out))
        elif tag == "p":
            self._paragraphs += 1
            self.prose.new_passage(f"{self._label}paragraph {self._paragraphs}")
        elif tag == "ins":
            self._insertion = self.offset()
        elif tag in ("del", "moveFrom"):  # the sentence is read as it will be without them
            self._hidden_at = len(path)
        elif tag == "moveTo" or tag.endswith(":oMath"):
            self._hide()
        elif tag == "fldSimple":
            if not _TYPED_FIELD.match(attributes.get(f"{self.prefix}instr", "")):
                self._hide()
        elif (parent == "sdtPr" and tag in _FILLED_IN) or (
            tag == "pStyle" and _CODE_STYLE.search(attributes.get(f"{self.prefix}val", ""))
        ):
            self._hide(levels_up=2)

    def _hide(self, levels_up: int = 0) -> None:
        self._hidden_at = len(self._path) - levels_up
        self.prose.add_mark(OPAQUE)

    def _run_property(self, tag: str, value: str) -> None:
        if tag in _SHOWS_SPACES and value not in _OFF:
            self._runs[-1].shows_spaces = True
        elif (tag == "vanish" and value not in _OFF) or (
            tag == "rStyle" and _CODE_STYLE.search(value)
        ):
            self._runs[-1].is_prose = False

    def _run_content(self, tag: str, attributes: Attributes) -> None:
        run = self._runs[-1]
        # Word computes what other fields show, such as a table of contents.
        if tag == "t" and run.is_prose and all(map(_TYPED_FIELD.match, self._fields)):
            self._text = self.tag_end(self.offset())
            self._is_preserved = "xml:space" in attributes
        elif tag == "rPr":
            run.properties = self.offset(), 0
        elif tag in _BREAKS:
            self.prose.new_passage()
        elif tag == "ruby":
            self._hide()
        elif tag not in _UNSEEN and tag != "instrText":
            self.prose.add_mark(OPAQUE)

    def _field_character(self, kind: str | None) -> None:
        if kind == "begin":
            self._fields.append("")
        elif kind == "end" and self._fields and not _TYPED_FIELD.match(self._fields.pop()):
            self.prose.add_mark(OPAQUE)

    def characters(self, text: str) -> None:
        if self._text is not None:
            start, run = self.offset(), self._runs[-1]
            if not self.texts or self.texts[-1][0] != self._text:
                if self.texts and self.texts[-1][1].shows_spaces and not run.shows_spaces:
                    self.prose.move_space(start)
                self.texts.append((self._text, run))
            self.add_text(text, start)
        elif self._path[-1] == "instrText" and self._fields:
            self._fields[-1] = (self._fields[-1] + text)[:100]

    def end(self, tag: str) -> None:
        path = self._path
        tag = path.pop()
        if self._hidden_at:
            if len(path) < self._hidden_at:
                self._hidden_at = 0
        elif self._text is not None:
            if not self._is_preserved and self.texts and self.texts[-1][0] == self._text:
                self.unpreserved.append((self._text, self.offset()))
            self._text = None
        elif path[-1] == "r":
            if tag == "rPr":
                run, end = self._runs[-1], self.offset()
                is_empty = not self.source.startswith(f"</{self.prefix}rPr", end)
                run.properties = run.properties[0], end if is_empty else self.tag_end(end)
        elif tag == "r" and path[-1] != "rPr":
            self._runs.pop()
        elif tag == "p":
            self.prose.new_passage()


class Docx(Archive):
    format = "docx"

    def _parse(self) -> None:
        self.stories = [Story(self, self.main_part(), "")]
        if self.stories[0].root != "document":
            raise self.damaged("it holds no Word document")
        for kind, name in sorted(set(self.related(self.stories[0].name).values())):
            if kind in _STORIES:
                label = name.rpartition("/")[2].removesuffix(".xml")
                self.stories.append(Story(self, name, f"{label}, "))
        self.parts = [story.prose for story in self.stories]

    def _write(self, fixes: list[Fixes]) -> bytes:
        changed = {}
        for story, own in zip(self.stories, fixes, strict=True):
            if len(own.at):
                preserving = story.preserving(own, story.unpreserved)
                changed[story.name] = story.written(merge(own.splices(), preserving))
        return self.rezipped(changed)

    def track(self, edits: np.ndarray, comments: Mapping[int, str]) -> tuple[bytes, np.ndarray]:
        """Like `apply`, as tracked changes. `comments` go beside the edits of those numbers."""
        from seqdemo.documents.tracking import Tracker

        fixes, made = self.locate(edits)
        if not made.any():
            return self.file.data, made
        return self.rezipped(Tracker(self, comments).parts(fixes)), made
