"""A spaced text or file under review: what can be accepted or rejected, and what comes of that."""

import dataclasses
import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np

from seqdemo.languages import label
from seqdemo.proofreader.deciding.decisions import Options
from seqdemo.proofreader.deciding.judge import kinds_of
from seqdemo.proofreader.documents.document import Document
from seqdemo.proofreader.explaining import reasons
from seqdemo.proofreader.explaining.results import DOUBTFUL, Mark, Spaced, Trial
from seqdemo.proofreader.explaining.verdicts import Verdict
from seqdemo.proofreader.gaps.kinds import LABELS, Kind
from seqdemo.proofreader.gaps.layout import is_korean
from seqdemo.proofreader.gaps.table import (
    DECIDERS,
    NETWORK,
    RULE,
    apply_edits,
    edits_at,
    edits_of,
    is_changed,
    only_narrows,
)
from seqdemo.proofreader.spacer import Spacer
from seqdemo.proofreader.terms import Term, find_terms
from seqdemo.web.views.choices import Sheet, blank_sheet
from seqdemo.web.views.controls import File

T = TypeVar("T")
TILES = 500
MAX_MARKED = 2_000  # proposals that are marked in the result
MAX_SORTED = 30_000  # proposals that are grouped by kind, for which the judge must read each
BLOCK = 4_000  # characters. The browser lays out only the blocks of the result that are in view


@dataclass(frozen=True)
class Page(Generic[T]):
    rows: list[T]
    first: int  # how many come before it
    total: int
    turns: dict[str, int]  # for "first", "previous", "next" and "last", a gap on that page


@dataclass(frozen=True)
class Outcome:
    file: File
    blocks: list[list[tuple[str, int | None, str]]]  # text, then a gap's index and its state
    added: int
    removed: int  # gaps that lost a space, or several
    left_out: int  # accepted, but together they would have damaged the file


class Review:
    def __init__(
        self,
        spacer: Spacer,
        spaced: Spaced,
        options: Options,
        *,
        document: Document | None = None,
        entries: Collection[str] = (),
        trial: Trial | None = None,
    ) -> None:
        """In a `trial`, the changes are the model's mistakes, and can't be chosen."""
        self.spacer, self.options, self.document, self.trial = spacer, options, document, trial
        self.entries = frozenset(entries)  # of the visitor's word list
        # The open pages are kept under this name, so that another text starts on its first.
        digest = hashlib.sha256(spaced.source.encode("utf-8", "surrogatepass"))
        digest.update(document.file.data if document else b"")
        self.fingerprint = digest.hexdigest()[:16]

        gaps = spaced.gaps
        suggested = [] if self.is_test else spaced.suggestions
        positions = [one.position for one in suggested if one.kind not in options.ignore]
        offered = is_changed(gaps) | np.isin(gaps["position"], positions)
        self.indexes = np.flatnonzero(offered)  # of the proposals' gaps
        self.refused = self.indexes[:0]  # gaps that the file's format doesn't let us change
        if document:
            fits = document.locate(edits_at(gaps[self.indexes]))[1]
            self.indexes, self.refused = self.indexes[fits], self.indexes[~fits]
            gaps["space"][self.refused] = gaps["typed"][self.refused]
            gaps["surplus"][self.refused] = 0
            gaps["decided_by"][self.refused] = RULE
        self.spaced = dataclasses.replace(spaced, text=apply_edits(spaced.source, edits_of(gaps)))

        rows = gaps[self.indexes]
        self.edits = edits_at(gaps[self.indexes])
        self.sheet, self.places = blank_sheet(spaced.source, document, self.edits)
        self.by_default = is_changed(rows)  # a change, and not a suggestion
        self._only_narrows = only_narrows(rows)
        confidence = np.where(rows["typed"], 1 - rows["chance"], rows["chance"])
        self._is_judged = (rows["decided_by"] == NETWORK) & ~self._only_narrows
        self.is_doubtful = ~self.by_default | (self._is_judged & (confidence < 1 - DOUBTFUL))

    @property
    def is_test(self) -> bool:
        return self.trial is not None

    @cached_property
    def deciders(self) -> set[str]:
        """Those of DECIDERS that decided some gap."""
        return {DECIDERS[n] for n in np.unique(self.spaced.gaps["decided_by"])}

    @property
    def has_korean(self) -> bool:
        return bool(is_korean(self.spaced.gaps["code"]).any())

    @property
    def is_sorted_by_kind(self) -> bool:
        """A model's mistake has no kind."""
        return not self.is_test and len(self.indexes) <= MAX_SORTED

    @cached_property
    def kinds(self) -> list[Kind | None]:
        """Of each proposal."""
        if not self.is_sorted_by_kind:
            return [None] * len(self.indexes)
        found = kinds_of(self.spaced.gaps, self.indexes, self.edits[:, 1] == 0)
        return [kind if told else None for kind, told in zip(found, self._is_judged, strict=True)]

    @cached_property
    def likeness(self) -> np.ndarray:
        """A number for each proposal. Those that do the same for the same reason share it."""
        deciders, removes = self.spaced.gaps["decided_by"][self.indexes], self.edits[:, 1] > 0
        numbers = {kind: number for number, kind in enumerate([None, *LABELS])}
        kinds = np.array([numbers[kind] for kind in self.kinds], int)
        traits = kinds, deciders, removes, self._only_narrows, self.by_default
        return np.ravel_multi_index(traits, (len(numbers), len(DECIDERS), 2, 2, 2))

    @cached_property
    def terms(self) -> list[Term]:
        """Of the text as it was typed, so that a term stays on offer once a spelling is chosen."""
        return find_terms(self.spaced.source) if self.spacer.is_korean and not self.is_test else []

    def own(self, stored: Any) -> dict[str, Any]:
        """Of what the browser keeps by fingerprint, the part that is about this text."""
        own = stored.get(self.fingerprint) if isinstance(stored, dict) else None
        return own if isinstance(own, dict) else {}

    def accepted(self, sheet: Sheet) -> np.ndarray:
        """Which proposals to make."""
        if self.is_test:
            return self.by_default
        is_accepted = np.isin(self.places, list(sheet.accepted))
        return is_accepted | (self.by_default & ~np.isin(self.places, list(sheet.rejected)))

    def verdict(self, index: int) -> Verdict:
        why = self.spacer.explain(self.spaced, index, **vars(self.options))
        if index in self.refused:
            cause = label("A rule decided: a change here could damage the file.")
            return dataclasses.replace(why, cause=cause)
        # A wrong spacing has no kind.
        return dataclasses.replace(why, kind=None) if self.is_test and not why.cause else why

    def tiles(self, index: int, sheet: Sheet) -> Page[Mark]:
        """The page with character `index`. A gap where "you" overruled the Spacer says so."""
        first = index // TILES * TILES
        marks = self.spaced.marks(TILES, first)
        is_overruled = (self.accepted(sheet) != self.by_default) & ~self._only_narrows
        overruled = self.indexes[is_overruled] - first
        for n in overruled[(overruled >= 0) & (overruled < TILES)]:
            marks[n] = dataclasses.replace(marks[n], tag=not marks[n].tag, decided_by="you")
        return Page(marks, first, len(self.spaced), turns_from(first, TILES, len(self.spaced)))

    def outcome(self, sheet: Sheet, comments: str | None = None) -> Outcome:
        """With `comments`, a language, a DOCX gets tracked changes with their reasons in it."""
        accepted = self.accepted(sheet)
        made, file = accepted.copy(), None
        if self.document:
            content, made[accepted] = self._write(self.document, accepted, comments)
            file = File(self.document.file.name, content)
        text = apply_edits(self.spaced.source, self.edits[made])
        removed = int((self.edits[made, 1] > 0).sum())
        return Outcome(
            file or File("spaced.txt", text.encode()),
            self._blocks(text, made),
            int(made.sum()) - removed,
            removed,
            int((accepted & ~made).sum()),
        )

    def plain_text(self, sheet: Sheet) -> str | None:
        """A document's whole text for the clipboard. The result shows only its prose."""
        if self.document is None:
            return None
        return self.document.edited(self.edits[self.accepted(sheet)]).plain_text()

    def _write(
        self, document: Any, accepted: np.ndarray, language: str | None
    ) -> tuple[bytes, np.ndarray]:
        if language is None or document.format != "docx":
            return document.apply(self.edits[accepted])
        comments = reasons.comments(self.spaced, self.indexes[accepted], language)
        return document.track(self.edits[accepted], comments)

    def _blocks(self, text: str, made: np.ndarray) -> list[list[tuple[str, int | None, str]]]:
        """`text` cut into blocks, and each of those at the gaps that are marked."""
        growth = np.where(self.edits[:, 1], -self.edits[:, 1], 1) * made
        # Where each proposal's gap lies once the `made` ones are made.
        offsets = (self.edits[:, 0] + np.cumsum(growth) - growth)[:MAX_MARKED]
        states = np.select([~made, self.edits[:, 1] > 0], ["left", "removed"], "added")
        blocks = []
        # A document's prose begins with a line end of our own.
        for start, end in pairwise(_block_bounds(text, int(self.document is not None))):
            block: list[tuple[str, int | None, str]] = []
            for n in range(*np.searchsorted(offsets, [start, end])):
                block.append((text[start : offsets[n]], int(self.indexes[n]), str(states[n])))
                start = offsets[n] + (states[n] == "added")  # the mark holds that space
            blocks.append([*block, (text[start:end], None, "")])
        return blocks


def turns_from(first: int, size: int, total: int) -> dict[str, int]:
    """The first row of each other page that one can turn to."""
    last = (total - 1) // size * size
    starts = {"first": 0, "previous": first - size, "next": first + size, "last": last}
    return {name: start for name, start in starts.items() if start != first and 0 <= start <= last}


def _block_bounds(text: str, start: int) -> Iterator[int]:
    """After a line end if there is one, as a block starts on a new line."""
    while start + BLOCK < len(text):
        yield start
        end = start + BLOCK
        start = text.rfind("\n", start, end) + 1 or text.rfind(" ", start, end) + 1 or end
    yield from (start, len(text))
