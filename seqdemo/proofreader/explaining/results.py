"""What a Spacer returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from seqdemo.models.layers import sigmoid
from seqdemo.models.spacing.tags import Comparison
from seqdemo.proofreader.deciding.judge import kinds_of
from seqdemo.proofreader.explaining.changes import Change, describe
from seqdemo.proofreader.gaps.kinds import Kind
from seqdemo.proofreader.gaps.layout import BLANKS, BREAKS
from seqdemo.proofreader.gaps.table import DECIDERS, GAP, NETWORK, apply_edits, edits_of, is_changed

DOUBTFUL = 0.15  # a gap is worth a look if the other spacing has this chance


@dataclass(frozen=True)
class Mark:
    """One character, and the gap after it."""

    character: str
    tag: bool  # a space follows in the result
    typed: bool  # a space followed in the input
    probability: float  # that a space follows, by the network and the typed spaces
    unaided: float  # the same, by the network alone
    decided_by: str  # "network", "rule", "word list", or "writer": a free or ignored kind of gap
    ends_line: bool

    @property
    def by_rule(self) -> bool:
        return self.decided_by != DECIDERS[NETWORK]


@dataclass(frozen=True, eq=False)
class Spaced:
    """The result. The arrays have an item for each character that is not white space."""

    text: str
    source: str  # the input
    gaps: np.ndarray = field(repr=False)  # see gaps/table.py

    @classmethod
    def join(cls, pieces: Iterable["Spaced"]) -> "Spaced":
        """The result for a text, from those for its pieces in order."""
        pieces, done, gaps = list(pieces), 0, [np.empty(0, GAP)]
        for piece in pieces:
            gaps.append(piece.gaps.copy())
            gaps[-1]["position"] += done
            done += len(piece.source)
        text, source = "".join(it.text for it in pieces), "".join(it.source for it in pieces)
        return cls(text, source, np.concatenate(gaps))

    def __str__(self) -> str:
        return self.text

    def __len__(self) -> int:
        return len(self.gaps)

    @property
    def tags(self) -> np.ndarray:
        return self.gaps["space"]

    @property
    def probabilities(self) -> np.ndarray:
        return self.gaps["chance"]

    @property
    def by_rule(self) -> np.ndarray:
        """Where something other than the network decided."""
        return self.gaps["decided_by"] != NETWORK

    @property
    def added(self) -> int:
        return int((self.tags & ~self.gaps["typed"]).sum())

    @property
    def removed(self) -> int:
        """The gaps that lost a space, or several."""
        return len(self.changed) - self.added

    @property
    def changed(self) -> np.ndarray:
        """The index of each gap that changed."""
        return np.flatnonzero(is_changed(self.gaps))

    @property
    def edits(self) -> np.ndarray:
        """The position and `removed` of each change, as rows. Far quicker than `changes`."""
        return edits_of(self.gaps)

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        return tuple(describe(self.source, self.gaps, self.changed))

    @cached_property
    def suggestions(self) -> tuple[Change, ...]:
        """Changes that were too doubtful to make."""
        typed = self.gaps["typed"]
        doubt = np.where(typed, 1 - self.probabilities, self.probabilities)
        doubtful = ~is_changed(self.gaps) & ~self.by_rule & (doubt > DOUBTFUL)
        return tuple(describe(self.source, self.gaps, np.flatnonzero(doubtful)))

    def text_with(self, changes: Iterable[Change]) -> str:
        """The input with only these of `changes` and `suggestions` made."""
        edits = sorted({(change.position, change.removed) for change in changes})
        return apply_edits(self.source, np.array(edits, np.int64).reshape(-1, 2))

    def kind_at(self, index: int) -> Kind | None:
        """The kind of the gap after character `index`, as the result spaces it."""
        return kinds_of(self.gaps, np.array([index]), self.tags[[index]])[0]

    def marks(self, limit: int | None = None, start: int = 0) -> list[Mark]:
        """Up to `limit` characters, from number `start` on."""
        gaps = self.gaps[start:][:limit]
        done = int(self.gaps["position"][start - 1]) if start else 0
        return [
            Mark(
                character,
                bool(gap["space"]),
                bool(gap["typed"]),
                float(gap["chance"]),
                float(sigmoid(gap["unaided"].astype(np.float32))),
                DECIDERS[gap["decided_by"]],
                bool(gap["ends_line"]),
            )
            for (_, character), gap in zip(self._characters(gaps, done), gaps, strict=True)
        ]

    def tag_text(self) -> str:
        """A 0 or 1 in place of each character, without the spaces. Line ends and tabs stay."""
        tagged = zip(self._characters(self.gaps, 0), self.tags, strict=True)
        text = "".join(blanks + "1" if tag else blanks + "0" for (blanks, _), tag in tagged)
        rest = self.source[self.gaps["position"][-1] if len(self) else 0 :]
        return (text + rest).replace(" ", "")

    def _characters(self, gaps: np.ndarray, done: int) -> Iterator[tuple[str, str]]:
        """Each gap's character, after the white space that precedes it."""
        for position in gaps["position"]:
            stretch, done = self.source[done:position], position
            character = stretch.lstrip(BREAKS + BLANKS)
            yield stretch.removesuffix(character), character


@dataclass(frozen=True)
class Trial:
    """The model tried on correctly spaced text. In the marks, `typed` is the right answer."""

    result: Spaced
    lines: tuple[Comparison, ...]  # of the gaps that the model decided, for each line with some

    @property
    def f1(self) -> float:
        """Over all those gaps together, so that a line counts by the spaces that it has."""
        truths, guesses = zip(*((line.truth, line.guess) for line in self.lines), strict=True)
        return Comparison(np.concatenate(truths), np.concatenate(guesses)).f1

    @property
    def restored(self) -> int:
        """The spaces that the model put back where they belong."""
        return sum(int((line.truth & line.guess).sum()) for line in self.lines)

    @property
    def kept(self) -> int:
        """The spaces that a rule kept, and which F1 therefore leaves out."""
        counted = sum(int(line.truth.sum()) for line in self.lines)
        return int(self.result.gaps["typed"].sum()) - counted


@dataclass(frozen=True)
class Influence:
    """How much each character near a gap mattered to its probability."""

    characters: tuple[str, ...]
    weights: tuple[float, ...]  # the logit lost when that character alone is hidden
    position: int  # the gap follows this one of `characters`
    probability: float
