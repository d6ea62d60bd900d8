"""English, Korean and Japanese. The English text is the key; the folders here hold the others."""

import json
from functools import cache
from pathlib import Path

from seqdemo.errors import InputError, Phrase

LANGUAGES = ("en", "ko", "ja")
LOCALES = Path(__file__).parent


@cache
def catalog(language: str) -> dict[str, str]:
    return {
        english: text
        for file in sorted((LOCALES / language).glob("*.json"))
        for english, text in json.loads(file.read_bytes()).items()
    }


def label(english: str) -> str:
    """Marks a text that is translated later, such as a control's label: catalogs must have it."""
    return english


def translate(english: str, language: str, /, **values: object) -> str:
    """A text that no catalog has, such as one from a user's model, stays in English."""
    text = catalog(language).get(english, english) if language in LANGUAGES else english
    for name, value in values.items():
        if isinstance(value, Phrase):
            values[name] = translate(value.template, language, **value.values)
    return text.format(**values) if values else text


def check_language(language: object) -> str:
    if language not in LANGUAGES:
        raise InputError(
            "There is no language {language!r}. Choose from: {languages}",
            language=language,
            languages=", ".join(LANGUAGES),
        )
    return str(language)
