"""The Train tab."""

import io
from collections.abc import Iterator

from seqdemo.addition.adder import Adder
from seqdemo.errors import InputError, check_number
from seqdemo.store.history import Point
from seqdemo.textfiles import read_blocks
from seqdemo.views import limits
from seqdemo.views.controls import (
    Action,
    Button,
    Change,
    Choice,
    Download,
    File,
    Row,
    Slider,
    Tab,
    Text,
    Updates,
    Upload,
    View,
)
from seqdemo.views.i18n import label, t
from seqdemo.views.render import render
from seqdemo.views.tabs.parts import cards, note
from seqdemo.views.training_job import TrainingJob
from seqdemo.views.visitors import Visitor

MIN_MINUTES, MAX_MINUTES = 0.25, 5
MIN_CHARACTERS = 1_000
FIRST_SUM = "27+66"


def tab() -> Tab:
    intro = t(
        "Watch a small network learn from nothing. Start with the adder, which needs no data, "
        "or give a few pages of text in any language. Then try your model, and take it home."
    )
    tasks = [(label("An adder of two-digit numbers"), "addition"), (label("A text model"), "text")]
    controls = [
        Choice("task", label("What to train"), "addition", choices=tasks),
        Text("text", label("Your text"), lines=4, max_lines=6, visible=False, linked=False),
        Upload("upload", label("Or read it from a file"), visible=False),
        View("upload_problem"),
        Slider(
            "minutes", label("Minutes at most"), 1, low=MIN_MINUTES, high=MAX_MINUTES, step=0.25
        ),
        Row(
            [Button("start", label("Start training"), primary=True), Button("stop", label("Stop"))]
        ),
    ]
    trying = [
        Row(
            [
                Text("query", label("A sum or a prompt"), FIRST_SUM, limit=limits.MAX_PROMPT),
                Button("ask", label("Try it")),
            ],
            "ask",
        ),
        Button("pack", label("Download the model folder")),
        Download("download"),
    ]
    parts = [
        note("intro", intro, "intro"),
        cards(controls, [View("progress", html=render("train.progress", [], "idle"))]),
        cards(trying, [note("reply", t("Train a model first."))]),
    ]
    actions = [
        Action(handler=switch_task, on=["task"], at_start=True),
        Action(handler=read_corpus, on=["upload"], shows=["upload_problem"]),
        Action(handler=train, on=["start"], shows=["progress"], job="train"),
        Action(handler=stop, on=["stop"]),
        Action(handler=try_model, on=["ask", "query.enter"], shows=["reply"]),
        Action(handler=pack_model, on=["pack"], shows=["reply", "download"]),
    ]
    return Tab("train", label("Train"), parts, actions)


def switch_task(task: str, event: str) -> Updates:
    shown = Change(visible=task == "text")
    query = {"query": "" if task == "text" else FIRST_SUM} if event == "task" else {}
    return {"text": shown, "upload": shown, **query}


def read_corpus(upload: File | None) -> Updates:
    if upload is None:
        return {"upload_problem": ""}
    text = "".join(read_blocks(io.BytesIO(upload.content), upload.name))
    return {"upload_problem": "", "text": limits.check_text(text, limits.MAX_TEXT)}


def train(visitor: Visitor, task: str, text: str, minutes: float) -> Iterator[Updates]:
    minutes = check_number("minutes", minutes, MIN_MINUTES, MAX_MINUTES)
    task, text = ("text", text) if task == "text" else ("addition", "")
    if task == "text" and len(text) < MIN_CHARACTERS:
        raise InputError("Give at least {count:,} characters to learn from.", count=MIN_CHARACTERS)
    curve: list[Point] = []
    yield {"progress": render("train.progress", curve, "running"), "download": None}
    for point in visitor.own(TrainingJob).run(task, text, minutes):
        curve.append(point)
        yield {"progress": render("train.progress", curve, "running")}
    yield {"progress": render("train.progress", curve, "done")}


def stop(visitor: Visitor) -> Updates:
    visitor.own(TrainingJob).stop()
    return {}


def try_model(visitor: Visitor, query: str) -> Updates:
    model = visitor.own(TrainingJob).model()
    if isinstance(model, Adder):
        return {"reply": render("addition.answer", model.add(query))}
    written = model.generate(query, length=300)
    return {"reply": render("text.opening", query, written.unknown, written.tokens)}


def pack_model(visitor: Visitor) -> Updates:
    archive = File("my-model.zip", visitor.own(TrainingJob).archive())
    return {"reply": render("train.packed"), "download": archive}
