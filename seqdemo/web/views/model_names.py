"""What a model is, in a visitor's words."""

from markupsafe import Markup

from seqdemo.errors import Phrase
from seqdemo.models.text.architectures import settings_of
from seqdemo.models.text.transformer import TransformerSettings
from seqdemo.store.find import BUNDLED
from seqdemo.store.folder import ModelFolder
from seqdemo.web.views.models import AUTOMATIC, Shelf
from seqdemo.web.views.render import render, t
from seqdemo.web.views.titles import TITLES


def model_line(shelf: Shelf, model: str) -> str:
    """What the chosen model is, and its name for the command where the page shows a title."""
    first, *others = shelf.folders(model)
    if model == AUTOMATIC and others:
        line = t(
            "Asks “{first}” when both numbers have up to {digits} digits, and “{second}” "
            "otherwise.",
            first=Phrase(TITLES[first.name]),
            digits=first.config.settings["digits"],
            second=Phrase(TITLES[others[0].name]),
        )
    else:
        line = in_a_line(first)
    return render("page.model_line", line, model if model in BUNDLED else None)


def in_a_line(folder: ModelFolder) -> Markup:
    settings = folder.config.settings
    if folder.config.task == "text":
        if isinstance(text := settings_of(folder), TransformerSettings):
            return t(
                "A transformer: it looks back at the last {context} tokens, where an LSTM must "
                "remember them.",
                context=text.context,
            )
        if text.unit == "word":
            return t("Writes a word at a time, and knows only the words on its list.")
        return t("Writes a character at a time, so it had to learn to spell.")
    if settings["kind"] == "columns":
        return t("Adds one column at a time and passes on a learned carry, so any length works.")
    digits = settings["digits"]
    if settings["kind"] == "attention":
        if settings["heads"]:
            return t(
                "Reads the question as typed, and looks back at it for each digit. It was trained "
                "on up to {digits} digits.",
                digits=digits,
            )
        return t(
            "Reads the question as typed, but can't look back: one state must hold up to "
            "{digits} digits of each number.",
            digits=digits,
        )
    if folder.name == "addition-classic":
        return t(
            "A common recipe. It fails because it learned 18,000 mostly short sums by "
            "heart, and must write the highest digit first, before any carry is known."
        )
    return t("An encoder-decoder for numbers of up to {digits} digits.", digits=digits)
