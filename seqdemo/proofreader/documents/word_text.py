"""One part of a Word document: its runs of text, and the styles that mark some as no prose."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

import numpy as np

from seqdemo.proofreader.documents.archive import Archive, Attributes, OpenElements, XmlPart
from seqdemo.proofreader.documents.prose import OPAQUE, Fixes, Prose

OFF = ("0", "false", "off", "none")
SWITCHES = ("vanish", "noProof")  # a style sets these, and a run may set them back

Marks = dict[str, bool]  # by switch, or "code". One that is absent is inherited

_CODE_NAME = re.compile(
    r"(?:^|[a-z ]|HTML)Code|\bcode|Verbatim|Preformatted|^macro$|^Source ?Text$"
    r"|^HTML ?(?:Keyboard|Sample|Typewriter|Variable)|(?<![바레])코드|(?<![ーレ])コード"
)

_BREAKS = frozenset(["tab", "ptab", "br", "cr"])
_UNSEEN = frozenset(["rPr", "lastRenderedPageBreak", "softHyphen", "commentReference"])
_SHOWS_SPACES = frozenset(["u", "strike", "dstrike", "highlight", "shd", "bdr", "vertAlign"])
# A content control with one of these takes its text from elsewhere.
_FILLED_IN = frozenset(["dataBinding", "showingPlcHdr", "dropDownList", "comboBox", "date"])
_LOCKS_CONTENT = ("contentLocked", "sdtContentLocked")
_TYPED_FIELD = re.compile(r"\s*(HYPERLINK|FORMTEXT)\b", re.IGNORECASE)


class Styles:
    """A style's id tells little: Korean Word calls its styles a3, a4 or HTML0."""

    def __init__(self, definitions: list[Element]) -> None:
        self._definitions = {style.get("styleId", ""): style for style in definitions}
        self._marks: dict[str, Marks] = {"": {}}

    def marks(self, style: str) -> Marks:
        """Its own, and those of the styles that it is based on."""
        lineage = []
        while style not in self._marks:
            self._marks[style] = {}  # ends a chain that runs in a circle
            lineage.append(style)
            style = self._value(style, "basedOn")
        marks = self._marks[style]
        for style in reversed(lineage):
            marks = self._marks[style] = marks | self._own_marks(style)
        return marks

    def _own_marks(self, style: str) -> Marks:
        # A paragraph style has a linked twin for runs, whose name Word translates.
        names = style, self._value(style, "name"), self._value(self._value(style, "link"), "name")
        marks = {"code": True} if any(map(_CODE_NAME.search, names)) else {}
        definition = self._definitions.get(style)
        # What the default style says holds for the whole document, and singles out no passage.
        if definition is not None and definition.get("default", "0") in OFF:
            for switch in definition.iterfind("rPr/*"):
                if switch.tag in SWITCHES:
                    marks[switch.tag] = switch.get("val") not in OFF
        return marks

    def _value(self, style: str, tag: str) -> str:
        found = self._definitions.get(style, Element("style")).find(tag)
        return "" if found is None else found.get("val", "")


@dataclass(slots=True)
class Run:
    """A stretch of a paragraph in one format."""

    insertion: int | None  # where the tracked insertion that holds it starts
    in_text_box: bool
    shows_spaces: bool  # it is underlined or a link, say, so a space at its edge is better outside
    marks: Marks  # it is prose if none is set
    properties: tuple[int, int] = (0, 0)


class Story(XmlPart):
    """The body, a header, a footer or the notes."""

    def __init__(self, archive: Archive, name: str, label: str, styles: Styles) -> None:
        super().__init__(archive, name)
        self.texts: list[tuple[int, Run]] = []  # where each text starts, and its run
        self.alternatives: list[list[Branch]] = []  # the forms of each text box
        self._label, self._paragraphs = label, 0
        self._styles = styles
        self._paragraph_marks: list[Marks] = [{}]  # of those that are open
        self._alternatives_at = 0  # the depth of the open mc:AlternateContent
        self._shown, self._repeated = self.prose, Prose(self.source, lambda _: None)
        self._path = OpenElements()
        self._runs: list[Run] = []  # those that are open: a run can hold a text box
        self._insertion = 0
        self._fields: list[str] = []  # the instructions of those that are open
        self._text: int | None = None  # where the open text starts, if it is prose
        self.parse()

    def start(self, tag: str, attributes: Attributes) -> None:
        path = self._path
        parent, tag = path[-1], tag.removeprefix(self.prefix)
        is_shown = path.enter(tag)
        if tag == "fldChar":  # a field can begin in a hidden run and end in a shown one
            self._field_character(attributes.get(f"{self.prefix}fldCharType"))
        elif not is_shown:
            return
        elif parent == "rPr":
            if path[-3] == "r":
                self._run_property(tag, attributes.get(f"{self.prefix}val", ""))
        elif parent == "r":
            self._run_content(tag)
        elif tag == "r":
            insertion = self._insertion if parent == "ins" else None
            stands_out = parent in ("ins", "hyperlink", "sdtContent") or bool(self._fields)
            marks = self._paragraph_marks[-1]
            self._runs.append(Run(insertion, bool(self._runs), stands_out, marks))
        elif tag == "p":
            self._paragraphs += self.prose is self._shown
            self._paragraph_marks.append({})
            self.prose.new_passage(f"{self._label}paragraph {self._paragraphs}")
        elif tag == "ins":
            self._insertion = self.offset()
        elif tag in ("del", "moveFrom"):  # the sentence is read as it will be without them
            path.hide()
        elif tag == "moveTo" or tag.endswith(":oMath"):
            self._hide()
        elif tag == "fldSimple":
            if not _TYPED_FIELD.match(attributes.get(f"{self.prefix}instr", "")):
                self._hide()
        elif tag == "pStyle" and path[-3:-1] == ["p", "pPr"]:  # not the one before a change
            self._paragraph_marks[-1] = self._styles.marks(attributes.get(f"{self.prefix}val", ""))
        elif parent == "sdtPr":
            is_locked = tag == "lock" and attributes.get(f"{self.prefix}val") in _LOCKS_CONTENT
            if is_locked or tag == "group" or tag.rpartition(":")[2] in _FILLED_IN:
                self._hide(levels_up=2)
        elif parent.endswith(":AlternateContent"):
            self._start_branch()

    def _start_branch(self) -> None:
        depth = len(self._path) - 1
        if not self._alternatives_at:
            self._alternatives_at = depth
            self.alternatives.append([Branch()])
        elif self._alternatives_at == depth:
            self.alternatives[-1].append(Branch())
            self.prose = self._repeated

    def _hide(self, levels_up: int = 0) -> None:
        self._path.hide(levels_up)
        self.prose.add_mark(OPAQUE)

    def _run_property(self, tag: str, value: str) -> None:
        run = self._runs[-1]
        if tag in _SHOWS_SPACES and value not in OFF:
            run.shows_spaces = True
        elif tag == "rStyle":
            run.marks = run.marks | {
                mark: on for mark, on in self._styles.marks(value).items() if on
            }
        elif tag in SWITCHES:
            run.marks = run.marks | {tag: value not in OFF}

    def _run_content(self, tag: str) -> None:
        run = self._runs[-1]
        is_typed = all(map(_TYPED_FIELD.match, self._fields))  # and no table of contents, say
        if tag == "t" and is_typed and not any(run.marks.values()):
            self._text = self.tag_end(self.offset())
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
            end = self.add_text(text, start)
            if self._alternatives_at:
                self.alternatives[-1][-1].add(text, start, end)
        elif self._path[-1] == "instrText" and self._fields:
            self._fields[-1] = (self._fields[-1] + text)[:100]

    def end(self, tag: str) -> None:
        path = self._path
        if not (name := path.leave()):
            return
        if self._text is not None:
            self._text = None
        elif len(path) < self._alternatives_at:
            self._alternatives_at, self.prose = 0, self._shown
        elif path[-1] == "r":
            if name == "rPr":
                run, end = self._runs[-1], self.offset()
                is_empty = not self.source.startswith(f"</{self.prefix}rPr", end)
                run.properties = run.properties[0], end if is_empty else self.tag_end(end)
        elif name == "r" and path[-1] != "rPr":
            self._runs.pop()
        elif name == "p" and path[-1] != "rPr":
            self._paragraph_marks.pop()
            self.prose.new_passage()


@dataclass
class Branch:
    """One form of an mc:AlternateContent: its characters, and where each lies in the source."""

    characters: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def add(self, text: str, start: int, end: int) -> None:
        """source[start:end] is `text` itself, or an entity for its one character."""
        self.characters += text
        self.starts += range(start, start + len(text))
        self.ends += [*range(start + 1, start + len(text)), end]


# Word stores a text box twice, the second time for older programs. Both get the fixes.
def with_fallbacks(fixes: Fixes, alternatives: list[list[Branch]]) -> Fixes:
    """`fixes`, and the same ones in each later branch that says what the first says."""
    copied, offsets = [], []
    for first, *others in alternatives:
        for other in others:
            if not first.characters or other.characters != first.characters:
                continue
            starts = dict(zip(first.starts, other.starts, strict=True))
            ends = dict(zip(first.ends, other.ends, strict=True))
            own = fixes.within(first.starts[0], first.ends[-1] + 1)
            for number, at in enumerate(fixes.at[own].tolist(), own.start):
                copied.append(number)
                offsets.append(starts[at] if at in starts else ends[at])
    if not copied:
        return fixes
    copies = fixes.only(np.array(copied))._replace(at=np.array(offsets))
    both = Fixes(*map(np.concatenate, zip(fixes, copies, strict=True)))
    return both.only(np.argsort(both.at, kind="stable"))
