"""Text among HTML's tags, as web pages, Markdown and subtitles all have it."""

import html
import re

from seqdemo.proofreader.documents.prose import FIXED_SPACE, OPAQUE, Prose, name_set

# A sentence runs on through these. Any tag that isn't listed here ends it.
INLINE = name_set(
    "a abbr b bdi bdo big cite data dfn em font i ins mark nobr q rb ruby s small span strike "
    "strong time u wbr"
)
READINGS = frozenset(["rt", "rp", "rtc"])  # these stand above the sentence, not in it
OBJECTS = frozenset(["img", "input", "embed"])
INLINE_CODE = name_set("code kbd samp tt var")
NOT_PROSE = INLINE_CODE | name_set(
    "del iframe listing math noembed plaintext pre script style sub sup svg textarea xmp"
)
TAG = re.compile(r"<(/?)([^\s/>.]*)")
_SPECIAL = re.compile(
    r"(?P<blank>[\t\r\n\f][ \t\r\n\f]*+)"
    r"|(?P<entity>&#?[0-9A-Za-z]{1,32};?)"
    r"|[<&]"
)


class TaggedText:
    """Takes tags and text in order, and adds what is prose."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self._hidden_by = ""  # the element whose content is being passed over
        self._depth = 0
        self._after_text = False  # nothing has opened since the last text
        self._after_link = False

    @property
    def is_hidden(self) -> bool:
        return bool(self._hidden_by)

    def hide(self, tag: str) -> None:
        self._hidden_by, self._depth = tag, 1
        if tag not in READINGS and tag not in INLINE_CODE:
            self.prose.add_mark(OPAQUE)

    def open(self, tag: str) -> None:
        if self._hidden_by:
            self._depth += tag == self._hidden_by and tag not in READINGS
        elif tag in NOT_PROSE or tag in READINGS:
            self.hide(tag)
        elif tag in OBJECTS or (tag == "a" and self._after_link):  # two links are no one word
            self.prose.add_mark(OPAQUE)
        elif tag in INLINE:
            self._after_text = False
        else:
            self.prose.new_passage()

    def close(self, tag: str, end: int) -> None:
        if self._hidden_by:
            self._depth -= tag == self._hidden_by
            if self._depth and not (tag == "ruby" and self._hidden_by in READINGS):
                return
            self._hidden_by = ""
            if tag in INLINE_CODE:
                self.code(end)
        elif tag not in INLINE:
            self.prose.new_passage()
        self._after_link |= tag == "a"
        if self._after_text:
            self.prose.move_space(end)  # `<b>나는</b> 학교`, not `<b>나는 </b>학교`

    def mark(self, mark: str) -> None:
        if not self._hidden_by:
            self.prose.add_mark(mark)

    def code(self, end: int) -> None:
        if not self._hidden_by:
            self.prose.add_code(end)
            self._after_text, self._after_link = True, False

    def literal(self, text: str, start: int) -> None:
        if text and not self._hidden_by:
            self.prose.add(text, start)
            self._after_text = True
            self._after_link = self._after_link and text.isspace()

    def escape(self, character: str, start: int, end: int) -> None:
        if not self._hidden_by:
            self.prose.add_escape(character, start, end)
            self._after_text, self._after_link = True, False

    def text(self, start: int, end: int) -> None:
        """Add source[start:end], in which entities count, and a line end is only a space."""
        source = self.prose.source
        for special in _SPECIAL.finditer(source, start, end):
            self.literal(source[start : special.start()], start)
            start = special.end()
            if special.lastgroup == "entity":
                self.escape(html.unescape(special[0]), *special.span())
            else:
                self.mark(FIXED_SPACE if special.lastgroup == "blank" else OPAQUE)
        self.literal(source[start:end], start)
