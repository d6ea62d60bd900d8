"""The Addition tab."""

import functools
from collections.abc import Iterator, Mapping

import numpy as np

from seqdemo.languages import label
from seqdemo.models.addition.adder import Adder
from seqdemo.models.addition.results import Answer, DecoderTrace
from seqdemo.models.addition.solvers import ColumnSolver
from seqdemo.models.text.writer import choose_seed
from seqdemo.web.views.controls import (
    Action,
    Button,
    Column,
    Fold,
    Number,
    Row,
    Stored,
    Tab,
    Text,
    Updates,
    View,
)
from seqdemo.web.views.model_names import model_line
from seqdemo.web.views.models import Models
from seqdemo.web.views.render import render, t, visible
from seqdemo.web.views.scribe import in_bursts
from seqdemo.web.views.tabs import about, attention, cell, drawing
from seqdemo.web.views.tabs.parts import examples, model_picker, note
from seqdemo.web.views.titles import TITLES

# No bundled model was trained on any of these.
EXAMPLES = ["123+456", "895 + 126 =", "76+948", "99,999,999,999+1"]
# Every 47th and every 7th number below 1,000. Neither shares a factor with 10, so all digits occur.
MAP_SIDES = (22, 143)
WEAKEST = "addition-classic"  # its map has the most to show


def tab(models: Models) -> Tab:
    single = list(models.adders.singles)
    has_attention = bool(attention.compared(models))
    intro = t(
        "Ask for a sum. A network that has only ever seen examples answers it, and real "
        "arithmetic only marks the answer. Then try a very long sum, and see which model copes."
    )
    # The tab must not open on an error where its model takes fewer digits, as a tutorial's does.
    digits = min(3, models.adders.singles[single[0]].config.settings.get("digits", 3))
    offered = EXAMPLES if digits == 3 else [f"{'75'[-digits:]}+{'68'[-digits:]}"]
    question = Text("question", label("Question"), offered[0])
    quiz_options = [
        Number("count", label("Questions"), 20),
        Number("digits", label("Digits"), digits),
        Button("start_quiz", label("Start the quiz"), primary=True),
    ]
    asking = [
        Row([question, Button("add", label("Add"), primary=True)], "ask"),
        examples("question", offered),
        View("answer"),
    ]
    choosing = [
        # The comparison is the one list of models, so it stands in for their picker.
        model_picker(models.adders, visible=False),
        View("comparison", html=_comparison(models, None)),
        View("model_line"),
    ]
    parts = [
        note("intro", intro, "intro"),
        Row([Column(asking, "card", width=3), Column(choosing, "card", width=2)]),
        Fold("inside", label("Inside the network"), value=True, parts=[View("traces")]),
        Fold("cell", label("Inside the cell"), parts=[*cell.controls(), View("gates")]),
        *([attention.fold()] if has_attention else []),
        Fold("quiz", label("Quiz"), parts=[Row(quiz_options, "quiz"), View("score")]),
        Fold("errors", label("Where a model goes wrong"), parts=[View("map")]),
        about.FOLD,
        Stored("decoder_step", value=1),  # addition.js moves it
        Stored("quiz_seed"),
    ]
    asked = ["add", "question.enter", "question.example", "model"]
    actions = [
        Action(
            handler=show_answer,
            on=asked,
            shows=["answer", "comparison", "traces"],
            at_start=True,
            kept=True,
            notes=["decoder_step"],
        ),
        Action(handler=describe_model, on=["model"], shows=["model_line"], at_start=True),
        Action(
            handler=show_cell,
            on=[*asked, *cell.CHOOSERS],
            shows=["gates", "suggested"],
            at_start=True,
            builds_on=show_answer,
        ),
        *(attention.actions() if has_attention else []),
        Action(
            handler=run_quiz,
            on=["start_quiz", "count.enter", "digits.enter"],
            shows=["score"],
            kept=True,
            notes=["quiz_seed"],
        ),
        Action(handler=show_map, on=["model"], shows=["map"], at_start=True, job="bulk"),
        drawing.of_sums(on=asked, builds_on=show_answer),
        about.action(models.adders),
    ]
    return Tab("addition", label("Addition"), parts, actions)


def show_answer(models: Models, question: str, model: str) -> Updates:
    adder = models.adders.get(model)
    result = adder.add(question)
    asked, others = result.question, _other_adders(models, result)
    answers = {result.model: result} | {n: other.add(asked) for n, other in others.items()}
    # The model that answered comes first. The column network's carry is always worth a look.
    traces = {result.model: adder.trace(asked)} | {
        n: other.trace(asked)
        for n, other in others.items()
        if isinstance(other.solvers[0], ColumnSolver)
    }
    return {
        "answer": render("addition.answer", result),
        "comparison": _comparison(models, answers),
        "traces": render("addition.inside", traces),
    }


def _comparison(models: Models, answers: Mapping[str, Answer] | None) -> str:
    offered = models.adders.labels
    names = sorted(offered, key=[*TITLES, *offered].index)  # twins side by side
    return render("addition.comparison", names, models.adders.singles, answers) if names[1:] else ""


def _other_adders(models: Models, answer: Answer) -> dict[str, Adder]:
    """Those that could have answered too."""
    others = {n: models.adders.get(n) for n in models.adders.singles if n != answer.model}
    return {n: other for n, other in others.items() if answer.question.digits <= other.max_digits}


def describe_model(models: Models, model: str) -> Updates:
    return {"model_line": model_line(models.adders, model)}


def show_cell(
    models: Models, question: str, model: str, follows: object, layer: object, unit: object
) -> Updates:
    answer = models.adders.get(model).add(question)
    adder = models.adders.get(answer.model)
    trace = adder.trace(answer.question)
    if not isinstance(trace, DecoderTrace):
        others = _other_adders(models, answer)
        fitting = [n for n in others if not isinstance(others[n].solvers[0], ColumnSolver)]
        return {"suggested": "", "gates": render("addition.no_gates", answer.model, fitting)}
    suggested = _telling_cells(adder)
    chosen = cell.choose(suggested, trace.decoder.values["output"].shape, follows, layer, unit)
    # A two-way encoder reads in no one order, so of such a network only the decoder is shown.
    parts = [trace.decoder] if trace.backwards else [trace.encoder, trace.decoder]
    read = "" if trace.backwards else trace.read
    units = [part.unit(chosen.layer, chosen.unit) for part in parts]
    values = {term: np.concatenate([unit[term] for unit in units]) for term in units[0]}
    notes = [
        (t("writes"), [""] * len(read) + [visible(digit) for digit in trace.written]),
        (t("True carry"), [""] * len(read) + [str(carry) for carry in trace.true_carries]),
    ]
    inputs = f"{read} {trace.written[:-1]}"  # the decoder starts from a space
    drawn = cell.draw(trace.decoder.cell, values, inputs, notes, len(read) or None)
    return cell.updates(suggested, chosen, answer.model, drawn)


_telling_cells = functools.cache(Adder.telling_cells)


def run_quiz(models: Models, count: int, digits: int, model: str, quiz_seed: int | None) -> Updates:
    seed = choose_seed(quiz_seed)
    answers = models.adders.get(model).quiz(count, digits=digits, seed=seed)
    return {"score": render("addition.quiz", answers), "quiz_seed": seed}


def show_map(models: Models, model: str) -> Iterator[Updates]:
    """A coarse map at once, while the fine one is worked out."""
    adder = models.adders.get(model)
    limit = 10 ** min(adder.max_digits, 3)
    mapped = models.adders.folders(model)[0].name  # the automatic choice, for such short numbers
    weakest = WEAKEST if WEAKEST in models.adders.singles and mapped != WEAKEST else None
    for side in MAP_SIDES:
        numbers, rows = range(0, limit, -(-limit // side) | 1), []
        for burst in in_bursts(_error_row(adder, numbers, row) for row in range(len(numbers))):
            rows += burst
            yield {}  # on the static site, all else waits until a handler yields
        yield {"map": render("addition.errors", mapped, np.concatenate(rows), numbers[-1], weakest)}


@functools.cache
def _error_row(adder: Adder, numbers: range, row: int) -> np.ndarray:
    return adder.errors(numbers, slice(row, row + 1))
