"""Errors whose message is meant for the user: one line that names the cause."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real


class SeqdemoError(Exception):
    """Anything that the command line shows as a message, without a traceback."""


class Phrase(str):
    """Our own words as a value in a message. The page translates these, and no other value."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> "Phrase":
        phrase = super().__new__(cls, template.format(**values) if values else template)
        phrase.template, phrase.values = template, values
        return phrase


class InputError(SeqdemoError, ValueError):
    """A question, text, file or option that can't be used.

    The template and its values stay apart so that the page can translate the template. The page
    leaves out the `aside`, which is for a terminal: a flag that would help, or a library's words.
    """

    def __init__(self, template: str, *, aside: str = "", **values: object) -> None:
        message = Phrase(template, **values)
        super().__init__(f"{message} {aside}" if aside else str(message))
        self.template = template
        self.values = values


class ModelError(SeqdemoError):
    """A model that can't be found, opened or saved."""


class TrainingError(SeqdemoError):
    """A training run that can't start or go on."""


@contextmanager
def writing_to(place: object, advice: str = "") -> Iterator[None]:
    """The system's error for a full disk doesn't say which disk."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise SeqdemoError(f"Can't write to {place}: {cause}. {advice}".strip()) from None


def check_number(name: str, value: object, low: float, high: float) -> float:
    """`value` as a float, if it is a number from `low` to `high`. NaN is not."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high:  # type: ignore[operator]
        raise InputError(
            "{name} must be a number from {low:,} to {high:,}.",
            name=Phrase(name),
            low=low,
            high=high,
        )
    return float(value)


def check_whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    number = check_number(name, value, low, high)
    if number != math.floor(number):
        raise InputError("{name} must be a whole number.", name=Phrase(name))
    return int(number)
