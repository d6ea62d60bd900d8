"""The Addition tab."""

import functools

from seqdemo.addition.adder import Adder
from seqdemo.addition.solvers import ColumnSolver
from seqdemo.views.controls import (
    Action,
    Button,
    Choice,
    Fold,
    Number,
    Row,
    Tab,
    Text,
    Updates,
    View,
)
from seqdemo.views.i18n import label, t
from seqdemo.views.models import AUTOMATIC, Models
from seqdemo.views.render import render
from seqdemo.views.tabs import about
from seqdemo.views.tabs.parts import cards, examples, model_picker, note

# No bundled model was trained on any of these.
EXAMPLES = ["123+456", "895 + 126 =", "76+948", "99,999,999,999+1"]
MAP_SIDE = 143  # every 7th number below 1,000; 7 shares no factor with 10, so all digits occur


def tab(models: Models) -> Tab:
    single = _single_models(models)
    weakest = "addition-classic" if "addition-classic" in single else single[0]
    intro = t(
        "Ask for a sum. A network that has only ever seen examples answers it, and real "
        "arithmetic only marks the answer. Then try a very long sum, and see which model copes."
    )
    question = Text("question", label("Question"), EXAMPLES[0])
    quiz_options = [
        Number("count", label("Questions"), 20),
        Number("digits", label("Digits"), 3),
        Button("start_quiz", label("Start the quiz"), primary=True),
    ]
    mapped = Choice("mapped", label("Model"), weakest, choices=[(name, name) for name in single])
    parts = [
        note("intro", intro, "intro"),
        cards(
            [
                Row([question, Button("add", label("Add"), primary=True)], "ask"),
                examples("question", EXAMPLES),
                model_picker(models.adders),
            ],
            [View("answer"), View("comparison")],
        ),
        Fold("inside", label("Inside the network"), value=True, parts=[View("traces")]),
        Fold("quiz", label("Quiz"), parts=[Row(quiz_options, "ask"), View("score")]),
        Fold("errors", label("Where a model goes wrong"), parts=[mapped, View("map")]),
        about.FOLD,
    ]
    asked = ["add", "question.enter", "question.example", "model"]
    actions = [
        Action(
            handler=show_answer, on=asked, shows=["answer", "comparison", "traces"], at_start=True
        ),
        Action(handler=run_quiz, on=["start_quiz", "count.enter", "digits.enter"], shows=["score"]),
        Action(handler=show_map, on=["mapped"], shows=["map"], at_start=True, job="bulk"),
        about.action(models.adders),
    ]
    return Tab("addition", label("Addition"), parts, actions)


def show_answer(models: Models, question: str, model: str) -> Updates:
    adders, single = models.adders, _single_models(models)
    adder = adders.get(model)
    result = adder.add(question)
    asked = result.question
    others = {
        n: adders.get(n)
        for n in single
        if n != result.model and asked.digits <= adders.get(n).max_digits
    }
    answers = {result.model: result} | {n: other.add(asked) for n, other in others.items()}
    rows = [(n, answers.get(n)) for n in single]
    # The model that answered comes first. The column network's carry is always worth a look.
    traces = {result.model: adder.trace(asked)} | {
        n: other.trace(asked)
        for n, other in others.items()
        if isinstance(other.solvers[0], ColumnSolver)
    }
    return {
        "answer": render("addition.answer", result),
        "comparison": render("addition.comparison", rows) if len(rows) > 1 else "",
        "traces": render("addition.inside", traces),
    }


def run_quiz(models: Models, count: int, digits: int, model: str) -> Updates:
    return {"score": render("addition.quiz", models.adders.get(model).quiz(count, digits=digits))}


def show_map(models: Models, mapped: str) -> Updates:
    return {"map": _error_map(models.adders.get(mapped))}


@functools.cache
def _error_map(adder: Adder) -> str:
    limit = 10 ** min(adder.max_digits, 3)
    numbers = range(0, limit, -(-limit // MAP_SIDE))
    return render("addition.errors", adder.errors(numbers), numbers[-1])


def _single_models(models: Models) -> list[str]:
    return [name for name in models.adders.labels if name != AUTOMATIC]
