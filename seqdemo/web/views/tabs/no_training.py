"""The Train tab where nothing can be trained. It says how to get one that can."""

from seqdemo.languages import label
from seqdemo.web.views.controls import Column, Tab, View
from seqdemo.web.views.render import render


def on_static_site() -> Tab:
    return _tab(render("train.on_static_site"))


def without_tensorflow() -> Tab:
    return _tab(render("train.without_tensorflow"))


def _tab(html: str) -> Tab:
    return Tab("train", label("Train"), [Column([View("intro", html=html)], "card")], [])
