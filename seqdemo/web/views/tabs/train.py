"""The Train tab: choose a training, start it, and watch it beside the earlier ones.

No request waits for a training. While one is going, static/train.js asks `watch` for news each
second, so a whole class can wait in line without holding a worker each.
"""

import functools
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from inspect import Parameter, Signature, signature
from typing import Any

from seqdemo import terminal
from seqdemo.errors import InputError
from seqdemo.languages import label
from seqdemo.web import limits
from seqdemo.web.training.experiment import OTHER_TEXT, Experiment
from seqdemo.web.training.processes import ServerRuns
from seqdemo.web.training.runs import Runs
from seqdemo.web.views.controls import (
    Action,
    Button,
    Column,
    Download,
    File,
    Fold,
    Row,
    Stored,
    Tab,
    Text,
    Updates,
    View,
)
from seqdemo.web.views.render import error_view, render, t
from seqdemo.web.views.tabs.parts import cards, note
from seqdemo.web.views.tabs.train_corpus import corpus_for, read_corpus
from seqdemo.web.views.tabs.train_progress import watch
from seqdemo.web.views.tabs.train_result import finished, offer_model, redraw, try_model
from seqdemo.web.views.tabs.train_settings import (
    FIRST_CHOICES,
    FIRST_TASK,
    check_minutes,
    controls,
    new_defaults,
    offer_cells,
    show_command,
    switch_task,
)

SETTINGS = ["task", "minutes", *FIRST_CHOICES]

Handler = Callable[..., Updates]


def tab(kind: type[Runs] = ServerRuns, for_owner: bool = False) -> Tab:
    """`kind` says where the networks train. Only a page `for_owner` may show the server's paths."""
    # This finds them without importing them.
    if not kind.in_browser and not all(map(find_spec, ["keras", "tensorflow"])):
        command = terminal.install_command("train")
        if not for_owner:
            terminal.note(f"The Train tab needs Keras and TensorFlow. Run: {command}")
        advice = View("intro", html=render("train.without_tensorflow", for_owner and command))
        return Tab("train", label("Train"), [Column([advice], "card")], [])
    intro = t(
        "Watch a small network learn from nothing. Start with the adder, which needs no data, "
        "or give a few pages of text in any language. Then try your model, and take it home."
    )
    if kind.in_browser:
        intro += " " + t("It trains on this device, so your text never leaves it.")
    asking = label("A question or a prompt, or a line to space")
    watching = [
        View("progress", html=render("train.idle", False, kind.in_browser)),
        Row(
            [
                Text("query", asking, limit=limits.MAX_PROMPT, visible=False, linked=False),
                Button("ask", label("Try it"), visible=False),
            ],
            "ask",
        ),
        View("reply", visible=False),
        Row(
            [
                Download("download", visible=False),
                Button("more", label("Train more"), visible=False),
            ]
        ),
        View("more_problem"),
        View("curves"),
        View("runs"),
        View("usage", visible=False),
    ]
    parts = [
        note("intro", intro, "intro"),
        cards(controls(kind.in_browser), watching),
        View("gradients"),
        Fold("terminal", label("The same training as a command"), parts=[View("command")]),
        Stored("defaults", value=FIRST_TASK),  # the task whose defaults the settings began from
        Stored("run", linked=False),  # the number of the run that the visitor is looking at
        Stored("model", linked=False),  # the number of the finished run that can be tried
        Stored("started", value=0, linked=False),  # how many runs the page has heard of
        Stored("blocked", linked=False),  # whether the problem shown is a run that is still going
        Stored("drawn", linked=False),  # the states of the runs, as the page shows them
        Stored("suggested", linked=False),  # the query, if the page and not the visitor wrote it
    ]
    return Tab("train", label("Train"), parts, _actions(functools.partial(_supplied, kind)))


def _actions(supplied: Callable[[Handler], Handler]) -> list[Action]:
    return [
        Action(handler=switch_task, on=["task", "starter"], at_start=True),
        Action(handler=offer_cells, on=["task", "recipe"], at_start=True),
        Action(handler=read_corpus, on=["upload"], shows=["upload_problem"], at_start=True),
        Action(handler=supplied(show_command), on=SETTINGS, shows=["command"], at_start=True),
        Action(handler=supplied(start), on=["start"], shows=["problem"], job="train"),
        Action(handler=supplied(train_more), on=["more"], shows=["more_problem"], job="train"),
        Action(handler=supplied(stop), on=["stop"], job="train"),
        Action(handler=supplied(remove), on=["runs"], job="train"),
        Action(
            handler=supplied(watch), on=["run", "drawn", "tick"], shows=["progress"], at_start=True
        ),
        Action(
            handler=supplied(try_model),
            on=["ask", "query.enter", "model"],
            shows=["reply"],
            at_start=True,
            job="train",
            kept=True,
        ),
        Action(
            handler=supplied(offer_model),
            on=["model"],
            shows=["usage", "download"],
            at_start=True,
            job="train",
        ),
    ]


def _supplied(kind: type[Runs], handler: Handler) -> Handler:
    """A handler may take the visitor's `runs`, and the settings as a checked `experiment`."""
    sources = {"runs": ["visitor"], "experiment": ["task", "defaults", *FIRST_CHOICES]}
    wanted = signature(handler).parameters

    @functools.wraps(handler)
    def supplied(**values: Any) -> Updates:
        if "runs" in wanted:
            values["runs"] = kind.of(values.pop("visitor"))
        if "experiment" in wanted:
            chosen = {name: values.pop(name) for name in sources["experiment"]}
            # The task may have changed so lately that `switch_task` has yet to answer.
            chosen |= new_defaults(chosen["task"], chosen.pop("defaults"), chosen)
            values["experiment"] = Experiment.of(in_browser=kind.in_browser, **chosen)
        return handler(**values)

    # The page reads a handler's signature to learn what to give it.
    names = [source for name in wanted for source in sources.get(name, [name])]
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY) for name in names]
    supplied.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return supplied


def start(
    runs: Runs, experiment: Experiment, minutes: object, text: str, upload: File | None, nonce: int
) -> Updates:
    corpus = corpus_for(experiment, text, upload)
    return _begin(runs, "problem", experiment, check_minutes(minutes), corpus, nonce)


def train_more(runs: Runs, model: object, minutes: object, text: str, nonce: int) -> Updates:
    """A new run goes on from a finished one's weights. No run keeps its text, but the box does."""
    job = finished(runs, model)
    if job is None or job.kept is None:
        return redraw()
    corpus = text if job.experiment.needs_text else ""
    if len(corpus) != job.characters:
        raise InputError(OTHER_TEXT)
    experiment = replace(job.experiment, first_step=job.kept.step)
    order = experiment, check_minutes(minutes), corpus, nonce, job.archive
    return _begin(runs, "more_problem", *order)


def _begin(runs: Runs, view: str, *order: Any) -> Updates:
    """A refusal is shown in `view`, which is beside the button that was pressed."""
    updates = {"problem": "", "more_problem": "", **redraw()}
    try:
        return updates | {"run": runs.start(*order)}
    except InputError as error:  # the runs that it speaks of may come from a duplicate of this tab
        going = {"run": job.number, "blocked": True} if (job := runs.going) else {}
        return updates | going | {view: error_view(error)}


def stop(runs: Runs) -> Updates:
    runs.stop()
    return redraw()


def remove(runs: Runs, pick: object) -> Updates:
    if job := runs.find(pick):
        runs.remove(job)
    return {"problem": "", "more_problem": "", **redraw()}
