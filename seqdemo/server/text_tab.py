"""The Text tab."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from seqdemo.errors import check_whole_number
from seqdemo.server.about import about_fold
from seqdemo.server.api import in_bursts
from seqdemo.server.parts import example_buttons, fold, listen, model_picker, note, picked, view
from seqdemo.text.sampling import Sampling
from seqdemo.text.writer import DEFAULT_LENGTH, DEFAULT_SAMPLING, Writer
from seqdemo.views import limits
from seqdemo.views.i18n import label, t
from seqdemo.views.models import Shelf
from seqdemo.views.render import render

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


def build(writers: Shelf[Writer], opened: Any) -> None:
    note(
        t(
            "Give the network a beginning, and it writes on, one token at a time. Move the sliders "
            "and watch the odds of the next token change, or click a token to see what led to it."
        ),
        "intro",
    )
    with gr.Row():
        with gr.Column(scale=2, elem_classes="card"):
            prompt = gr.Textbox(
                EXAMPLES[0], label=label("Prompt"), lines=2, max_lines=6, elem_id="prompt"
            )
            with gr.Row():
                write = gr.Button(label("Write"), variant="primary", min_width=90)
                stop = gr.Button(label("Stop"), min_width=90, elem_id="stop-writing")
            examples = example_buttons(prompt, EXAMPLES)
            model = model_picker(writers, "text-model")
            with gr.Row():
                length = gr.Number(
                    DEFAULT_LENGTH, label=label("Length in tokens"), min_width=90, elem_id="length"
                )
                seed = gr.Textbox(
                    label=label("Seed"), placeholder=label("random"), min_width=90, elem_id="seed"
                )
        with gr.Column(scale=3, elem_classes="card"):
            written, influence = view("written"), view("text-influence")
    with gr.Row():
        with gr.Column(scale=2, elem_classes="card"):
            controls = [
                gr.Slider(
                    0, 2, DEFAULT_SAMPLING.temperature, step=0.05, label=label("Temperature")
                ),
                gr.Slider(
                    0, 50, DEFAULT_SAMPLING.top_k, step=1, label=label("Top-k (0 keeps all)")
                ),
                gr.Slider(0.05, 1, DEFAULT_SAMPLING.top_p, step=0.01, label=label("Top-p")),
                gr.Slider(
                    1,
                    3,
                    DEFAULT_SAMPLING.repetition_penalty,
                    step=0.05,
                    label=label("Repetition penalty"),
                ),
            ]
        with gr.Column(scale=3, elem_classes="card"):
            bars = view("next-token")

    def stream(text: str, length: int, seed: Any, name: str, *controls: Any) -> Iterator[str]:
        writer, text = writers.get(name), limits.check_text(text, limits.MAX_PROMPT)
        tokens = writer.stream(
            text,
            length=limits.check_length(length),
            sampling=limits.sampling(*controls),
            seed=_read_seed(seed),
        )
        # Each output only adds to the last, so Gradio sends just the new part.
        html = render("text.opening", text, writer.unknown(text))
        yield html
        for burst in in_bursts(tokens):
            html += render("text.tokens", burst)
            yield html

    def show_bars(text: str, name: str, *controls: Any) -> str:
        text = limits.check_text(text, limits.MAX_PROMPT)
        return render(
            "text.bars", writers.get(name).next_tokens(text, limits.sampling(*controls), count=8)
        )

    def append(text: str, event: gr.EventData) -> str:
        token, _ = picked(event)
        return text + token if isinstance(text, str) and isinstance(token, str) else ""

    def show_influence(name: str, event: gr.EventData) -> str:
        # A whole prompt and all that follows it can stand before the token.
        text = limits.check_text(picked(event)[0], limits.MAX_TEXT)[-limits.MAX_PROMPT :]
        return render("text.influence", writers.get(name).influence(text))

    starts = [opened, write.click, prompt.submit, model.input, *examples]
    writing = listen(
        starts, stream, [prompt, length, seed, model, *controls], [written], job="write"
    )
    stop.click(None, cancels=writing, api_visibility="private")
    listen([written.select], show_influence, [model], [influence])
    for start in starts:
        start(None, outputs=influence, js="() => ''", api_visibility="private")
    moved = [opened, prompt.change, model.input, *(control.change for control in controls)]
    listen(moved, show_bars, [prompt, model, *controls], [bars])
    listen([bars.select], append, [prompt], [prompt])

    _temperatures_fold(writers, prompt, seed, model)
    _cells_fold(writers, model)
    with fold(label("Watch it learn")) as samples_fold:
        samples = view("samples")
    about_fold(writers, model, "text-about")
    listen(
        [samples_fold.expand, model.input],
        lambda name: render("text.samples", writers.folders(name)[0].history()),
        [model],
        [samples],
    )


def _temperatures_fold(
    writers: Shelf[Writer], prompt: gr.Textbox, seed: gr.Textbox, model: gr.Radio
) -> None:
    with fold(label("One prompt at three temperatures")) as opened:
        columns = view("temperatures")
        again = gr.Button(label("Write three more"))

    def write(text: str, seed: Any, name: str) -> str:
        writer, text = writers.get(name), limits.check_text(text, limits.MAX_PROMPT)
        length = 240 if writer.vocabulary.unit == "char" else 60
        texts = {
            heat: writer.generate(
                text, length=length, sampling=Sampling(temperature=heat), seed=_read_seed(seed)
            )
            for heat in TEMPERATURES
        }
        return render("text.temperatures", texts)

    listen([opened.expand, again.click], write, [prompt, seed, model], [columns], job="write")


def _cells_fold(writers: Shelf[Writer], model: gr.Radio) -> None:
    with fold(label("One LSTM cell at a time")) as opened, gr.Row():
        with gr.Column(scale=2):
            passage = gr.Textbox(PASSAGE, label=label("Text to read"), lines=5, max_lines=8)
            with gr.Row():
                layer = gr.Number(1, label=label("Layer"), min_width=80, elem_id="cell-layer")
                unit = gr.Number(1, label=label("Cell"), min_width=80, elem_id="cell-unit")
            telling = view("telling-cells")
        with gr.Column(scale=3):
            coloured = view("cell")

    def list_cells(name: str) -> tuple[str, int, int]:
        cells = writers.folders(name)[0].history().cells
        first = (cells[0].layer + 1, cells[0].unit + 1) if cells else (1, 1)
        return render("text.telling_cells", cells), *first

    def choose(event: gr.EventData) -> tuple[Any, Any]:
        return picked(event)

    def show(text: str, layer: int, unit: int, name: str) -> str:
        writer = writers.get(name)
        settings = writer.network.settings
        layer = check_whole_number("layer", layer, 1, settings.layers)
        unit = check_whole_number("cell", unit, 1, settings.units)
        activity = writer.activity(limits.check_text(text, limits.MAX_INSPECTED))
        return render("text.cell", activity.pieces, activity.outputs[layer - 1, :, unit - 1])

    listed = listen([opened.expand, model.input], list_cells, [model], [telling, layer, unit])
    listen([telling.select], choose, [], [layer, unit])
    changes = [passage.change, layer.change, unit.change, listed.then]
    listen(changes, show, [passage, layer, unit, model], [coloured])


def _read_seed(typed: Any) -> Any:
    """The seed is a text box, because a number box can't be left empty. Writer checks the rest."""
    if isinstance(typed, str):
        typed = typed.strip()
        return int(typed) if typed.isdecimal() and len(typed) < 20 else typed or None
    return typed
