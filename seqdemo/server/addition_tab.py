"""The Addition tab."""

import functools
from typing import Any

import gradio as gr

from seqdemo.addition.adder import Adder
from seqdemo.addition.solvers import ColumnSolver
from seqdemo.server.about import about_fold
from seqdemo.server.parts import example_buttons, fold, listen, model_picker, note, view
from seqdemo.views import limits
from seqdemo.views.i18n import label, t
from seqdemo.views.models import AUTOMATIC, Shelf
from seqdemo.views.render import render

# No bundled model was trained on any of these.
EXAMPLES = ["123+456", "895 + 126 =", "76+948", "99,999,999,999+1"]
MAP_SIDE = 143  # every 7th number below 1,000; 7 shares no factor with 10, so all digits occur


def build(adders: Shelf[Adder], opened: Any) -> None:
    note(
        t(
            "Ask for a sum. A network that has only ever seen examples answers it, and real "
            "arithmetic only marks the answer. Then try a very long sum, and see which model copes."
        ),
        "intro",
    )
    with gr.Row():
        with gr.Column(scale=2, elem_classes="card"):
            with gr.Row(elem_classes="ask"):
                question = gr.Textbox(
                    EXAMPLES[0], label=label("Question"), max_lines=1, elem_id="question"
                )
                ask = gr.Button(label("Add"), variant="primary", scale=0, min_width=90)
            examples = example_buttons(question, EXAMPLES)
            model = model_picker(adders, "addition-model")
        with gr.Column(scale=3, elem_classes="card"):
            answer, comparison = view("answer"), view("comparison")
    with fold(label("Inside the network"), is_open=True):
        inside = view("addition-inside")
    with fold(label("Quiz")):
        with gr.Row(elem_classes="ask"):
            count = gr.Number(20, label=label("Questions"), elem_id="quiz-count", min_width=90)
            digits = gr.Number(3, label=label("Digits"), elem_id="quiz-digits", min_width=90)
            start_quiz = gr.Button(label("Start the quiz"), variant="primary")
        quiz = view("quiz")
    single = [name for name in adders.labels if name != AUTOMATIC]
    with fold(label("Where a model goes wrong")) as errors_fold:
        weakest = "addition-classic" if "addition-classic" in single else single[0]
        mapped = gr.Radio(single, value=weakest, label=label("Model"), elem_id="mapped-model")
        errors = view("errors")
    about_fold(adders, model, "addition-about")

    def show_answer(typed: str, name: str) -> tuple[str, str, str]:
        adder = adders.get(name)
        result = adder.add(limits.check_text(typed, limits.MAX_TEXT))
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
        return (
            render("addition.answer", result),
            render("addition.comparison", rows) if len(rows) > 1 else "",
            render("addition.inside", traces),
        )

    def run_quiz(count: int, digits: int, name: str) -> str:
        return render("addition.quiz", adders.get(name).quiz(count, digits=digits))

    @functools.cache
    def error_map(adder: Adder) -> str:
        limit = 10 ** min(adder.max_digits, 3)
        numbers = range(0, limit, -(-limit // MAP_SIDE))
        return render("addition.errors", adder.errors(numbers), numbers[-1])

    asked = [opened, ask.click, question.submit, model.input, *examples]
    listen(asked, show_answer, [question, model], [answer, comparison, inside])
    listen([start_quiz.click], run_quiz, [count, digits, model], [quiz])
    listen(
        [errors_fold.expand, mapped.input],
        lambda name: error_map(adders.get(name)),
        [mapped],
        [errors],
        job="bulk",
    )
