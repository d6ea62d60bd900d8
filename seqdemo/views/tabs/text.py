"""The Text tab."""

from collections.abc import Iterator
from typing import Any

from seqdemo.errors import check_whole_number
from seqdemo.text.sampling import Sampling
from seqdemo.text.writer import DEFAULT_LENGTH, DEFAULT_SAMPLING
from seqdemo.views import limits
from seqdemo.views.controls import (
    Action,
    Button,
    Change,
    Column,
    Fold,
    Number,
    Row,
    Slider,
    Tab,
    Text,
    Updates,
    View,
)
from seqdemo.views.i18n import label, t
from seqdemo.views.models import Models
from seqdemo.views.render import render
from seqdemo.views.streams import in_bursts
from seqdemo.views.tabs import about
from seqdemo.views.tabs.parts import cards, examples, model_picker, note

EXAMPLES = ["ROMEO:", "thus", "JULIET:\nWhat moon is this", "The king hath lost his hat"]
# From The Tempest, which the bundled models never read.
PASSAGE = """\
MIRANDA:
O, wonder!
How many goodly creatures are there here!
How beauteous mankind is! O brave new world,
That has such people in't!

PROSPERO:
'Tis new to thee.

ALONSO:
What is this maid with whom thou wast at play?
Your eld'st acquaintance cannot be three hours:
Is she the goddess that hath sever'd us,
And brought us thus together?
"""
TEMPERATURES = (0.3, 0.8, 1.4)


def tab(models: Models) -> Tab:
    intro = t(
        "Give the network a beginning, and it writes on, one token at a time. Move the sliders "
        "and watch the odds of the next token change, or click a token to see what led to it."
    )
    usual = DEFAULT_SAMPLING
    sliders = [
        Slider("temperature", label("Temperature"), usual.temperature, low=0, high=2, step=0.05),
        Slider("top_k", label("Top-k (0 keeps all)"), usual.top_k, low=0, high=50, step=1),
        Slider("top_p", label("Top-p"), usual.top_p, low=0.05, high=1, step=0.01),
        Slider(
            "penalty",
            label("Repetition penalty"),
            usual.repetition_penalty,
            low=1,
            high=3,
            step=0.05,
        ),
    ]
    controls = [
        Text("prompt", label("Prompt"), EXAMPLES[0], lines=2, max_lines=6, limit=limits.MAX_PROMPT),
        Row([Button("write", label("Write"), primary=True), Button("stop", label("Stop"))]),
        examples("prompt", EXAMPLES),
        model_picker(models.writers),
        Row(
            [
                Number("length", label("Length in tokens"), DEFAULT_LENGTH),
                Text("seed", label("Seed"), placeholder=label("random")),
            ]
        ),
    ]
    cell_controls = [
        Text("passage", label("Text to read"), PASSAGE, lines=5, max_lines=8),
        Row([Number("layer", label("Layer"), 1), Number("unit", label("Cell"), 1)]),
        View("telling"),
    ]
    parts = [
        note("intro", intro, "intro"),
        cards(controls, [View("written"), View("influence")]),
        cards(sliders, [View("odds")]),
        Fold(
            "temperatures",
            label("One prompt at three temperatures"),
            parts=[View("three"), Button("again", label("Write three more"))],
        ),
        Fold(
            "cell",
            label("One LSTM cell at a time"),
            parts=[Row([Column(cell_controls, width=2), Column([View("coloured")], width=3)])],
        ),
        Fold("learning", label("Watch it learn"), parts=[View("samples")]),
        about.FOLD,
    ]
    starts = ["write", "prompt.enter", "prompt.example", "model"]
    moved = ["prompt", "model", *(slider.name for slider in sliders)]
    actions = [
        Action(
            handler=write, on=starts, shows=["written"], at_start=True, stop="stop", job="write"
        ),
        Action(handler=show_influence, on=["written"], shows=["influence"]),
        Action(handler=show_odds, on=moved, shows=["odds"], at_start=True),
        Action(
            handler=write_three, on=["again", "model"], shows=["three"], at_start=True, job="write"
        ),
        Action(handler=list_cells, on=["model"], shows=["telling"], at_start=True),
        Action(
            handler=show_cell,
            on=["passage", "layer", "unit", "model"],
            shows=["coloured"],
            at_start=True,
        ),
        Action(handler=show_samples, on=["model"], shows=["samples"], at_start=True),
        about.action(models.writers),
    ]
    return Tab("text", label("Text"), parts, actions)


def write(
    models: Models,
    model: str,
    prompt: str,
    length: int,
    seed: str,
    temperature: float,
    top_k: int,
    top_p: float,
    penalty: float,
) -> Iterator[Updates]:
    writer = models.writers.get(model)
    tokens = writer.stream(
        prompt,
        length=limits.check_length(length),
        sampling=limits.sampling(temperature, top_k, top_p, penalty),
        seed=_read_seed(seed),
    )
    yield {"written": render("text.opening", prompt, writer.unknown(prompt)), "influence": ""}
    for burst in in_bursts(tokens):
        yield {"written": Change(append=render("text.tokens", burst))}


def show_odds(
    models: Models,
    model: str,
    prompt: str,
    temperature: float,
    top_k: int,
    top_p: float,
    penalty: float,
) -> Updates:
    sampling = limits.sampling(temperature, top_k, top_p, penalty)
    candidates = models.writers.get(model).next_tokens(prompt, sampling, count=8)
    return {"odds": render("text.bars", candidates)}


def show_influence(models: Models, model: str, pick: Any) -> Updates:
    # A whole prompt and all that follows it can stand before the token.
    before = limits.check_text(pick, limits.MAX_TEXT)[-limits.MAX_PROMPT :]
    return {"influence": render("text.influence", models.writers.get(model).influence(before))}


def write_three(models: Models, model: str, prompt: str, seed: str) -> Updates:
    writer = models.writers.get(model)
    length = 240 if writer.vocabulary.unit == "char" else 60
    texts = {
        heat: writer.generate(
            prompt, length=length, sampling=Sampling(temperature=heat), seed=_read_seed(seed)
        )
        for heat in TEMPERATURES
    }
    return {"three": render("text.temperatures", texts)}


def list_cells(models: Models, model: str) -> Updates:
    cells = models.writers.folders(model)[0].history().cells
    layer, unit = (cells[0].layer + 1, cells[0].unit + 1) if cells else (1, 1)
    return {"telling": render("text.telling_cells", cells), "layer": layer, "unit": unit}


def show_cell(models: Models, model: str, passage: str, layer: int, unit: int) -> Updates:
    activity = models.writers.get(model).activity(passage[: limits.MAX_INSPECTED])
    layers, _, units = activity.outputs.shape
    layer = check_whole_number("layer", layer, 1, layers)
    unit = check_whole_number("cell", unit, 1, units)
    return {
        "coloured": render("text.cell", activity.pieces, activity.outputs[layer - 1, :, unit - 1])
    }


def show_samples(models: Models, model: str) -> Updates:
    return {"samples": render("text.samples", models.writers.folders(model)[0].history())}


def _read_seed(typed: str) -> Any:
    """The seed is a text box, so that it can be left empty. Writer checks the rest."""
    typed = typed.strip()
    return int(typed) if typed.isdecimal() and len(typed) < 20 else typed or None
