"""English, Korean and Japanese. The English text is the key; locales/ holds the other two.

Views carry all three languages, and CSS shows the one that <html lang> names. So a handler needn't
know a visitor's language, and switching it loses nothing on the page.
"""

import json
from pathlib import Path

from markupsafe import Markup, escape

CATALOGS: dict[str, dict[str, str]] = {
    language: {
        english: text
        for file in sorted((Path(__file__).parent / "locales" / language).glob("*.json"))
        for english, text in json.loads(file.read_bytes()).items()
    }
    for language in ("ja", "ko")
}


def label(english: str) -> str:
    """Marks the label of a control as a text that the catalogs must have. wiring.js looks it up."""
    return english


def t(english: str, **values: object) -> Markup:
    """For HTML. A text that no catalog has, such as one from a user's model, stays in English."""

    def span(language: str) -> str:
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
        return f'<span class="t" lang="{language}">{escape(text)}</span>'

    return Markup("".join(map(span, ["en", *CATALOGS])))
