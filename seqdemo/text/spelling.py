"""Give words back the spaces that splitting dropped."""

import re

from seqdemo.text.vocabulary import Unit, split

_NO_SPACE_BEFORE = {*".,;:!?)]}%'/…—»›°‰、。，！？：；）」』\n", "--"}
_NO_SPACE_AFTER = {*"([{/—«‹¿¡、。，！？：；（「『\n", "--", ""}
_LEADS_A_NUMBER = re.compile(r"[$£€¥₩₹#]$|\d:$")  # $5, #1, 10:30
_QUOTE = '"'


class Speller:
    """Follows a text as it grows, since a quotation mark's spaces depend on the marks before it."""

    def __init__(self, unit: Unit, written: str = "") -> None:
        self.unit, self.last, self.in_quotation = unit, "", False
        self.end = ""  # the last two characters
        if unit == "word":
            for token in split(written, unit):
                self.append(token)
            self.end = written[-2:]

    def spell(self, token: str) -> str:
        """`token` as it would be appended."""
        return " " + token if self.unit == "word" and self._needs_space(token) else token

    def append(self, token: str) -> str:
        text = self.spell(token)
        if token == _QUOTE:
            self.in_quotation = not self._would_close()
        elif token == self.last == "\n":
            self.in_quotation = False  # a mark that was never closed ends with its paragraph
        self.last, self.end = token, (self.end + text)[-2:]
        return text

    def _would_close(self) -> bool:
        return self.in_quotation and self.last != "\n"

    def _needs_space(self, token: str) -> bool:
        if self.end[-1:].isspace() or self.last in _NO_SPACE_AFTER or token in _NO_SPACE_BEFORE:
            return False
        if token == _QUOTE:
            return not self._would_close()
        if self.last == _QUOTE:
            return not self.in_quotation
        return not (token[0].isdigit() and _LEADS_A_NUMBER.search(self.end))
