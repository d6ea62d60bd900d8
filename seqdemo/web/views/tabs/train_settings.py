"""The Train tab's left half: the controls that choose a training, and its command."""

from collections import ChainMap
from typing import Any

from seqdemo.errors import check_number
from seqdemo.languages import label
from seqdemo.web import limits
from seqdemo.web.training.experiment import (
    CHOICES,
    RANGES,
    STARTERS,
    SWITCHES,
    TITLES,
    Experiment,
    has_cell,
    needs_text,
    networks,
)
from seqdemo.web.views.controls import (
    Button,
    Change,
    Checkbox,
    Choice,
    Fold,
    Number,
    Part,
    Row,
    Slider,
    Text,
    Updates,
    Upload,
    View,
)
from seqdemo.web.views.render import render, t

MIN_MINUTES, MAX_MINUTES = 0.25, 5
FIRST_TASK = "addition"
FIRST_CHOICES = dict(ChainMap(CHOICES[FIRST_TASK], *CHOICES.values()))
TEXT_CONTROLS = ["text", "upload", "upload_problem"]


def controls(in_browser: bool) -> list[Part]:
    def slider(name: str, words: str, visible: bool = True) -> Slider:
        low, high = RANGES[name]
        return Slider(name, words, FIRST_CHOICES[name], low=low, high=high, step=1, visible=visible)

    tasks = [(title, task) for task, title in TITLES.items()]
    recipes = [(title, name) for name, title in networks(in_browser).items()]
    cells = [(label("Simple RNN"), "rnn"), ("GRU", "gru"), ("LSTM", "lstm")]
    memory = t(
        "The network reads a letter, then many digits, and must name the letter. "
        "Train a simple RNN and then an LSTM, and see why gates exist."
    )
    spacing = t(
        "The network reads a line without its spaces, and tags each character that a space should "
        "follow. Each of the three parts below lets it see what comes next. Switch them off and "
        "train again, to see why a tagger must read ahead."
    )
    starters = [(title, name) for name, title in STARTERS.items()]
    network = [
        Row([slider("units", label("Units")), slider("layers", label("Layers"))]),
        Number("learning_rate", label("Learning rate"), FIRST_CHOICES["learning_rate"]),
        slider("digits", label("Digits in each number")),
        Checkbox("reverse_input", label("Read the question backwards")),
    ]
    return [
        Choice("task", label("What to train"), FIRST_TASK, choices=tasks),
        Choice(
            "recipe",
            label("Kind of network"),
            FIRST_CHOICES["recipe"],
            choices=recipes,
            visible=False,
        ),
        View("spacing_note", html=render("page.note", spacing, "hint"), visible=False),
        Choice(
            "starter",
            label("Text to learn from"),
            FIRST_CHOICES["starter"],
            choices=starters,
            visible=False,
        ),
        # `start` checks its length, because another task must not be refused over it.
        Text(
            "text",
            label("Your text"),
            lines=4,
            max_lines=6,
            limit=limits.MAX_UPLOAD_BYTES,
            visible=False,
            linked=False,
        ),
        Upload("upload", label("Or read it from a text or Word file"), visible=False),
        View("upload_problem"),
        View("memory_note", html=render("page.note", memory, "hint"), visible=False),
        slider("distance", label("Distance: digits after the letter"), visible=False),
        Choice("cell", label("Kind of cell"), FIRST_CHOICES["cell"], choices=cells),
        *(Checkbox(name, words, True, visible=False) for name, words in SWITCHES.items()),
        Fold("network", label("Change the network"), parts=network),
        Slider(
            "minutes", label("Minutes at most"), 1, low=MIN_MINUTES, high=MAX_MINUTES, step=0.25
        ),
        Row(
            [
                Button("start", label("Start training"), primary=True),
                Button("stop", label("Stop"), enabled=False),
            ]
        ),
        View("problem"),
    ]


def switch_task(
    task: str, starter: str, defaults: object, units: object, layers: object, learning_rate: object
) -> Updates:
    """Show the task's own controls. A setting that the visitor left alone takes its default."""
    if task not in CHOICES:  # from a mistyped link
        task = FIRST_TASK
    now = {"units": units, "layers": layers, "learning_rate": learning_rate}
    updates = {"task": task, "defaults": task} | new_defaults(task, defaults, now)
    for name in FIRST_CHOICES:
        if name != "cell" and not all(name in choices for choices in CHOICES.values()):
            updates[name] = Change(visible=name in CHOICES[task])
    updates |= dict.fromkeys(TEXT_CONTROLS, Change(visible=needs_text(task, starter)))
    if not needs_text(task, starter):  # the text stays in the box. A refused file must stop nothing
        updates["upload"] = None
    updates["memory_note"] = Change(visible=task == "memory")
    updates["spacing_note"] = Change(visible=task == "spacing")
    return updates


def new_defaults(task: str, earlier_task: object, now: dict[str, Any]) -> dict[str, Any]:
    before, after = (CHOICES.get(str(it), FIRST_CHOICES) for it in (earlier_task, task))
    shared = ("units", "layers", "learning_rate")
    return {name: after[name] for name in shared if now[name] == before[name]}


def offer_cells(task: str, recipe: str) -> Updates:
    return {"cell": Change(visible=has_cell(task if task in CHOICES else FIRST_TASK, recipe))}


def check_minutes(minutes: object) -> float:
    return check_number("minutes", minutes, MIN_MINUTES, MAX_MINUTES)


def show_command(experiment: Experiment, minutes: object) -> Updates:
    command = experiment.command(check_minutes(minutes))
    return {"command": render("train.command", experiment.needs_text, command)}
