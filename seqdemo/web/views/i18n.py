"""Texts for the page.

Views carry all three languages, and CSS shows the one that <html lang> names. So a handler needn't
know a visitor's language, and switching it loses nothing on the page.
"""

from markupsafe import Markup, escape

from seqdemo.languages import catalog, translate

CATALOGS = {language: catalog(language) for language in ("ja", "ko")}


def t(english: str, **values: object) -> Markup:
    """`english` in every language, as HTML."""

    def span(language: str) -> str:
        # `name` is an option's name in the range errors, and those have translations too.
        named = {"name": translate(str(values["name"]), language)} if "name" in values else {}
        text = translate(english, language, **values | named)
        return f'<span class="t" lang="{language}">{escape(text)}</span>'

    return Markup("".join(map(span, ["en", *CATALOGS])))
