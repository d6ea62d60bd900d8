"""A document's changes and suggestions, by line and column. Each line of prose is judged once."""

from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from seqdemo.cli.space.wording import shown
from seqdemo.proofreader.documents.document import Place, TextDocument
from seqdemo.proofreader.documents.prose import CODE, OPAQUE
from seqdemo.proofreader.explaining import reasons
from seqdemo.proofreader.explaining.changes import Change
from seqdemo.proofreader.spacer import Spacer

REACH = 24  # characters on each side of a gap. In text without spaces, a "word" has no end
_AROUND_WORDS = f"{CODE}{OPAQUE}.,?!:;…·'\"‘’“”()[]<>「」『』"


class Slip(NamedTuple):
    """A gap in a line of prose."""

    passage: str
    position: int
    change: Change
    is_sure: bool
    typed: str  # the words at the gap
    fixed: str
    reason: str


class Finding(NamedTuple):
    """A slip at its place in the file. Both numbers count from 0, the column in code points."""

    line: int
    column: int
    slip: Slip
    removals: tuple[int, ...]  # the columns of the spaces that go. A tag may lie between them


class Finder:
    def __init__(self, spacer: Spacer, options: dict[str, Any], language: str) -> None:
        self._spacer, self._options, self._language = spacer, options, language
        self._slips: dict[str, list[Slip]] = {}  # by passage, for none depends on another

    def find(self, document: TextDocument, *, is_whole: bool) -> list[Finding]:
        passages = document.text.split("\n")
        self._judge(list(set(passages) - self._slips.keys()))
        if is_whole:
            self._slips = {passage: self._slips[passage] for passage in passages}
        slips = [
            (start + slip.position, slip)
            for start, passage in zip(_starts(passages).tolist(), passages, strict=False)
            for slip in self._slips[passage]
        ]
        # Apart, because a document weighs its edits together: a hint mustn't cost us a change.
        sure = _placed(document, [one for one in slips if one[1].is_sure])
        doubtful = _placed(document, [one for one in slips if not one[1].is_sure])
        return sorted([*sure, *doubtful], key=lambda finding: finding[:2])

    def can_keep(self, slip: Slip) -> bool:
        """Whether its words in a word list would end this slip. Beside code, they would not."""
        if slip.change.decided_by == "word list" or "…" in slip.typed:
            return False
        options: dict[str, Any] = self._options | {"words": [slip.typed]}
        spaced = self._spacer.space(slip.passage, **options)
        return all(one.position != slip.position for one in spaced.changes + spaced.suggestions)

    def _judge(self, passages: list[str]) -> None:
        spaced, starts = self._spacer.space("\n".join(passages), **self._options), _starts(passages)
        self._slips.update({passage: [] for passage in passages})
        for is_sure, changes in ((True, spaced.changes), (False, spaced.suggestions)):
            for change in changes:
                number = np.searchsorted(starts, change.position) - 1
                passage, at = passages[number], change.position - int(starts[number])
                words = _words_at(passage, at, change.removed)
                reason = reasons.explanation(change, self._language)
                self._slips[passage].append(Slip(passage, at, change, is_sure, *words, reason))


def _starts(passages: list[str]) -> np.ndarray:
    return np.cumsum([0, *(len(passage) + 1 for passage in passages)])


def _words_at(passage: str, at: int, removed: int) -> tuple[str, str]:
    """As they are typed, and with this one gap changed."""
    before = passage[max(at - REACH, 0) : at].split()[-1]
    after = "".join(passage[at + removed : at + removed + REACH].split()[:1])
    before = before[:-1].lstrip(_AROUND_WORDS) + before[-1]
    after = after[:1] + after[1:].rstrip(_AROUND_WORDS)
    rest = passage[at : at + removed + 1]
    gap = rest[: len(rest) - len(rest.lstrip(" "))]
    return shown(before + gap + after), shown(before + (gap[removed:] if removed else " ") + after)


def _placed(document: TextDocument, slips: list[tuple[int, Slip]]) -> Iterator[Finding]:
    """Those that the document can take. Each comes with its position in `document.text`."""
    edits = np.array([(at, slip.change.removed) for at, slip in slips], np.int64).reshape(-1, 2)
    placed = zip(slips, document.places_of_spaces(edits), strict=True)
    for (_, slip), places in compress(placed, document.locate(edits)[1]):
        spaces = from_zero(document, places)
        line, column = spaces[0]
        removals = [at for on, at in spaces if slip.change.removed and on == line]
        yield Finding(line, column, slip, tuple(removals))


def from_zero(document: TextDocument, places: list[Place]) -> list[tuple[int, int]]:
    """Their lines and columns as an editor counts them: from 0, and with a BOM."""
    return [
        (line - 1, column - 1 + (document.start if line == 1 else 0))
        for line, column, _ in places
        if line and column
    ]
