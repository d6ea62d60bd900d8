"""HTML, and the SMI subtitles that are written in it: running text."""

import re
from html.parser import HTMLParser

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents import charsets
from seqdemo.proofreader.documents.document import TextDocument
from seqdemo.proofreader.documents.prose import KOREAN, spliced
from seqdemo.proofreader.documents.tags import VOID, TaggedText
from seqdemo.proofreader.documents.templates import front_matter_end, template_code, template_tags

# The last `?>` of a file may be left out, and one in a string doesn't count.
_PHP = re.compile(r"""<\?(?:php|=|\s)(?:[^?"']++|"[^"\n]*+"|'[^'\n]*+'|(?!\?>).)*+(?:\?>)?""")
_UPSETS_THE_PARSER = str.maketrans("<>\"'", "xxxx")
# What has one of these in it is more likely a script's braces than one tag of a template.
_BOUNDARY = re.compile(r"</?(?:script|style)|<!--|-->", re.IGNORECASE)
_CODE_CLASSES = frozenset(["mermaid", "math", "arithmatex"])  # a script draws their text


class Html(TextDocument):
    also_hidden: frozenset[str] = frozenset()
    declared_encoding = staticmethod(charsets.in_html)

    def _parse(self) -> None:
        reader = HtmlReader(TaggedText(self.prose), self.also_hidden)
        unread = reader.read(front_matter_end(self.source, self.start), len(self.source))
        if KOREAN.search(self.source, unread):
            raise self.malformed(self.line_at(unread), Phrase("a tag or comment is never closed"))


class Smi(Html):
    also_hidden = frozenset(["title", "samiparam"])


class HtmlReader(HTMLParser):
    """Hands the tags and text in a stretch of the source to a TaggedText."""

    def __init__(self, tagged: TaggedText, also_hidden: frozenset[str] = frozenset()) -> None:
        super().__init__()
        self._tagged, self._also_hidden = tagged, also_hidden
        self._in_option = False

    def read(self, start: int, end: int) -> int:
        """Returns where the parser stopped: before `end`, if something is never closed."""
        self._start, self._end = start, end
        stretch = self._without_code(start, end)
        self._stretch = stretch + "<br>"  # the parser holds text back until a tag follows
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", stretch))]
        try:
            self.feed(self._stretch)
        except AssertionError:  # how the parser refuses `<![nonsense`
            return start + self._at()
        return min(start + self._at(), end)

    def _without_code(self, start: int, end: int) -> str:
        """Code for a server may hold quotes, < and >, so the parser must not see them."""
        prose = self._tagged.prose
        text = prose.source[start:end]
        php = list(_PHP.finditer(text))
        text = _masked(text, php)
        tags = template_tags(text, 0, len(text))
        code = [*(found.span() for found in php), *template_code(tags)]
        prose.hide((start + first, start + last) for first, last in code)
        return _masked(
            text, [tag for tag in tags if tag[0][0] == "<" or not _BOUNDARY.search(tag[0])]
        )

    def _at(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # The text of an option without a value is what its form sends.
        self._in_option = tag == "option" and "value" not in dict(attrs)
        if tag == "sync":  # an SMI cue ends whatever the last one left open
            self._tagged = TaggedText(self._tagged.prose)
        classes = (dict(attrs).get("class") or "").split() if tag in ("div", "span") else ()
        is_prose = tag not in self._also_hidden and _CODE_CLASSES.isdisjoint(classes)
        self._tagged.open(tag, self.get_starttag_text() or "", is_prose)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in VOID:
            self._tagged.close(tag, self._start + self._at() + len(self.get_starttag_text() or ""))

    def handle_endtag(self, tag: str) -> None:
        self._in_option = False
        self._tagged.close(tag, self._start + self._stretch.find(">", self._at()) + 1)

    def handle_comment(self, data: str) -> None:
        self._tagged.prose.comment(data)

    def handle_data(self, data: str) -> None:
        if not self._in_option:
            at = self._at()
            end = at + 1 if self._stretch[at] == "<" else self._stretch.find("<", at)
            self._tagged.text(self._start + at, min(self._start + end, self._end))


def _masked(text: str, code: list[re.Match[str]]) -> str:
    return spliced(text, ((*one.span(), one[0].translate(_UPSETS_THE_PARSER)) for one in code))
