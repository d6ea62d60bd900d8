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
VOID = OBJECTS | name_set("area base br col hr link meta source track wbr")  # these have no end
TAG = re.compile(r"<(/?)([^\s/>.]*)")
# HTML lets these end tags be left out: such an element ends where one of the others starts.
_ENDED_BY = {
    "p": name_set(
        "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 "
        "h3 h4 h5 h6 header hr li main menu nav ol p pre section table td th tr ul"
    ),
    **dict.fromkeys(["td", "th"], name_set("td th tr")),
    **dict.fromkeys(["dd", "dt"], name_set("dd dt")),
    **{tag: name_set(tag) for tag in ("li", "option", "tr")},
}
_SWITCH = re.compile(r"""\s(translate|spellcheck)\s*+=[\s{"']*+(no|false|yes|true)\b""", re.I)
_NO_TRANSLATE = re.compile(r"""\sclass(?:Name)?=(?:["'][^"']*?)?(?<![\w-])notranslate\b""")
_SPECIAL = re.compile(
    r"(?P<blank>[\t\r\n\f][ \t\r\n\f]*+)"
    r"|(?P<entity>&#?[0-9A-Za-z]{1,32};?)"
    r"|[<&]"
)


class OptOuts(list[tuple[str, frozenset[str]]]):
    """The open elements from one with translate="no" or spellcheck="false" inwards.

    Each comes with those of the two that are off in it. An inner one can turn them on again.
    """

    @property
    def off(self) -> frozenset[str]:
        return self[-1][1] if self else frozenset()

    def open(self, tag: str, markup: str) -> None:
        while self and tag in _ENDED_BY.get(self[-1][0], ()):
            self.pop()
        off = self.off | {"translate"} if _NO_TRANSLATE.search(markup) else self.off
        for name, value in _SWITCH.findall(markup.lower()):
            off = off | {name} if value in ("no", "false") else off - {name}
        # On a whole page, they only keep browsers from translating it or underlining its forms.
        if (off or self) and tag not in VOID and tag not in ("html", "body"):
            self.append((tag, off))

    def close(self, tag: str) -> None:
        for depth in reversed(range(len(self))):
            if self[depth][0] == tag:
                del self[depth:]
                return
        if self[0][0] in _ENDED_BY and tag not in INLINE | VOID:  # its parent ends
            self.clear()


class TaggedText:
    """Takes tags and text in order, and adds what is prose."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self._hidden_by = ""  # the element whose content is being passed over
        self._depth = 0
        self._opt_outs = OptOuts()
        self._after_text = False  # nothing has opened since the last text
        self._after_link = False

    @property
    def is_hiding(self) -> bool:
        """Whether an element is open that keeps text from being prose."""
        return bool(self._hidden_by or self._opt_outs)

    def open(self, tag: str, markup: str = "", is_prose: bool = True) -> None:
        """`markup` is the whole tag, if it may have attributes."""
        if self._hidden_by:
            self._depth += tag == self._hidden_by and tag not in READINGS
            return
        if tag in NOT_PROSE or tag in READINGS or not is_prose:
            self._hidden_by, self._depth = tag, 1
            if tag not in READINGS and tag not in INLINE_CODE:
                self.prose.add_mark(OPAQUE)
            return
        if self._opt_outs or "=" in markup:
            self._opt_outs.open(tag, markup)
        if tag in OBJECTS or (tag == "a" and self._after_link):  # two links are no one word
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
        else:
            if self._opt_outs:
                self._opt_outs.close(tag)
            if tag not in INLINE:
                self.prose.new_passage()
        self._after_link |= tag == "a"
        if self._after_text:
            self.prose.move_space(end)  # `<b>나는</b> 학교`, not `<b>나는 </b>학교`

    def mark(self, mark: str) -> None:
        if not self._hidden_by:
            self.prose.add_mark(mark)

    def code(self, end: int) -> None:
        if self._is_prose():
            self.prose.add_code(end)
            self._after_text, self._after_link = True, False

    def literal(self, text: str, start: int) -> None:
        if text and self._is_prose():
            self.prose.add(text, start)
            self._after_text = True
            self._after_link = self._after_link and text.isspace()

    def escape(self, character: str, start: int, end: int) -> None:
        if self._is_prose():
            self.prose.add_escape(character, start, end)
            self._after_text, self._after_link = True, False

    def _is_prose(self) -> bool:
        """Whether text at this place is. Text that has opted out leaves a mark."""
        if self._opt_outs and self._opt_outs.off:
            self.mark(OPAQUE)
            return False
        return not self._hidden_by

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
