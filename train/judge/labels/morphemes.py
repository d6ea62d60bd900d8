"""What the rules read: Kiwi's morphemes, and where a word begins and ends."""

from typing import NamedTuple

START = r"(?<![가-힣])"
# Where a noun ends: before a particle, 이다, or anything but Hangul.
END = r"(?=[은는이가을를의에와과도로만인일입였씩]|으로|부터|까지|보다|라[고는]|[^가-힣]|$)"


class Morpheme(NamedTuple):
    form: str
    tag: str
    start: int
    end: int


Analysis = list[Morpheme]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
