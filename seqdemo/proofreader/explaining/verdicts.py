"""Why a gap has a space in the result, or has none."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from seqdemo.languages import label
from seqdemo.proofreader.deciding.decisions import Options
from seqdemo.proofreader.deciding.judge import kinds_of
from seqdemo.proofreader.explaining.results import Influence, Mark, Spaced
from seqdemo.proofreader.gaps.kinds import Kind
from seqdemo.proofreader.gaps.layout import Layout, is_korean
from seqdemo.proofreader.gaps.markup import find_markup
from seqdemo.proofreader.gaps.prose_gaps import rows_of_syllables
from seqdemo.proofreader.gaps.rules import names_in

REACH = 1_000  # characters to either side that are read again, so that a long text costs no more
BARS = 12  # characters to either side whose influence is given


@dataclass(frozen=True)
class Verdict:
    mark: Mark
    following: str  # the character after the gap
    threshold: float
    cause: str | None  # where the networks didn't decide, a sentence on what did
    kind: Kind | None
    influence: Influence | None  # its weights are for the outcome, be that a space or none


def verdict(
    spaced: Spaced, index: int, options: Options, influence_at: Callable[[str, int], Influence]
) -> Verdict:
    mark, *following = spaced.marks(2, index)
    first, last = max(index - REACH, 0), min(index + REACH, len(spaced) - 1)
    start = spaced.gaps["position"][first - 1] if first else 0
    nearby = spaced.source[start : spaced.gaps["position"][last]]

    cause = kind = influence = None
    if mark.decided_by == "network" and mark.tag != (mark.probability > options.threshold):
        cause = label("A change here would not be sure enough.")
    elif mark.decided_by == "network":
        kind = spaced.kind_at(index)
        influence = _for_outcome(influence_at(nearby, index - first), mark.tag)
    elif mark.decided_by == "word list":
        cause = label("Your word list decided: an entry is spaced so.")
    elif mark.decided_by == "writer":
        cause, kind = _left_to_writer(spaced, index, options)
    elif options.keep_spaces and mark.typed:
        cause = label("You chose to keep your spaces.")
    else:
        cause = _rule(Layout(nearby), index - first, spaced.gaps[first:])
    after = "" if mark.ends_line else following[0].character
    return Verdict(mark, after, options.threshold, cause, kind, influence)


def _for_outcome(influence: Influence, space: bool) -> Influence:
    """The nearest characters, weighed for the spacing that the gap got."""
    near = slice(max(influence.position - BARS, 0), influence.position + BARS + 1)
    return dataclasses.replace(
        influence,
        characters=influence.characters[near],
        weights=tuple(weight if space else -weight for weight in influence.weights[near]),
        position=influence.position - near.start,
    )


def _left_to_writer(spaced: Spaced, index: int, options: Options) -> tuple[str, Kind | None]:
    if not spaced.gaps["korean"][index]:
        return label(
            "This line has spaces already, or may be one word, so it stays as typed."
        ), None
    kind = kinds_of(spaced.gaps, np.array([index]), ~spaced.tags[[index]])[0]
    if kind and kind.space is None:
        return label("Both spacings are allowed here, so the writer's choice stands."), kind
    if kind and kind.name in options.ignore:
        return label("You chose to leave this kind of gap as it is."), kind
    return label("This gap was left to the writer, whose choice stands."), None


def _rule(layout: Layout, index: int, gaps: np.ndarray) -> str:
    """The Spacer records only that some rule decided. This tells which one applies."""

    def touches(spans: list[tuple[int, int]]) -> bool:
        return bool((layout.gaps_within(spans) | layout.gaps_beside(spans))[index])

    if layout.ends_line[index]:
        return label("A rule decided: line ends and tabs stay as they are.")
    if not layout.is_plain[index]:
        return label("A rule decided: wide gaps and special spaces stay as they are.")
    if not gaps["korean"][index]:
        return label(
            "A rule decided: addresses, code, numbers and unknown characters stay as they are."
        )
    if not layout.in_lines_with(is_korean(layout.codes))[index]:
        return label("A rule decided: a line without Korean stays as it is.")
    markup = find_markup(layout.view)
    if touches(names_in(layout, gaps["unaided"][: len(layout)] > 0, markup)):
        return label("A rule decided: addresses and paths stay as they are.")
    if touches(markup):
        return label("A rule decided: tags, code and placeholders stay as they are.")
    if rows_of_syllables(layout, layout.typed)[index]:
        return label("A rule decided: a row of single syllables stays as it is.")
    return label("A rule decided: numbers, foreign words and signs stay as they are.")
