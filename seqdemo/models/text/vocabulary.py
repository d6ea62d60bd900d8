"""Text to tokens and back, by character or by word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

Unit = Literal["char", "word"]

UNKNOWN = "<unk>"  # no text gives this token: "<" always stands alone
UNKNOWN_ID = 0

_PLAIN_FORMS = str.maketrans("\u2018\u2019\u201c\u201d\u00a0\r", "''\"\" \n")
_WORD_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")  # letters, their marks, digits and underscores
_JOINERS = "\u200c\u200d"  # they stand inside Persian and Indic words


def split(text: str, unit: Unit) -> list[str]:
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").translate(_PLAIN_FORMS)
    if unit == "char":
        return list(text)
    # re's \w leaves marks out, and would cut a Hindi or Thai word at each vowel.
    foreign = "".join(sorted(c for c in set(text) if not c.isascii() and _is_in_words(c)))
    letters = f"[0-9A-Za-z_{foreign}]+"
    # A word keeps its hyphens and apostrophes (well-a-day, 'tis, lovers'); a number, its point.
    word = rf"'?{letters}(?:(?:[-']|(?<=\d)[.,](?=\d)){letters})*'?"
    return re.findall(rf"{word}|--|\n|\S", text)


def _is_in_words(character: str) -> bool:
    return unicodedata.category(character).startswith(_WORD_CATEGORIES) or character in _JOINERS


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

    def grown_by(self, other: "Vocabulary", *, size: int) -> "Vocabulary":
        """These tokens under the same ids, and then the new ones of `other` while there is room."""
        new = self.unknown(other.tokens)[: max(0, size - len(self))]
        return Vocabulary([*self.tokens, *new], self.unit)

    def __len__(self) -> int:
        return len(self.tokens)

    def split(self, text: str) -> list[str]:
        return split(text, self.unit)

    def ids(self, tokens: Iterable[str]) -> np.ndarray:
        return np.array([self._ids.get(token, UNKNOWN_ID) for token in tokens], np.int32)

    def unknown(self, tokens: Iterable[str]) -> tuple[str, ...]:
        """The tokens that are not in the vocabulary, each once, in order."""
        return tuple(dict.fromkeys(token for token in tokens if token not in self._ids))
