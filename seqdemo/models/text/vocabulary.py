"""Text to tokens, by character or by word, and back with the spaces that splitting dropped."""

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

_NO_SPACE_BEFORE = {*".,;:!?)]}%'/…—»›°‰、。，！？：；）」』》〉】〕℃·~\n", "--"}
_NO_SPACE_AFTER = {*"([{/—«‹¿¡、。，！？：；（「『《〈【〔·~\n", "--", ""}
_LEADS_A_NUMBER = re.compile(r"[$£€¥₩₹#]$|\d:$")  # $5, #1, 10:30
_QUOTE = '"'

# A Korean particle clings to its word, also across a mark: "사과"를, 서울(한국)에서, 5%가.
_ENDS_A_WORD = {*"\"')]}»›）」』》〉】〕%‰°℃"}
_PARTICLES = re.compile(
    """
    들? (에서?|에게서?|께서?|한테서?|으?로(서|써)?|와|과|보다|처럼|만큼|대로|마다|밖에|이?랑)?
    (부터|까지|조차|마저|만|뿐)? [이가은는을를의도]?
    | 이?(다|고|며|나|야|든지?|지만|기도|란|라[고는며면서도]?) | 인[데지가]? | 임[을이에]
    | 입니[다까] | (이었|였)[가-힣]+ | 이에요 | 예요
    """,
    re.VERBOSE,
)
_ALSO_WORDS = {"이", "나", "다", "야", "가", "만", "들"}  # after a whole sentence: "가자." 이 말에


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
        if self._clings_in_korean(token):
            return False
        if self.last == _QUOTE:
            return not self.in_quotation
        return not (token[0].isdigit() and _LEADS_A_NUMBER.search(self.end))

    def _clings_in_korean(self, token: str) -> bool:
        if token == "(":
            return "가" <= self.last[-1] <= "힣"
        if token in _ALSO_WORDS and self.end.startswith(tuple(".!?")):
            return False
        return self.last in _ENDS_A_WORD and bool(_PARTICLES.fullmatch(token))
