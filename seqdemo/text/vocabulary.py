"""Text to tokens and back, by character or by word."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import regex

Unit = Literal["char", "word"]

UNKNOWN = "<unk>"  # no text gives this token: "<" always stands alone
UNKNOWN_ID = 0

_PLAIN_FORMS = str.maketrans("\u2018\u2019\u201c\u201d\u00a0\r", "''\"\" \n")
# A word keeps its hyphens and apostrophes (well-a-day, 'tis, o'er, lovers'); a number, its point.
_WORD_TOKEN = regex.compile(r"'?\w+(?:(?:[-']|(?<=\d)[.,](?=\d))\w+)*'?|--|\n|\S")
_NO_SPACE_BEFORE = {*".,;:!?)]}\n", "--"}
_NO_SPACE_AFTER = {*"([{\n", "--", ""}


def split(text: str, unit: Unit) -> list[str]:
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").translate(_PLAIN_FORMS)
    return list(text) if unit == "char" else _WORD_TOKEN.findall(text)


class Vocabulary:
    def __init__(self, tokens: Sequence[str], unit: Unit) -> None:
        self.tokens, self.unit = list(tokens), unit
        self._ids = {token: i for i, token in enumerate(tokens)}

    @classmethod
    def count(cls, texts: Iterable[str], unit: Unit, *, min_count: int, size: int) -> "Vocabulary":
        """The commonest tokens. Rarer ones are read as UNKNOWN."""
        counts = Counter[str]()
        for text in texts:
            counts.update(split(text, unit))
        counts.pop("\n", None)  # always known, because every text is read as if after a line break
        common = [token for token, n in counts.most_common(size - 2) if n >= min_count]
        return cls([UNKNOWN, "\n", *common], unit)

    def __len__(self) -> int:
        return len(self.tokens)

    def split(self, text: str) -> list[str]:
        return split(text, self.unit)

    def ids(self, tokens: Iterable[str]) -> np.ndarray:
        return np.array([self._ids.get(token, UNKNOWN_ID) for token in tokens], np.int32)

    def unknown(self, tokens: Iterable[str]) -> tuple[str, ...]:
        """The tokens that are not in the vocabulary, each once, in order."""
        return tuple(dict.fromkeys(token for token in tokens if token not in self._ids))

    def spell(self, token: str, after: str) -> str:
        """What to append to the text `after`. Words get back the space that splitting dropped."""
        if self.unit == "char" or token in _NO_SPACE_BEFORE or after[-1:].isspace():
            return token
        return token if {after[-1:], after[-2:]} & _NO_SPACE_AFTER else " " + token
