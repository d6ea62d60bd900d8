"""What a Spacer returns."""

from dataclasses import dataclass

import numpy as np

from seqdemo.spacing.layout import Layout
from seqdemo.spacing.tags import Comparison


@dataclass(frozen=True)
class Mark:
    """One character, and the gap after it."""

    character: str
    tag: bool  # a space follows in the result
    typed: bool  # a space followed in the input
    probability: float  # that a space follows, by the network and the typed spaces
    by_rule: bool  # a rule or a word list decided, not the network
    ends_line: bool


@dataclass(frozen=True, eq=False)
class Spaced:
    """The result. The arrays have an item for each character that is not white space."""

    text: str
    tags: np.ndarray
    probabilities: np.ndarray
    by_rule: np.ndarray
    layout: Layout

    def __str__(self) -> str:
        return self.text

    def __len__(self) -> int:
        return len(self.tags)

    @property
    def added(self) -> int:
        return int((self.tags & ~self.layout.typed).sum())

    @property
    def removed(self) -> int:
        return int((~self.tags & self.layout.typed).sum())

    def marks(self, limit: int | None = None) -> list[Mark]:
        layout = self.layout
        return [
            Mark(
                layout.text[start:end],
                bool(self.tags[i]),
                bool(layout.typed[i]),
                float(self.probabilities[i]),
                bool(self.by_rule[i]),
                bool(layout.ends_line[i]),
            )
            for i, (start, end) in enumerate(layout.character_spans()[:limit].tolist())
        ]

    def tag_text(self) -> str:
        """A 0 or 1 in place of each character, without the spaces. Line ends and tabs stay."""
        pieces, done, text = [], 0, self.layout.text
        for (start, end), tag in zip(
            self.layout.character_spans().tolist(), self.tags, strict=True
        ):
            pieces += [text[done:start], "01"[int(tag)]]
            done = end
        return "".join([*pieces, text[done:]]).replace(" ", "")


@dataclass(frozen=True)
class Trial:
    """The model tried on correctly spaced text. In the marks, `typed` is the right answer."""

    result: Spaced
    lines: tuple[Comparison, ...]

    @property
    def f1(self) -> float:
        return float(np.mean([line.f1 for line in self.lines]))


@dataclass(frozen=True)
class Influence:
    """How much each character near a gap mattered to its probability."""

    characters: tuple[str, ...]
    weights: tuple[float, ...]  # the logit lost when that character alone is hidden
    position: int  # the gap follows this one of `characters`
    probability: float
