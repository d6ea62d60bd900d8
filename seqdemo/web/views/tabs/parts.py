"""The pieces that several tabs are built from."""

from collections.abc import Sequence

from seqdemo.languages import label
from seqdemo.web.views.controls import Choice, Column, Part, Row, View
from seqdemo.web.views.models import Shelf
from seqdemo.web.views.render import render
from seqdemo.web.views.titles import TITLES


def note(name: str, text: str, style: str = "hint") -> View:
    return View(name, html=render("page.note", text, style))


def cards(left: Sequence[Part], right: Sequence[Part], style: str = "") -> Row:
    """Controls beside their result, or above it on a phone."""
    return Row([Column(left, "card", width=2), Column(right, "card", width=3)], style)


def examples(box: str, texts: Sequence[str]) -> View:
    """Buttons that fill `box` in. Each is then the event BOX.example."""
    return View(f"{box}_examples", html=render("page.examples", box, texts))


def model_picker(shelf: Shelf, visible: bool = True) -> Choice:
    return Choice(
        "model",
        label("Model"),
        shelf.labels[0],
        choices=[(TITLES.get(name, name), name) for name in shelf.labels],
        visible=visible and len(shelf.labels) > 1,
    )
