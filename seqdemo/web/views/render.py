"""Texts and results to HTML. The templates escape everything, so a visitor's text stays text.

Views carry all three languages, and CSS shows the one that <html lang> names. So a handler needn't
know a visitor's language, and switching it loses nothing on the page.
"""

from typing import Any

import jinja2
from markupsafe import Markup, escape

from seqdemo.errors import InputError, SeqdemoError
from seqdemo.languages import catalog, translate
from seqdemo.store.card import format_figure
from seqdemo.web.views import pictures, plots
from seqdemo.web.views.titles import TITLES

CATALOGS = {language: catalog(language) for language in ("ja", "ko")}

SHOWN_DIGITS = 60
_VISIBLE = str.maketrans({"\n": "↵", " ": "␣", "\t": "⇥"})


def t(english: str, **values: object) -> Markup:
    """`english` in every language, as HTML."""

    def span(language: str) -> str:
        text = translate(english, language, **values)
        return f'<span class="t" lang="{language}">{escape(text)}</span>'

    return Markup("".join(map(span, ["en", *CATALOGS])))


def percent(share: float) -> str:
    """Never 100% or 0% unless it is so."""
    if 0.9995 <= share < 1 or 0 < share < 0.0005:
        return ">99.9%" if share > 0.5 else "<0.1%"
    return f"{share:.1%}".replace(".0%", "%")


def visible(token: str) -> str:
    """A token that stands alone, with a sign for white space."""
    return token.strip() or token.translate(_VISIBLE)


def shorten(digits: str) -> str:
    half = SHOWN_DIGITS // 2
    return digits if len(digits) <= SHOWN_DIGITS else f"{digits[:half]}…{digits[-half:]}"


environment = jinja2.Environment(
    loader=jinja2.PackageLoader("seqdemo.web.views"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.globals.update(t=t, pictures=pictures, plots=plots, zip=zip)
environment.globals.update(SHOWN_DIGITS=SHOWN_DIGITS, TITLES=TITLES)
environment.filters.update(percent=percent, visible=visible, shorten=shorten, figure=format_figure)


def render(view: str, *arguments: Any) -> str:
    """`render("text.bars", prompt, tokens)` calls the macro `bars` in templates/text.html."""
    file, macro = view.split(".")
    return str(getattr(environment.get_template(f"{file}.html").module, macro)(*arguments))


def error_view(error: SeqdemoError) -> str:
    known = isinstance(error, InputError)
    return render("page.error", t(error.template, **error.values) if known else t(str(error)))  # type: ignore[attr-defined]
