"""The live drawing in "How it works": the visitor's input, on its way through the network."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from seqdemo.models.addition.flow import follow_question
from seqdemo.models.flow import Flow, Stage, Track
from seqdemo.models.spacing.tags import DEFAULT_THRESHOLD
from seqdemo.models.text.flow import follow_prompt
from seqdemo.proofreader.deciding.decisions import Options
from seqdemo.proofreader.explaining.flow import follow_gap
from seqdemo.proofreader.explaining.results import Spaced
from seqdemo.web.views import sources, stages
from seqdemo.web.views.controls import Action, Stored, Updates, View
from seqdemo.web.views.desks import Desk
from seqdemo.web.views.models import Models
from seqdemo.web.views.render import render, t
from seqdemo.web.views.review import Review
from seqdemo.web.views.tabs import cell
from seqdemo.web.views.tabs.proofreading import start_over
from seqdemo.web.views.visitors import Visitor

COLUMNS, WIDE_COLUMNS = 16, 8  # tokens side by side: single characters, or longer ones
CONTROLS = [
    View("drawing"),
    # {"at": [a token for each track], "from": [where each window starts], "of": the input's mark}
    Stored("followed"),
    Stored("opened", value=""),  # the name of a stage
    Stored("opened_unit"),  # a cell of that stage, counted from 1
]
CLICKS = [control.name for control in CONTROLS[1:]]
# Drawn while the visitor's own input can't be.
EXAMPLE_KOREAN, EXAMPLE_ENGLISH = "오늘 날씨가 참좋네요", "tobeornottobe"


def of_sums(on: Sequence[str], builds_on: Callable[..., Any]) -> Action:
    return replace(_action(draw_sum, *on), builds_on=builds_on, replay_on=["answer.back"])


def of_prompts() -> Action:
    return _action(draw_prompt, "prompt", "model")


def of_spacing() -> Action:
    return _action(draw_spacing, "ticket")


def _action(handler: Callable[..., Updates], *on: str) -> Action:
    return Action(handler=handler, on=[*on, *CLICKS], shows=["drawing"], at_start=True)


def draw_sum(
    models: Models, model: str, question: str, followed: Any, opened: Any, opened_unit: Any
) -> Updates:
    adder = models.adders.get(model)
    asked = adder.parse(question)
    solver = adder.solver_for(asked)
    picks = Picks.read(followed, _mark(solver.name, str(asked)))
    return _draw(follow_question(solver, asked), solver.name, picks, opened, opened_unit)


def draw_prompt(
    models: Models, model: str, prompt: str, followed: Any, opened: Any, opened_unit: Any
) -> Updates:
    flow, [folder] = follow_prompt(models.writers.get(model), prompt), models.writers.folders(model)
    picks = Picks.read(followed, _mark(flow.tracks[0].first, *flow.tracks[0].tokens))
    return _draw(flow, folder.name, picks, opened, opened_unit)


def draw_spacing(
    models: Models,
    visitor: Visitor,
    model: str,
    ticket: Any,
    followed: Any,
    opened: Any,
    opened_unit: Any,
) -> Updates:
    review, notice = visitor.own(Desk).find(ticket), Markup()
    if ticket and not review:
        return start_over()
    if not (review and len(review.spaced)):
        spacer, options = (
            models.spacers.get(model),
            Options.checked(False, None, DEFAULT_THRESHOLD, ()),
        )
        example = EXAMPLE_KOREAN if spacer.tagger.settings.is_korean else EXAMPLE_ENGLISH
        review = Review(spacer, spacer.space(example), options)
        notice = t("There is no result to follow yet.")
    spacer, spaced = review.spacer, review.spaced
    picks = Picks.read(followed, review.fingerprint)
    index = picks.token(0, range(len(spaced)), _telling_gap(spaced))
    flow = follow_gap(spacer.tagger, spaced, index, review.options, review.verdict(index))
    return _draw(flow, spacer.folder.name, picks, opened, opened_unit, notice)


def _telling_gap(spaced: Spaced) -> int:
    """The first that changed, or else the first with a space."""
    return int(changed[0] if len(changed := spaced.changed) else spaced.tags.argmax())


def _mark(*parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode()):x}"


@dataclass(frozen=True)
class Picks:
    """What was clicked. It lapses with the input that it was clicked in."""

    mark: str
    stored: dict[str, Any]

    @classmethod
    def read(cls, followed: Any, mark: str) -> "Picks":
        holds = isinstance(followed, dict) and followed.get("of", mark) == mark
        return cls(mark, followed if holds else {})

    def token(self, track: int, within: range, usual: int, key: str = "at") -> int:
        numbers = self.stored.get(key)
        number = numbers[track] if isinstance(numbers, list) and track < len(numbers) else None
        return number if type(number) is int and number in within else usual


@dataclass(frozen=True)
class Place:
    """Where a track is looked at. `chosen` and `window` count from the track's first token."""

    track: Track
    chosen: int
    window: range

    @classmethod
    def of(cls, track: Track, number: int, picks: Picks) -> "Place":
        count, first = len(track.tokens), track.first
        chosen = picks.token(number, range(first, first + count), track.chosen) - first
        width = min(count, COLUMNS if max(map(len, track.tokens)) == 1 else WIDE_COLUMNS)
        # The window stays where it was, as far as it can: a click must not move its own column.
        start = picks.token(
            number, range(first, first + count), first + chosen - width // 2, "from"
        )
        start = min(max(start - first, chosen - width + 1, 0), chosen, count - width)
        return cls(track, chosen, range(start, start + width))


def _draw(
    flow: Flow, model: str, picks: Picks, opened: Any, unit: Any, notice: str = ""
) -> Updates:
    places = [Place.of(track, number, picks) for number, track in enumerate(flow.tracks)]

    def follow(place: Place, token: int, recentre: bool = False) -> dict[str, Any]:
        """The values that choose `token`, and leave the other tracks as they are."""
        at = [it.track.first + (token if it is place else it.chosen) for it in places]
        starts = [
            None if recentre and it is place else it.track.first + it.window.start for it in places
        ]
        return {"followed": {"at": at, "from": starts, "of": picks.mark}}

    def unit_of(stage: Stage) -> int:
        is_there = type(unit) is int and 1 <= unit <= stage.values.shape[1]
        return unit - 1 if is_there else stages.liveliest_unit(stage)

    helpers = {"stages": stages, "sources": sources, "draw_cell": cell.draw}
    view = helpers | {"follow": follow, "unit_of": unit_of, "opened": opened, "flow": flow}
    return {"drawing": render("drawing.flow", view, places, model, notice)}
