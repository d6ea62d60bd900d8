"""The Train tab: choose a training, start it, and watch it beside the earlier ones.

No request waits for a training. While one is going, static/train.js asks `watch` for news each
second, so a whole class can wait in line without holding a worker each.
"""

import functools
import io
from collections import ChainMap
from collections.abc import Callable
from importlib.util import find_spec
from inspect import Parameter, Signature, signature
from typing import Any

from seqdemo.errors import InputError, Phrase, check_number
from seqdemo.languages import label
from seqdemo.models.text.vocabulary import split
from seqdemo.training.corpus import plain_blocks
from seqdemo.web import limits
from seqdemo.web.training.experiment import (
    CHOICES,
    RANGES,
    TITLES,
    Experiment,
    has_cell,
    networks,
)
from seqdemo.web.training.job import TrainingJob
from seqdemo.web.training.processes import ServerRuns
from seqdemo.web.training.runs import Runs
from seqdemo.web.views import plots
from seqdemo.web.views.controls import (
    Action,
    Button,
    Change,
    Checkbox,
    Choice,
    Column,
    Download,
    File,
    Fold,
    Number,
    Part,
    Row,
    Slider,
    Stored,
    Tab,
    Text,
    Updates,
    Upload,
    View,
)
from seqdemo.web.views.render import error_view, render, t
from seqdemo.web.views.tabs.parts import cards, note
from seqdemo.web.views.tabs.train_result import pack_model, redraw, try_model

MIN_MINUTES, MAX_MINUTES = 0.25, 5
MIN_CHARACTERS = 1_000
FIRST_TASK = "addition"
FIRST_CHOICES = dict(ChainMap(CHOICES[FIRST_TASK], *CHOICES.values()))
SETTINGS = ["task", "minutes", *FIRST_CHOICES]
TEXT_CONTROLS = ["text", "upload", "upload_problem"]

Handler = Callable[..., Updates]


def tab(kind: type[Runs] = ServerRuns) -> Tab:
    """`kind` says where the networks train."""
    # This finds them without importing them.
    if not kind.in_browser and not all(map(find_spec, ["keras", "tensorflow"])):
        advice = View("intro", html=render("train.without_tensorflow"))
        return Tab("train", label("Train"), [Column([advice], "card")], [])
    intro = t(
        "Watch a small network learn from nothing. Start with the adder, which needs no data, "
        "or give a few pages of text in any language. Then try your model, and take it home."
    )
    if kind.in_browser:
        intro += " " + t("It trains on this device, so your text never leaves it.")
    watching = [View("progress", html=render("train.idle", False, kind.in_browser)), View("runs")]
    trying = [
        View("model_name", html=render("train.model_name", None)),
        Row(
            [
                Text(
                    "query",
                    label("A question or a prompt"),
                    limit=limits.MAX_PROMPT,
                    enabled=False,
                    linked=False,
                ),
                Button("ask", label("Try it"), enabled=False),
            ],
            "ask",
        ),
        Button("pack", label("Download the model folder"), enabled=False),
        Download("download"),
        View("usage"),
    ]
    parts = [
        note("intro", intro, "intro"),
        cards(_ordering(kind.in_browser), watching),
        View("gradients"),
        cards(trying, [note("reply", t("Train a model first."))]),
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
        Action(handler=switch_task, on=["task"], at_start=True),
        Action(handler=offer_cells, on=["task", "recipe"], at_start=True),
        Action(handler=read_corpus, on=["upload"], shows=["upload_problem"], at_start=True),
        Action(handler=supplied(show_command), on=SETTINGS, shows=["command"], at_start=True),
        Action(handler=supplied(start), on=["start"], shows=["problem"], job="train"),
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
            handler=supplied(pack_model),
            on=["pack", "model"],
            shows=["usage", "download"],
            job="train",
            kept=True,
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
            chosen |= _new_defaults(chosen["task"], chosen.pop("defaults"), chosen)
            values["experiment"] = Experiment.of(in_browser=kind.in_browser, **chosen)
        return handler(**values)

    # The page reads a handler's signature to learn what to give it.
    names = [source for name in wanted for source in sources.get(name, [name])]
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY) for name in names]
    supplied.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return supplied


def _ordering(in_browser: bool) -> list[Part]:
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
    network = [
        Choice("cell", label("Kind of cell"), FIRST_CHOICES["cell"], choices=cells),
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
        Upload("upload", label("Or read it from a file"), visible=False),
        View("upload_problem"),
        View("memory_note", html=render("page.note", memory, "hint"), visible=False),
        slider("distance", label("Distance: digits after the letter"), visible=False),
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
    task: str, defaults: object, units: object, layers: object, learning_rate: object, event: str
) -> Updates:
    """Show the task's own controls. A setting that the visitor left alone takes its default."""
    if task not in CHOICES:  # from a mistyped link
        task = FIRST_TASK
    now = {"units": units, "layers": layers, "learning_rate": learning_rate}
    updates = {"task": task, "defaults": task} | _new_defaults(task, defaults, now)
    for name in FIRST_CHOICES:
        if not all(name in choices for choices in CHOICES.values()):
            updates[name] = Change(visible=name in CHOICES[task])
    updates |= dict.fromkeys(TEXT_CONTROLS, Change(visible=task == "text"))
    updates["memory_note"] = Change(visible=task == "memory")
    if task != "text":  # its text stays in the box. A refused file must stop no other task
        updates["upload"] = None
    if task == "memory" and event != "start":  # its whole point is the choice of cell
        updates["network"] = True
    return updates


def _new_defaults(task: str, earlier_task: object, now: dict[str, Any]) -> dict[str, Any]:
    before, after = (CHOICES.get(str(it), FIRST_CHOICES) for it in (earlier_task, task))
    shared = ("units", "layers", "learning_rate")
    return {name: after[name] for name in shared if now[name] == before[name]}


def offer_cells(task: str, recipe: str) -> Updates:
    return {"cell": Change(visible=has_cell(task, recipe))}


def read_corpus(upload: File | None) -> Updates:
    if upload is None:
        return {"upload_problem": ""}
    return {"upload_problem": "", "text": _text_of(upload)}


def _text_of(upload: File) -> str:
    text = upload.text().replace("\r\n", "\n").replace("\r", "\n")  # as the box would
    return _check_corpus(text)


def _check_corpus(text: str) -> str:
    """Count as the training will: 한 in three parts is one, and Gutenberg's notes are none."""
    limits.check_text(text, limits.MAX_TEXT)
    learned = "".join(plain_blocks(io.BytesIO(text.encode()), Phrase("Your text")))
    if len(split(learned.strip(), "char")) < MIN_CHARACTERS:
        raise InputError("Give at least {count:,} characters to learn from.", count=MIN_CHARACTERS)
    return text


def _check_minutes(minutes: object) -> float:
    return check_number("minutes", minutes, MIN_MINUTES, MAX_MINUTES)


def show_command(experiment: Experiment, minutes: object) -> Updates:
    command = experiment.command(_check_minutes(minutes))
    return {"command": render("train.command", experiment.task, command)}


def start(
    runs: Runs, experiment: Experiment, minutes: object, text: str, upload: File | None, nonce: int
) -> Updates:
    """While a file's name is shown, that file is the text: it may be refused, or not yet read."""
    if experiment.task == "text":
        text = _text_of(upload) if upload else _check_corpus(text)
    else:
        text = ""
    try:
        number = runs.start(experiment, _check_minutes(minutes), text, nonce)
    except InputError as error:  # the runs that it speaks of may come from a duplicate of this tab
        going = {"run": job.number, "blocked": True} if (job := runs.going) else {}
        return {"problem": error_view(error), **going, **redraw()}
    return {"problem": "", "run": number, **redraw()}


def stop(runs: Runs) -> Updates:
    runs.stop()
    return redraw()


def remove(runs: Runs, pick: object) -> Updates:
    if job := runs.find(pick):
        runs.remove(job)
    return {"problem": "", **redraw()}


def watch(
    runs: Runs, run: object, started: object, drawn: object, blocked: object, event: str
) -> Updates:
    # Read once, and first. If a run ends while this draws, the page then asks once more.
    states = {job: job.state for job in runs.jobs}
    going = any(state not in ("done", "failed") for state in states.values())
    chosen = next((job for job in states if job.number == run), next(reversed(states), None))
    finished = [job for job, state in states.items() if state == "done"]
    model = chosen if chosen in finished else next(reversed(finished), None)

    if chosen:
        alike = [job for job in states if job.experiment.task == chosen.experiment.task]
        progress = _progress(chosen, states[chosen], alike, going)
    else:
        alike, forgotten = [], isinstance(started, int) and started > runs.started
        progress = render("train.idle", forgotten, runs.in_browser)
    summary = [[job.number, state] for job, state in states.items()]
    if event == "tick" and summary == drawn:  # leave the buttons alone under the visitor's finger
        return {"progress": progress}
    return {
        **({"problem": "", "blocked": False} if blocked and not going else {}),
        "progress": progress,
        "runs": render("train.runs", states, chosen) if states else "",
        "gradients": _gradients([job for job in alike if job in finished], chosen),
        "model_name": render("train.model_name", model),
        "model": model and model.number,
        "started": runs.started,
        "drawn": summary,
        "start": Change(enabled=not going),
        "stop": Change(enabled=going and "saving" not in states.values()),
        **dict.fromkeys(["query", "ask", "pack"], Change(enabled=model is not None)),
    }


def _progress(job: TrainingJob, state: str, alike: list[TrainingJob], going: bool) -> str:
    plot = plots.losses({it.number: it.curve for it in alike}, job.number)
    error = error_view(job.error) if state == "failed" and job.error else ""
    return render("train.progress", job, state, job.place_in_line, error, plot, going)


def _gradients(jobs: list[TrainingJob], chosen: TrainingJob | None) -> str:
    if chosen is None or not any(job.gradients for job in jobs):
        return ""

    def plot(moment: str) -> plots.Plot | None:
        sizes = {job.number: list(enumerate(job.gradients.get(moment, ()))) for job in jobs}
        return plots.plot(plots.lines_of(sizes, chosen.number))

    return render("train.gradients", jobs, plot("before training"), plot("after training"))
