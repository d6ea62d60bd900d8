"""The "How it works" fold: the live drawing, and the figures from the model's folder."""

from seqdemo.languages import label
from seqdemo.web.views.controls import Action, Fold, Updates, View
from seqdemo.web.views.models import Shelf
from seqdemo.web.views.render import render
from seqdemo.web.views.tabs import drawing

FOLD = Fold("how", label("How it works"), parts=[*drawing.CONTROLS, View("about")])


def action(shelf: Shelf) -> Action:
    def show_about(model: str) -> Updates:
        sections = (render("about.about", it.name, it.history()) for it in shelf.folders(model))
        return {"about": "".join(sections)}

    return Action(handler=show_about, on=["model"], shows=["about"], at_start=True)
