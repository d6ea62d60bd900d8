"""The Addition tab's attention fold: one network with attention, and its twin without."""

from seqdemo.languages import label
from seqdemo.web.views.controls import Action, Button, Fold, Part, Row, Text, Updates, View
from seqdemo.web.views.models import Models
from seqdemo.web.views.render import render, t
from seqdemo.web.views.tabs.parts import examples, note

EXAMPLES = [
    "4817293056+2659481737",
    "73096+48",
    "271828182845904523536028747135+314159265358979323846264338327",
    "9" * 50 + "+1",
]


def compared(models: Models) -> list[str]:
    """The models that read a question as typed, those with attention first."""
    settings = {name: folder.config.settings for name, folder in models.adders.singles.items()}
    names = [name for name in settings if settings[name].get("kind") == "attention"]
    return sorted(names, key=lambda name: not settings[name]["heads"])


def fold() -> Part:
    intro = t(
        "No code lines the columns up here. With attention, the decoder may look back at the "
        "question before each digit. Without it, the whole question must fit into one state."
    )
    question = Text("long_question", label("Long question"), EXAMPLES[0])
    parts = [
        note("attention_intro", intro, "intro"),
        Row([question, Button("compare", label("Compare"), primary=True)], "ask"),
        examples("long_question", EXAMPLES),
        View("looks"),
        View("breaks"),
    ]
    return Fold("attention", label("Attention: finding the columns"), parts=parts)


def actions() -> list[Action]:
    asked = ["compare", "long_question.enter", "long_question.example"]
    return [
        Action(handler=show_attention, on=asked, shows=["looks"], at_start=True, kept=True),
        Action(handler=show_breaks, shows=["breaks"], at_start=True),
    ]


def show_attention(models: Models, long_question: str) -> Updates:
    adders = map(models.adders.get, compared(models))
    results = [(adder.add(long_question), adder.trace(long_question)) for adder in adders]
    return {"looks": render("addition.attention", results)}


def show_breaks(models: Models) -> Updates:
    folders = [models.adders.singles[name] for name in compared(models)]
    accuracies = {folder.name: folder.history().accuracy_by_digits for folder in folders}
    return {"breaks": render("addition.breaks", accuracies, folders[0].config.settings["digits"])}
