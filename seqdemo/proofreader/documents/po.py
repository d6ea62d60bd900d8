"""gettext's PO files: the translations. Programs look the rest up, letter for letter."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents import charsets
from seqdemo.proofreader.documents.document import TextDocument
from seqdemo.proofreader.documents.json import on_one_line
from seqdemo.proofreader.documents.prose import KOREAN, OPAQUE

_STRING = re.compile(r'"((?:[^"\\\r\n]++|\\.|\\\r?\n)*+)"')
_ITEM = re.compile(
    r"\s*+(?:(?P<comment>#[^\r\n]*+)"
    r"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr|domain)(?:\s*+\[\s*+\d++\s*+\])?"
    rf"(?P<strings>(?:\s*+{_STRING.pattern})++)|\Z)"
)
_ESCAPE = re.compile(r"\\(?:[0-7]{1,3}|x[0-9A-Fa-f]++|\r\n|.)", re.DOTALL)
_CHARACTERS = {"\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\\\": "\\"}
_ARGUMENT = re.compile(r"<[^<>]{1,40}+>")  # as in `git mv <원본> <대상>`
# Sphinx's messages are reStructuredText, which needs the spaces around its markup. Nothing in a
# file says for sure that it is Sphinx's, so this holds for all.
_ROLE = r":[A-Za-z][\w.:+-]*+(?<=:)"
_RESTRUCTURED_TEXT = {
    "literal": r"``(?=\S)(?:[^`]|`(?!`))++``+",
    "role or link": rf"(?:{_ROLE}|_)?`(?=\S)(?:[^`\\]|\\.)++(?<=\S)`(?:{_ROLE}|__?)?",
    "substitution": r"(?<!\w)\|(?=\S)[^|\n]++(?<=\S)\|_{0,2}",
    "footnote or citation": r"\[[^\s\[\]]++\]_",
    "link of one word": r"(?<![\w.-])[\w.-]++(?<=_)",
    "emphasis": r"\*++",
    "escape": r"\\[^\w\s]?",
    "before a literal block": r"::$",
    "a space away from a list": r"^(?:[-+•]|\(?(?:\d++|[A-Za-z#])[.)])",
}
_MARKUP = re.compile("|".join(_RESTRUCTURED_TEXT.values()))
_RUN = re.compile(f"{OPAQUE}++|[^{OPAQUE}]++")
# The header, and the entries in which translators put their names.
_NOT_MESSAGES = ("", "translator-credits", "translator_credits", "Your names")


class Piece(NamedTuple):
    """A stretch of a string without escapes, or else one escape."""

    text: str
    start: int
    end: int


class Po(TextDocument):
    declared_encoding = staticmethod(charsets.in_po)

    def _parse(self) -> None:
        at, is_message = self.start, False
        while at < len(self.source):
            item = _ITEM.match(self.source, at)
            if not item:
                at = len(self.source) - len(self.source[at:].lstrip())
                raise self.malformed(
                    self.line_at(at), Phrase("a keyword and a closed string must follow")
                )
            at = item.end()
            if item["comment"]:  # obsolete entries are comments too
                self.prose.comment(item["comment"])
            elif item["keyword"] == "msgid":
                is_message = "".join(_STRING.findall(item["strings"])) not in _NOT_MESSAGES
            elif item["keyword"] == "msgstr" and is_message and KOREAN.search(item["strings"]):
                self._add_message(list(self._pieces(*item.span("strings"))))

    def _pieces(self, start: int, end: int) -> Iterator[Piece]:
        for string in _STRING.finditer(self.source, start, end):
            at, last = string.span(1)
            for escape in _ESCAPE.finditer(self.source, at, last):
                yield Piece(self.source[at : escape.start()], at, escape.start())
                yield Piece(_CHARACTERS.get(escape[0], OPAQUE), *escape.span())
                at = escape.end()
            yield Piece(self.source[at:last], at, last)

    def _add_message(self, pieces: list[Piece]) -> None:
        self.prose.new_passage()
        message = on_one_line("".join(piece.text for piece in pieces))
        for pattern in (_MARKUP, _ARGUMENT):
            message = pattern.sub(lambda found: OPAQUE * len(found[0]), message)
        read = 0
        for text, start, end in pieces:
            for run in _RUN.finditer(message, read, read + len(text)):
                if run[0][0] == OPAQUE:
                    self.prose.add_mark(OPAQUE)
                elif len(text) == end - start:
                    self.prose.add(run[0], start + run.start() - read)
                else:
                    self.prose.add_escape(run[0], start, end)
            read += len(text)
