"""The Text tab."""

import dataclasses
import functools
from collections.abc import Iterator
from typing import Any

from seqdemo.errors import InputError, check_whole_number
from seqdemo.languages import label
from seqdemo.models.text.results import Token
from seqdemo.models.text.sampling import Sampling
from seqdemo.models.text.writer import DEFAULT_LENGTH, DEFAULT_SAMPLING, Writer, choose_seed
from seqdemo.store.find import BUNDLED
from seqdemo.web import limits
from seqdemo.web.views.controls import (
    Action,
    Button,
    Change,
    Column,
    Fold,
    Number,
    Row,
    Slider,
    Stored,
    Tab,
    Text,
    Updates,
    View,
)
from seqdemo.web.views.model_names import model_line
from seqdemo.web.views.models import Models
from seqdemo.web.views.render import render, t
from seqdemo.web.views.tabs import about, cell, drawing
from seqdemo.web.views.tabs.parts import cards, examples, model_picker, note

# For the bundled models. The first ends where many tokens could follow, so the sliders have work.
EXAMPLES = [
    "ROMEO:\nI will not ",
    "thus",
    "JULIET:\nWhat moon is this",
    "The king hath lost his hat",
]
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
        "and watch the next token's probabilities change, or click a token to see what led to it."
    )
    usual, openings = DEFAULT_SAMPLING, _all_openings(models)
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
        Text("prompt", label("Prompt"), openings[0], lines=2, max_lines=6, limit=limits.MAX_PROMPT),
        Row([Button("write", label("Write"), primary=True), Button("stop", label("Stop"))]),
        examples("prompt", openings),
        model_picker(models.writers),
        View("model_line"),
        Row(
            [
                Number("length", label("Length in tokens"), DEFAULT_LENGTH),
                Text("seed", label("Seed"), placeholder=label("random")),
            ]
        ),
    ]
    passage = Text("passage", label("Text to read"), _passage(models), lines=5, max_lines=8)
    parts = [
        note("intro", intro, "intro"),
        cards(controls, [View("written"), View("influence")]),
        cards(sliders, [View("probabilities")], "below"),
        Fold(
            "temperatures",
            label("One prompt at three temperatures"),
            parts=[View("three"), Button("again", label("Write three more"))],
        ),
        Fold(
            "cell",
            label("Inside the cell, or the attention heads"),
            parts=[
                Row([Column([passage]), Column(cell.controls())]),
                Stored("token"),  # the one that was clicked for the heads, counted from 1
                View("gates"),
            ],
        ),
        Fold("learning", label("Watch it learn"), parts=[View("samples")]),
        about.FOLD,
        Stored("drawn"),  # the text's seed, if none was typed
        Stored("reached"),  # how many of its tokens are shown, until all are
        Stored("explained"),  # the one of them that was clicked, counted from 1. text.js sets it
        Stored("three_drawn"),  # the seed of the three temperatures
    ]
    starts = ["write", "prompt.enter", "prompt.example", "model"]
    moved = ["prompt", "model", *(slider.name for slider in sliders)]
    reading = ["passage", "model", "token", *cell.CHOOSERS]
    actions = [
        Action(
            handler=write,
            on=starts,
            shows=["written", "influence"],
            at_start=True,
            stop="stop",
            job="write",
            kept=True,
            notes=["drawn", "reached", "explained"],
        ),
        Action(handler=show_influence, on=["written"], shows=["influence"]),
        Action(handler=describe_model, on=["model"], shows=["model_line"], at_start=True),
        Action(handler=show_probabilities, on=moved, shows=["probabilities"], at_start=True),
        Action(
            handler=write_three,
            on=["again", *starts],
            shows=["three"],
            at_start=True,
            job="write",
            kept=True,
            notes=["three_drawn"],
        ),
        Action(handler=show_inside, on=reading, shows=["gates", "suggested"], at_start=True),
        Action(handler=show_samples, on=["model"], shows=["samples"], at_start=True),
        drawing.of_prompts(),
        about.action(models.writers),
    ]
    return Tab("text", label("Text"), parts, actions)


def write(
    models: Models,
    event: str,
    model: str,
    prompt: str,
    length: int,
    seed: str,
    drawn: Any,
    reached: Any,
    stop: bool,
    temperature: float,
    top_k: int,
    top_p: float,
    penalty: float,
) -> Iterator[Updates]:
    writer = models.writers.get(model)
    if event == "model":
        prompt = _suited(models, model, prompt)
    typed = _read_seed(seed)
    used = choose_seed(drawn if typed is None else typed)
    sampling = limits.sampling(temperature, top_k, top_p, penalty)
    length = limits.check_length(length)
    bursts = models.scribe.write(writer, writer.begin(prompt, length, sampling, used))

    # A replay first writes again what was shown. Until it has, the page keeps what it shows.
    is_stopped = stop and reached is not None  # or Stop came too late
    reached = check_whole_number("length", reached or 0, 0, length)
    tokens: list[Token] = []
    while len(tokens) < reached:
        tokens += next(bursts)
        yield {}
    tokens = tokens[:reached] if is_stopped else tokens
    count = len(tokens)
    yield {
        "written": render("text.writing", model, used, prompt, writer.unknown(prompt), tokens),
        "influence": "",
        "prompt": prompt,
        "drawn": used if typed is None else None,
        "reached": count,
    }
    if is_stopped:
        return
    for burst in bursts:
        count += len(burst)
        yield {"written": Change(append=render("text.tokens", burst)), "reached": count}
    yield {"written": Change(append=render("text.finished")), "reached": None}


def describe_model(models: Models, model: str) -> Updates:
    has_cells = models.writers.get(model).has_cells
    return {
        "model_line": model_line(models.writers, model),
        **dict.fromkeys(["suggested", "layer", "unit"], Change(visible=has_cells)),
    }


def show_probabilities(
    models: Models,
    model: str,
    prompt: str,
    temperature: float,
    top_k: int,
    top_p: float,
    penalty: float,
) -> Updates:
    sampling = limits.sampling(temperature, top_k, top_p, penalty)
    writer = models.writers.get(model)
    candidates = [
        dataclasses.replace(candidate, text=_kept_apart(writer, prompt, candidate.text))
        for candidate in writer.next_tokens(prompt, sampling, count=8)
    ]
    return {"probabilities": render("text.bars", prompt, candidates)}


def _kept_apart(writer: Writer, prompt: str, token: str) -> str:
    """A click adds `token` to the prompt, where a lone apostrophe would join the word before it."""
    split, end = writer.vocabulary.split, prompt[-10:]
    would_join = split(end + token) != split(end) + split(token)
    return f" {token}" if would_join and writer.vocabulary.unit == "word" else token


def show_influence(models: Models, pick: Any) -> Updates:
    """`pick` names the model that wrote the token, which need not be the one now chosen."""
    pick = pick if isinstance(pick, dict) else {}
    written = pick.get("written")
    if not isinstance(written, list) or len(written) > limits.MAX_GENERATED:
        raise InputError("Reload the page.")
    prompt, token, *written = (
        limits.check_text(text, limits.MAX_PROMPT)
        for text in (pick.get("prompt"), pick.get("token"), *written)
    )
    writer = models.writers.get(pick.get("model"))
    if not (writer.pieces(prompt) or written):
        raise InputError("Nothing came before this token. Pick a later one.")
    shown = render("text.influence", writer.influence(prompt, token, written=written))
    if writer.has_heads:
        shown += render("text.heads", writer.attention(prompt, written=written))
    return {"influence": shown}


def write_three(
    models: Models, event: str, model: str, prompt: str, seed: str, three_drawn: Any
) -> Iterator[Updates]:
    writer = models.writers.get(model)
    if event == "model":
        prompt = _suited(models, model, prompt)
    length = 240 if writer.vocabulary.unit == "char" else 60
    is_typed = three_drawn is None and event != "again" and _read_seed(seed) is not None
    used = choose_seed(_read_seed(seed) if is_typed else three_drawn)
    notes = {"prompt": prompt, "three_drawn": None if is_typed else used}
    texts = {}
    for heat in TEMPERATURES:
        draft = writer.begin(prompt, length, Sampling(temperature=heat), used)
        texts[heat] = ""
        for burst in models.scribe.write(writer, draft):
            texts[heat] += "".join(token.text for token in burst)
            yield {}  # other visitors get their turn, and this one can leave
        yield {
            "three": render("text.temperatures", model, used, prompt, TEMPERATURES, texts),
            **notes,
        }


def show_inside(
    models: Models,
    model: str,
    passage: str,
    token: object,
    follows: object,
    layer: object,
    unit: object,
) -> Updates:
    writer = models.writers.get(model)
    if writer.has_heads:
        return _show_heads(writer, passage, token)
    trace = writer.trace(passage[: limits.MAX_INSPECTED])
    if not trace.pieces:
        raise InputError("Type some text first.")
    suggested = models.writers.folders(model)[0].history().cells
    chosen = cell.choose(suggested, trace.gates.values["output"].shape, follows, layer, unit)
    values = trace.gates.unit(chosen.layer, chosen.unit)
    coloured = render(
        "text.coloured", trace.pieces, values["output"], len(passage), limits.MAX_INSPECTED
    )
    drawn = cell.draw(trace.gates.cell, values, trace.pieces)
    return cell.updates(suggested, chosen, model, coloured, drawn)


def _show_heads(writer: Writer, passage: str, token: object) -> Updates:
    read = passage[: limits.MAX_INSPECTED]
    pieces = writer.pieces(read)
    # The text may have been shortened since the click.
    chosen = token if type(token) is int and 1 <= token <= len(pieces) else len(pieces)
    heads = render("text.heads", writer.attention(read, chosen))
    return {
        "gates": render("text.to_pick", pieces, chosen, len(passage), limits.MAX_INSPECTED) + heads
    }


def show_samples(models: Models, model: str) -> Updates:
    return {"samples": render("text.samples", models.writers.folders(model)[0].history())}


def _openings(models: Models, model: str) -> list[str]:
    """Prompts for `model`. A user's own model has never heard of Romeo, and supplies one itself."""
    return EXAMPLES if model in BUNDLED else [_own_opening(models.writers.get(model))]


_own_opening = functools.cache(Writer.suggest_prompt)


def _all_openings(models: Models) -> list[str]:
    return list(
        dict.fromkeys(text for name in models.writers.labels for text in _openings(models, name))
    )


def _suited(models: Models, model: str, prompt: str) -> str:
    """`prompt`, unless it is just another model's example."""
    own = _openings(models, model)
    return own[0] if prompt not in own and prompt in _all_openings(models) else prompt


def _passage(models: Models) -> str:
    first = models.writers.labels[0]
    return (
        PASSAGE if first in BUNDLED else models.writers.get(first).generate(length=200, seed=0).text
    )


def _read_seed(typed: str) -> Any:
    """The seed is a text box, so that it can be left empty. Writer checks the rest."""
    typed = typed.strip()
    return int(typed) if typed.isdecimal() and len(typed) < 20 else typed or None
