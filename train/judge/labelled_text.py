"""A line as it was published, with the kind of each gap. Together they give the right spacing."""

from typing import NamedTuple

from seqdemo.proofreader.gaps.kinds import LABELS, Kind

# In a file, each kind is one letter.
LETTERS = {kind: chr(ord("a") + number) for number, kind in enumerate(LABELS)}
KIND_OF: dict[str, Kind] = {letter: kind for kind, letter in LETTERS.items()}


class LabelledLine(NamedTuple):
    typed: str
    kinds: str  # a letter for the gap after each character but the spaces

    @classmethod
    def from_row(cls, row: str) -> "LabelledLine":
        typed, _, kinds = row.partition("\t")
        if len(kinds) != len(typed) - typed.count(" ") or not KIND_OF.keys() >= set(kinds):
            raise ValueError("a row must be a line, a tab, and a letter for each character")
        return cls(typed, kinds)

    def as_row(self) -> str:
        return f"{self.typed}\t{self.kinds}"

    def letter_before(self, place: int) -> str:
        """The kind of the gap after the character that ends at this place in `typed`."""
        return self.kinds[self._characters_before(place) - 1]

    def replaced(self, start: int, end: int, text: str, letters: str) -> "LabelledLine":
        first, last = map(self._characters_before, (start, end))
        typed = self.typed[:start] + text + self.typed[end:]
        return LabelledLine(typed, self.kinds[:first] + letters + self.kinds[last:])

    def _characters_before(self, place: int) -> int:
        return place - self.typed.count(" ", 0, place)

    def corrected(self) -> str:
        letters, pieces = iter(self.kinds), []
        for word in self.typed.split(" "):
            for place, character in enumerate(word, 1):
                space = KIND_OF[next(letters)].space
                is_spaced = place == len(word) if space is None else space
                pieces.append(character + " " if is_spaced else character)
        return "".join(pieces).rstrip(" ")
