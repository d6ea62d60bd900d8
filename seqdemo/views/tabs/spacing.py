"""The Spacing tab."""

import io
from typing import Any

from seqdemo.errors import InputError
from seqdemo.spacing.results import Mark
from seqdemo.spacing.words import WordList
from seqdemo.textfiles import read_blocks
from seqdemo.views import limits
from seqdemo.views.controls import (
    Action,
    Button,
    Checkbox,
    Column,
    Download,
    File,
    Fold,
    Row,
    Slider,
    Stored,
    Tab,
    Text,
    Updates,
    Upload,
    View,
)
from seqdemo.views.i18n import label, t
from seqdemo.views.models import Models
from seqdemo.views.render import render
from seqdemo.views.tabs import about
from seqdemo.views.tabs.parts import cards, examples, model_picker, note

# Written for this page; none is in the training text.
EXAMPLES = [
    "이것을띄어쓰기하면어떻게될까요",
    "내일 비가온대서 우 산을 챙겼는데 괜찮겠지?",
    "자세한내용은https://example.com/a?b=1에서확인하세요",
    "신제품iPhone15는1,250,000원에팔린다고해요",
]


def tab(models: Models) -> Tab:
    intro = t(
        "Paste Korean text with missing or wrong spaces. Only spaces change: URLs, numbers and "
        "line breaks stay as they are. Or paste correct text, and test the model on it."
    )
    controls = [
        Text("text", label("Korean text"), EXAMPLES[0], lines=4, max_lines=10),
        Row(
            [
                Button("fix", label("Fix the spaces"), primary=True),
                Button("test", label("Test the model")),
            ]
        ),
        examples("text", EXAMPLES),
        model_picker(models.spacers),
        Stored("marked", value="", linked=False),  # the text that the marks are about
    ]
    options = [
        Checkbox("keep", label("Keep my spaces, and only add more")),
        Slider(
            "threshold",
            label("Threshold (higher gives fewer spaces)"),
            0.5,
            low=0.05,
            high=0.95,
            step=0.05,
        ),
    ]
    own_words = [
        Text(
            "words",
            label("Names and terms, one a line, spaced as you want them"),
            lines=3,
            max_lines=8,
        ),
        Upload("words_file", label("Or read them from a file")),
        View("words_problem"),
    ]
    formats = t("Plain text in UTF-8, UTF-16 or CP949, up to {size} MB.", size=limits.MAX_UPLOAD_MB)
    whole_file = [
        note("formats", formats),
        Upload("upload", label("Your file")),
        View("summary"),
        Download("download"),
    ]
    character = Text("character", label("Character"), "가", limit=100)
    parts = [
        note("intro", intro, "intro"),
        cards(controls, [View("result"), View("marks"), View("influence")]),
        Fold(
            "options",
            label("Options and your own words"),
            parts=[Row([Column(options), Column(own_words)])],
        ),
        Fold("file", label("A whole file"), parts=whole_file),
        Fold("embedding", label("A character's neighbours"), parts=[character, View("neighbours")]),
        about.FOLD,
    ]
    settings, results = ["model", "keep", "threshold", "words"], ["marks", "result"]
    asked = ["fix", "text.enter", "text.example", *settings]
    actions = [
        Action(handler=show_spaced, on=asked, shows=results, at_start=True, job="space"),
        Action(handler=show_trial, on=["test"], shows=results, job="space"),
        Action(handler=show_influence, on=["marks"], shows=["influence"]),
        Action(
            handler=space_file,
            on=["upload", *settings],
            shows=["summary", "download"],
            at_start=True,
            job="bulk",
        ),
        Action(handler=read_words, on=["words_file"], shows=["words_problem"]),
        Action(
            handler=show_neighbours, on=["character", "model"], shows=["neighbours"], at_start=True
        ),
        about.action(models.spacers),
    ]
    return Tab("spacing", label("Spacing"), parts, actions)


def show_spaced(
    models: Models, model: str, text: str, keep: bool, threshold: float, words: str
) -> Updates:
    if not text.strip():
        raise InputError("Type some text first.")
    spaced = models.spacers.get(model).space(
        text, keep_spaces=keep, threshold=threshold, words=WordList(words)
    )
    marks = spaced.marks(limits.MAX_INSPECTED)
    return _result(spaced.text, marks, render("spacing.result", spaced, marks))


def show_trial(
    models: Models, model: str, text: str, keep: bool, threshold: float, words: str
) -> Updates:
    trial = models.spacers.get(model).test(
        text, keep_spaces=keep, threshold=threshold, words=WordList(words)
    )
    marks = trial.result.marks(limits.MAX_INSPECTED)
    return _result(trial.result.text, marks, render("spacing.trial", trial, marks))


def _result(text: str, marks: list[Mark], html: str) -> Updates:
    marked = "".join(m.character + ("\n" if m.ends_line else " " * m.typed) for m in marks)
    return {
        "result": render("spacing.output", text),
        "marks": html,
        "marked": marked,
        "influence": "",
    }


def show_influence(models: Models, model: str, marked: Any, pick: Any) -> Updates:
    found = models.spacers.get(model).influence(limits.check_text(marked, limits.MAX_TEXT), pick)
    return {"influence": render("spacing.influence", found)}


def space_file(
    models: Models, model: str, upload: File | None, keep: bool, threshold: float, words: str
) -> Updates:
    if upload is None:
        return {"summary": "", "download": None}
    spacer, listed = models.spacers.get(model), WordList(words)
    pieces, added, removed = [], 0, 0
    for block in read_blocks(io.BytesIO(upload.content), upload.name):
        spaced = spacer.space(block, keep_spaces=keep, threshold=threshold, words=listed)
        pieces.append(spaced.text)
        added, removed = added + spaced.added, removed + spaced.removed
    # Always .txt: a spreadsheet would run the formulas in a .csv.
    file = File("spaced.txt", "".join(pieces).encode())
    return {"summary": render("spacing.file_done", added, removed), "download": file}


def read_words(words_file: File | None) -> Updates:
    if words_file is None:
        return {"words_problem": ""}
    words = "".join(read_blocks(io.BytesIO(words_file.content), words_file.name))
    return {"words_problem": "", "words": limits.check_text(words, limits.MAX_TEXT)}


def show_neighbours(models: Models, model: str, character: str) -> Updates:
    return {
        "neighbours": render("spacing.neighbours", models.spacers.get(model).neighbours(character))
    }
