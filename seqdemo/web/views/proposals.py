"""A review's list: a row for each change or suggestion, and one for each group of like ones."""

import re
from dataclasses import dataclass

import numpy as np

from seqdemo.proofreader.documents.document import Place
from seqdemo.proofreader.explaining.changes import Change, describe
from seqdemo.proofreader.explaining.results import Spaced
from seqdemo.proofreader.gaps.kinds import Kind
from seqdemo.proofreader.gaps.layout import BREAKS
from seqdemo.proofreader.gaps.table import typed_spaces
from seqdemo.web.views.places import in_words
from seqdemo.web.views.review import Page, Review, turns_from

PROPOSALS = 20  # on a page
SHORT_LIST = 8  # proposals, which are quicker to read one by one
SMALLEST_GROUP = 3
SAMPLES = 3  # of a group's proposals, in its row
CONTEXT = 16  # characters on each side of a proposal, at most
_BREAK = re.compile(f"[{BREAKS}]")


@dataclass(frozen=True)
class Proposal:
    """A change or a suggestion, between its two words. All but `proposed` is as it was typed."""

    index: int  # of its gap
    place: int  # on the sheet of choices
    change: Change
    is_suggestion: bool
    is_doubtful: bool
    only_narrows: bool
    before: str
    typed: str
    proposed: str
    after: str
    where: list[str]  # its line, column, cell or paragraph


@dataclass(frozen=True)
class Group:
    likeness: int  # as in Review.likeness
    kind: Kind | None
    size: int
    samples: list[Proposal]
    page: Page[Proposal] | None  # while it is open


def page_of(review: Review, numbers: np.ndarray, index: int) -> Page[Proposal]:
    """Of the proposals with these numbers, the page with the first at or after gap `index`."""
    indexes = review.indexes[numbers]
    first = int(np.searchsorted(indexes[:-1], index)) // PROPOSALS * PROPOSALS
    turns = turns_from(first, PROPOSALS, len(numbers))
    rows = _describe(review, numbers[first : first + PROPOSALS])
    return Page(rows, first, len(numbers), {name: int(indexes[n]) for name, n in turns.items()})


def has_groups(review: Review, numbers: np.ndarray) -> bool:
    is_long = len(numbers) > SHORT_LIST
    return is_long and bool(np.bincount(review.likeness[numbers]).max() >= SMALLEST_GROUP)


def grouped(
    review: Review, numbers: np.ndarray, opened: int | None, index: int
) -> list[Proposal | Group]:
    """A group stands where its first proposal would. That of gap `opened` shows a page of them."""
    likeness = review.likeness[numbers]
    sizes = np.bincount(likeness)
    alone = numbers[sizes[likeness] < SMALLEST_GROUP]
    rows: dict[int, Proposal | Group] = {one.index: one for one in _describe(review, alone)}
    for like in np.flatnonzero(sizes >= SMALLEST_GROUP).tolist():
        members = numbers[likeness == like]
        samples = _describe(review, members[:SAMPLES])
        is_open = opened is not None and opened in review.indexes[members]
        page = page_of(review, members, index) if is_open else None
        rows[samples[0].index] = Group(like, review.kinds[members[0]], len(members), samples, page)
    return [rows[gap] for gap in sorted(rows)]


def _describe(review: Review, numbers: np.ndarray) -> list[Proposal]:
    source, gaps, indexes = review.spaced.source, review.spaced.gaps, review.indexes[numbers]
    changes = list(describe(source, gaps, indexes))
    places = [Place(change.line, change.column, "") for change in changes]
    if review.document and changes:
        places = review.document.places(review.edits[numbers])
    elif "\n" not in source:
        places = [Place(None, None, "")] * len(changes)
    proposals = []
    for number, index, change, place in zip(numbers, indexes, changes, places, strict=True):
        before, left, right, after = _quote(review.spaced, index)
        spaces = int(typed_spaces(gaps[index]))
        typed, gap = left + " " * spaces + right, " " * (spaces - change.removed if spaces else 1)
        # A test quotes the model, which has no space inside either word. A change stands alone.
        if review.is_test:
            left, right = left.replace(" ", ""), right.replace(" ", "")
        proposals.append(
            Proposal(
                index=int(index),
                place=int(review.places[number]),
                change=change,
                is_suggestion=not review.by_default[number],
                is_doubtful=bool(review.is_doubtful[number]),
                only_narrows=spaces > change.removed,
                before=before,
                typed=typed,
                proposed=left + gap + right,
                after=after,
                where=in_words(place, review.document.format if review.document else "text"),
            )
        )
    return proposals


def _quote(spaced: Spaced, index: int) -> tuple[str, str, str, str]:
    """What precedes, the word on each side of the gap, and what follows.

    The typed text may have no spaces at all, so the result says where its words end.
    """
    source, gaps = spaced.source, spaced.gaps
    near = gaps[max(index - CONTEXT, 0) : index + CONTEXT + 1]
    ends = near["position"][near["space"] | near["ends_line"]].tolist()
    at, typed = int(gaps["position"][index]), int(typed_spaces(gaps[index]))
    # Each side is cut where its line ends, or else after the last whole word within reach.
    earlier = [end for end in ends if at - CONTEXT <= end < at][::-1]
    later = [end for end in ends if at < end <= at + typed + CONTEXT]
    head = _BREAK.split(source[max(at - CONTEXT, 0) : at])[-1]
    tail = _BREAK.split(source[at + typed : at + typed + CONTEXT])[0]
    start = earlier[-1] if earlier and len(head) == CONTEXT else at - len(head)
    stop = later[-1] if later and len(tail) == CONTEXT else at + typed + len(tail)
    left = source[max([start, *earlier[:1]]) : at].lstrip()
    right = source[at + typed : min([stop, *later[:1]])]
    before = source[start : at - len(left)].lstrip()
    return before, left, right, source[at + typed + len(right) : stop]
