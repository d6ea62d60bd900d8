"""English, Korean and Japanese. The English text is the key; locales/ holds the other two.

Gradio picks the language from the browser, translates the labels of its own components, and sets
<html lang>. Our views carry all three languages, and CSS shows the one that <html lang> names. So
the server needn't know a visitor's language, and switching it loses nothing on the page.
"""

import json
import zlib
from pathlib import Path
from typing import Any

import gradio as gr
from markupsafe import Markup

CATALOGS: dict[str, dict[str, str]] = {
    language: {
        english: text
        for file in sorted((Path(__file__).parent / "locales" / language).glob("*.json"))
        for english, text in json.loads(file.read_bytes()).items()
    }
    for language in ("ja", "ko")
}


def _key(english: str) -> str:
    return f"seqdemo_{zlib.crc32(english.encode()):x}"  # Gradio reads a dot in a key as a path


GRADIO_I18N = gr.I18n(
    en={_key(english): english for english in CATALOGS["ko"]},
    **{
        language: {_key(english): text for english, text in catalog.items()}
        for language, catalog in CATALOGS.items()
    },
)


def label(english: str) -> Any:
    """For the label of a Gradio component."""
    return GRADIO_I18N(_key(english))


def t(english: str, **values: object) -> Markup:
    """For HTML. A text that no catalog has, such as one from a user's model, stays in English."""

    def span(language: str) -> Markup:
        catalog = CATALOGS.get(language, {})
        text = catalog.get(english, english)
        if values:
            # `name` is an option's name in the range errors, and those have translations too.
            named = (
                {"name": catalog.get(str(values["name"]), values["name"])}
                if "name" in values
                else {}
            )
            text = text.format(**values | named)
        return Markup('<span class="t" lang="{}">{}</span>').format(language, text)

    return Markup("").join(map(span, ["en", *CATALOGS]))
