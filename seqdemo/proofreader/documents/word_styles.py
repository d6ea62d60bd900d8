"""Which of a Word document's styles mark text as code, as hidden, or as not to be proofread."""

import re
from xml.etree.ElementTree import Element

OFF = ("0", "false", "off", "none")
SWITCHES = ("vanish", "noProof")  # a style sets these, and a run may set them back

Marks = dict[str, bool]  # by switch, or "code". One that is absent is inherited

_CODE_NAME = re.compile(
    r"(?:^|[a-z ]|HTML)Code|\bcode|Verbatim|Preformatted|^macro$|^Source ?Text$"
    r"|^HTML ?(?:Keyboard|Sample|Typewriter|Variable)|(?<![바레])코드|(?<![ーレ])コード"
)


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
