"""The Spacing tab."""

from typing import Any

import gradio as gr

from seqdemo.errors import InputError
from seqdemo.server.about import about_fold
from seqdemo.server.files import offer_download, opened_upload, read_upload
from seqdemo.server.parts import (
    example_buttons,
    file_box,
    fold,
    listen,
    model_picker,
    note,
    picked,
    view,
)
from seqdemo.spacing.spacer import Spacer
from seqdemo.spacing.words import WordList
from seqdemo.views import limits
from seqdemo.views.i18n import label, t
from seqdemo.views.models import Shelf
from seqdemo.views.render import render

# Written for this page; none is in the training text.
EXAMPLES = [
    "이것을띄어쓰기하면어떻게될까요",
    "내일 비가온대서 우 산을 챙겼는데 괜찮겠지?",
    "자세한내용은https://example.com/a?b=1에서확인하세요",
    "신제품iPhone15는1,250,000원에팔린다고해요",
]


def build(spacers: Shelf[Spacer], opened: Any) -> None:
    note(
        t(
            "Paste Korean text with missing or wrong spaces. Only spaces change: URLs, numbers and "
            "line breaks stay as they are. Or paste correct text, and test the model on it."
        ),
        "intro",
    )
    with gr.Row():
        with gr.Column(scale=2, elem_classes="card"):
            text = gr.Textbox(
                EXAMPLES[0], label=label("Korean text"), lines=4, max_lines=10, elem_id="korean"
            )
            with gr.Row():
                space = gr.Button(label("Fix the spaces"), variant="primary", min_width=120)
                test = gr.Button(label("Test the model"), min_width=120)
            examples = example_buttons(text, EXAMPLES)
            model = model_picker(spacers, "spacing-model")
        with gr.Column(scale=3, elem_classes="card"):
            result = gr.Textbox(
                label=label("Result"),
                interactive=False,
                buttons=["copy"],
                lines=2,
                max_lines=8,
                autoscroll=False,
                elem_id="spaced",
            )
            marks, influence = view("marks"), view("spacing-influence")
    with fold(label("Options and your own words")), gr.Row():
        with gr.Column():
            keep = gr.Checkbox(label=label("Keep my spaces, and only add more"))
            threshold = gr.Slider(
                0.05, 0.95, 0.5, step=0.05, label=label("Threshold (higher gives fewer spaces)")
            )
        with gr.Column():
            words = gr.Textbox(
                label=label("Names and terms, one a line, spaced as you want them"),
                lines=3,
                max_lines=8,
                elem_id="words",
            )
            words_file = file_box(label("Or read them from a file"), "words-file")
            words_problem = view("words-problem")
    with fold(label("A whole file")):
        note(
            t(
                "Plain text in UTF-8, UTF-16 or CP949, up to {size} MB. The server deletes your "
                "file and the result after {minutes} minutes.",
                size=limits.MAX_UPLOAD_MB,
                minutes=limits.KEEP_FILES_SECONDS // 60,
            )
        )
        with gr.Row():
            upload = file_box(label("Your file"), "upload")
            download = file_box(label("Result"), "download", interactive=False)
        file_summary = view("file-summary")
    with fold(label("A character's neighbours")) as neighbours_fold:
        character = gr.Textbox("가", label=label("Character"), max_lines=1, elem_id="character")
        neighbours = view("neighbours")
    about_fold(spacers, model, "spacing-about")

    def read_options(keep: bool, threshold: float, words: str) -> dict[str, Any]:
        return {
            "keep_spaces": limits.check_flag("keep_spaces", keep),
            "threshold": threshold,
            "words": WordList(limits.check_text(words or "", limits.MAX_TEXT)),
        }

    def show_spaced(typed: str, name: str, *options: Any) -> tuple[str, str, str]:
        typed = limits.check_text(typed, limits.MAX_TEXT)
        if not typed.strip():
            raise InputError("Type some text first.")
        spaced = spacers.get(name).space(typed, **read_options(*options))
        shown = spaced.marks(limits.MAX_INSPECTED)
        return render("spacing.result", spaced, shown), spaced.text, ""

    def show_trial(typed: str, name: str, *options: Any) -> tuple[str, str, str]:
        typed = limits.check_text(typed, limits.MAX_TEXT)
        trial = spacers.get(name).test(typed, **read_options(*options))
        shown = trial.result.marks(limits.MAX_INSPECTED)
        return render("spacing.trial", trial, shown), trial.result.text, ""

    def show_influence(name: str, event: gr.EventData) -> str:
        shown, place = picked(event)
        found = spacers.get(name).influence(limits.check_text(shown, limits.MAX_TEXT), place)
        return render("spacing.influence", found)

    def space_file(path: str | None, name: str, *options: Any) -> tuple[str, str]:
        spacer, chosen = spacers.get(name), read_options(*options)
        pieces, added, removed = [], 0, 0
        with opened_upload(path) as blocks:
            for block in blocks:
                spaced = spacer.space(block, **chosen)
                pieces.append(spaced.text)
                added, removed = added + spaced.added, removed + spaced.removed
        # Always .txt: a spreadsheet would run the formulas in a .csv.
        file = offer_download("spaced.txt", "".join(pieces).encode())
        return render("spacing.file_done", added, removed), file

    def show_neighbours(typed: str, name: str) -> str:
        return render(
            "spacing.neighbours", spacers.get(name).neighbours(limits.check_text(typed, 100))
        )

    settings, outputs = [model, keep, threshold, words], [marks, result, influence]
    changed = [model.input, keep.input, threshold.release]
    listen(
        [opened, space.click, text.submit, *changed, *examples],
        show_spaced,
        [text, *settings],
        outputs,
        job="space",
    )
    listen([test.click], show_trial, [text, *settings], outputs, job="space")
    listen([marks.select], show_influence, [model], [influence])
    listen([upload.upload], space_file, [upload, *settings], [file_summary, download], job="bulk")
    listen(
        [words_file.upload],
        lambda path: ("", read_upload(path)),
        [words_file],
        [words_problem, words],
    )
    listen(
        [neighbours_fold.expand, character.change],
        show_neighbours,
        [character, model],
        [neighbours],
    )
