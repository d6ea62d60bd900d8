"""Read a sum as people type it."""

import decimal
import re
import unicodedata
from dataclasses import dataclass
from itertools import zip_longest

from seqdemo.errors import InputError

MAX_DIGITS = 100_000
MAX_QUESTION_LENGTH = 3 * MAX_DIGITS  # two such numbers with their commas, and room to spare

_PLAIN = re.compile(r"([1-9][0-9]{0,8})\+([1-9][0-9]{0,8})")
_NUMBER = re.compile(r"[0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+")
_MINUS = "-\u2212\u2013\u2014"
_EXACT = decimal.Context(prec=MAX_DIGITS + 1)  # int() refuses such long numbers


@dataclass(frozen=True)
class Question:
    """Two numbers as digits, without leading zeros."""

    left: str
    right: str

    def __str__(self) -> str:
        return f"{self.left}+{self.right}"

    @property
    def digits(self) -> int:
        return max(len(self.left), len(self.right))

    @property
    def true_sum(self) -> str:
        """Real arithmetic. It marks a network's answer and never replaces it."""
        return str(_EXACT.add(decimal.Decimal(self.left), decimal.Decimal(self.right)))

    @property
    def true_carries(self) -> list[int]:
        """The carry out of each column, lowest first. Like the true sum, no network sees it."""
        carries = [0]
        for left, right in zip_longest(self.left[::-1], self.right[::-1], fillvalue="0"):
            carries.append((int(left) + int(right) + carries[-1]) // 10)
        return carries[1:]


def parse_question(typed: str) -> Question:
    if plain := _PLAIN.fullmatch(typed):  # most piped questions need none of the work below
        return Question(*plain.groups())
    if len(typed) > MAX_QUESTION_LENGTH:
        raise _too_long()
    text = "".join(map(_narrow, typed)).strip().rstrip("=? \t")
    if not text:
        raise InputError("The question is empty. Type a sum such as 123+456.")
    terms = [term.strip() for term in text.split("+")]
    if any(term.lstrip("( ").startswith(tuple(_MINUS)) for term in terms):
        raise InputError("Negative numbers can't be added here, only whole numbers from 0 up.")
    if operator := re.search(rf"[{_MINUS}*/^%\u00d7\u00f7]|(?<=[0-9 ])[xX](?= *[0-9])", text):
        raise InputError("The only operator here is +, not {operator}.", operator=operator[0])
    if re.search(r"\.[0-9]", text):
        raise InputError("Decimals can't be added here, only whole numbers.")
    if stray := re.search(r"[^0-9+,\s]", text):
        raise InputError("{character!r} is not part of a sum such as 123+456.", character=stray[0])
    if len(terms) != 2 or not all(terms):
        raise InputError("Give two numbers with a + between them, such as 123+456.")
    return Question(*map(_read_number, terms))


def _narrow(character: str) -> str:
    """Full-width forms become plain ones. NFKC on everything would also turn 2² into 22."""
    if unicodedata.decomposition(character).startswith("<wide>"):
        return unicodedata.normalize("NFKC", character)
    return character


def _read_number(term: str) -> str:
    if re.search(r"\s", term):
        raise InputError("A number has a space inside. Write 1234 or 1,234.")
    if not _NUMBER.fullmatch(term):
        raise InputError("A comma must mark thousands, as in 1,234. Decimals can't be added here.")
    digits = term.replace(",", "").lstrip("0") or "0"
    if len(digits) > MAX_DIGITS:
        raise _too_long()
    return digits


def _too_long() -> InputError:
    return InputError("Too many digits: a number may have {limit:,} at most.", limit=MAX_DIGITS)
