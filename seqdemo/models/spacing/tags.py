"""Spaced text as characters and tags, and back. Tag 1 means: a space follows this character."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqdemo.store.history import TaggedLine

SPACE, LINE_END = ord(" "), ord("\n")
OBJECT = "\ufffc"  # a document's reader puts this in place of a picture or a field
CODE = "\ufff9"  # and this in place of inline code
DEFAULT_THRESHOLD = 0.5  # the chance above which a gap gets a space


def to_codes(text: str) -> np.ndarray:
    """Code points in an array: NumPy handles a million of them faster than Python a thousand."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def to_text(codes: np.ndarray) -> str:
    return codes.astype(np.int32).tobytes().decode("utf-32-le", "surrogatepass")


def split_tags(line: str) -> tuple[str, np.ndarray]:
    """'나는 간다' gives '나는간다' and [0, 1, 0, 0]. Spaces at the ends don't count."""
    codes = to_codes(line.strip(" "))
    is_space = codes == SPACE
    return to_text(codes[~is_space]), np.append(is_space[1:], False)[: len(codes)][~is_space]


def join_tags(characters: str, tags: Iterable[bool]) -> str:
    return "".join(c + " " if tag else c for c, tag in zip(characters, tags, strict=True))


@dataclass(frozen=True)
class Comparison:
    """A line's spaces against the right ones."""

    truth: np.ndarray
    guess: np.ndarray

    @classmethod
    def of(cls, right_line: str, guessed_line: str) -> "Comparison":
        return cls(split_tags(right_line)[1], split_tags(guessed_line)[1])

    @property
    def f1(self) -> float:
        """F1 of the space positions. A line that needs no space and gets none is right."""
        spaces = self.truth.sum() + self.guess.sum()
        return float(2 * (self.truth & self.guess).sum() / spaces) if spaces else 1.0


class Mark(NamedTuple):
    character: str  # as a reader sees it: with its accents and vowel signs
    probability: float  # of a space after it
    space: bool
    should: bool


def marks(tagged: TaggedLine) -> list[Mark]:
    from wcwidth import iter_graphemes  # slow to import

    found, end = [], 0
    for word in tagged.line.split(" "):
        word_end = end + len(word)
        for character in iter_graphemes(word):
            end += len(character)
            probability = tagged.probabilities[end - 1]
            should = end == word_end and end < len(tagged.probabilities)
            found.append(Mark(character, probability, probability > DEFAULT_THRESHOLD, should))
    return found


def respaced(tagged: TaggedLine) -> str:
    return "".join(mark.character + " " * mark.space for mark in marks(tagged))
