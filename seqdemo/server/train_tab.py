"""The Train tab."""

from collections.abc import Iterator

import gradio as gr

from seqdemo.addition.adder import Adder
from seqdemo.errors import InputError, check_number
from seqdemo.server.files import offer_download, read_upload
from seqdemo.server.parts import file_box, listen, note, view
from seqdemo.server.training_job import TrainingJob
from seqdemo.store.history import Point
from seqdemo.training.text import MIN_TOKENS
from seqdemo.views import limits
from seqdemo.views.i18n import label, t
from seqdemo.views.render import render

MIN_MINUTES, MAX_MINUTES = 0.25, 5


def build() -> None:
    note(
        t(
            "Watch a small network learn from nothing. Start with the adder, which needs no data, "
            "or give a few pages of text in any language. Then try your model, and take it home."
        ),
        "intro",
    )
    # Gradio gives each visitor a copy of their own, and drops it when they have left.
    job = gr.State(TrainingJob(), delete_callback=TrainingJob.discard)
    with gr.Row():
        with gr.Column(scale=2, elem_classes="card"):
            task = gr.Radio(
                [
                    (label("An adder of two-digit numbers"), "addition"),
                    (label("A text model"), "text"),
                ],
                value="addition",
                label=label("What to train"),
                elem_id="train-task",
            )
            with gr.Column(visible=False) as text_options:
                text = gr.Textbox(
                    label=label("Your text"), lines=4, max_lines=6, elem_id="train-text"
                )
                upload = file_box(label("Or read it from a file"), "train-file")
            minutes = gr.Slider(
                MIN_MINUTES, MAX_MINUTES, 1, step=0.25, label=label("Minutes at most")
            )
            with gr.Row():
                start = gr.Button(label("Start training"), variant="primary", min_width=120)
                stop = gr.Button(label("Stop"), min_width=90, elem_id="stop-training")
        with gr.Column(scale=3, elem_classes="card"):
            progress = view("training", render("train.progress", [], "idle"))
    with gr.Row():
        with gr.Column(scale=2, elem_classes="card"):
            with gr.Row(elem_classes="ask"):
                query = gr.Textbox("27+66", label=label("A sum or a prompt"), elem_id="train-query")
                ask = gr.Button(label("Try it"), scale=0, min_width=90)
            pack = gr.Button(label("Download the model folder"))
            download = file_box(label("Result"), "train-download", interactive=False)
        with gr.Column(scale=3, elem_classes="card"):
            reply = view("train-reply", render("page.note", t("Train a model first."), "hint"))

    def train(job: TrainingJob, task: str, text: str, minutes: float) -> Iterator[str]:
        minutes = check_number("minutes", minutes, MIN_MINUTES, MAX_MINUTES)
        task, text = ("text", _check_corpus(text)) if task == "text" else ("addition", "")
        curve: list[Point] = []
        yield render("train.progress", curve, "running")
        for point in job.run(task, text, minutes):
            curve.append(point)
            yield render("train.progress", curve, "running")
        yield render("train.progress", curve, "done")

    def try_model(job: TrainingJob, typed: str) -> str:
        model, typed = job.model(), limits.check_text(typed, limits.MAX_PROMPT)
        if isinstance(model, Adder):
            return render("addition.answer", model.add(typed))
        written = model.generate(typed, length=300)
        return render("text.opening", typed, written.unknown) + render(
            "text.tokens", written.tokens
        )

    def pack_model(job: TrainingJob) -> tuple[str, str]:
        file = offer_download("my-model.zip", job.archive())
        return render("train.packed"), file

    def switch(task: str) -> tuple[gr.Column, str]:
        return gr.Column(visible=task == "text"), "" if task == "text" else "27+66"

    listen([task.input], switch, [task], [text_options, query])
    listen([upload.upload], lambda path: (gr.skip(), read_upload(path)), [upload], [progress, text])
    listen(
        [start.click],
        train,
        [job, task, text, minutes],
        [progress],
        job="train",
        trigger_mode="once",
    )
    listen([stop.click], TrainingJob.stop, [job], [])
    listen([ask.click, query.submit], try_model, [job, query], [reply])
    listen([pack.click], pack_model, [job], [reply, download])


def _check_corpus(text: str) -> str:
    text = limits.check_text(text or "", limits.MAX_TEXT)
    if len(text) < MIN_TOKENS:
        raise InputError("Give at least {count:,} characters to learn from.", count=MIN_TOKENS)
    return text
