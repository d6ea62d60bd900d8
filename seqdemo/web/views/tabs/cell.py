"""The "Inside the cell" view, which the Addition and Text tabs share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seqdemo.errors import check_whole_number
from seqdemo.languages import label
from seqdemo.store.history import Cell
from seqdemo.web.views.controls import Number, Part, Row, Stored, Updates, View
from seqdemo.web.views.render import render

CHOOSERS = ["follows", "layer", "unit"]  # the controls that choose a cell


@dataclass(frozen=True)
class Chosen:
    layer: int  # both count from 0
    unit: int


def controls() -> list[Part]:
    return [
        View("suggested"),
        # A suggested cell goes by what it follows, so that the choice carries over to another
        # model. Typing a number empties this.
        Stored("follows", value="anything"),
        Row([Number("layer", label("Layer"), 1), Number("unit", label("Cell number"), 1)], "ask"),
        Stored("step", value=1),  # cell.js moves it, and asks for nothing when it does
    ]


def choose(
    suggested: Sequence[Cell], shape: Sequence[int], follows: object, layer: object, unit: object
) -> Chosen:
    """`shape` is that of [layer, step, unit]."""
    if follows:
        candidates = [cell for cell in suggested if cell.follows == follows] or suggested
        return Chosen(candidates[0].layer, candidates[0].unit) if candidates else Chosen(0, 0)
    layers, _, units = shape
    return Chosen(
        check_whole_number("layer", layer, 1, layers) - 1,
        check_whole_number("cell", unit, 1, units) - 1,
    )


def updates(suggested: Sequence[Cell], chosen: Chosen, model: str, *drawn: str) -> Updates:
    return {
        "suggested": render("cell.suggested", suggested, chosen),
        "layer": chosen.layer + 1,
        "unit": chosen.unit + 1,
        "gates": render("cell.title", model, chosen) + "".join(drawn),
    }


def draw(
    kind: str,
    values: Mapping[str, np.ndarray],
    inputs: Sequence[str],
    notes: Sequence[tuple[str, Sequence[object]]] = (),
    decoder_from: int | None = None,
    held: tuple[int, Sequence[object]] | None = None,
) -> str:
    """One unit's `values` at each of `inputs`. A note is one more row for the strip.

    Where another view chooses the step, `held` has it, and the values that choose each step.
    """
    terms = dict(values)
    # The two halves of the new state, which the drawing shows on their wires.
    if kind == "lstm":
        terms["kept"] = values["forget_gate"] * values["previous_cell"]
        terms["added"] = values["input_gate"] * values["candidate"]
    elif kind == "gru":
        terms["kept"] = values["update_gate"] * values["previous_output"]
        terms["added"] = (1 - values["update_gate"]) * values["candidate"]
    rounded = {name: along.astype(float).round(2).tolist() for name, along in terms.items()}
    return render("cell.inside", kind, rounded, inputs, notes, decoder_from, held)
