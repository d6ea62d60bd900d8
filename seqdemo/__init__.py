"""Small recurrent networks that add numbers, write like Shakespeare and space Korean text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seqdemo.errors import InputError, ModelError, SeqdemoError

if TYPE_CHECKING:
    from seqdemo.addition.adder import Adder
    from seqdemo.memory.recaller import Recaller
    from seqdemo.spacing.spacer import Spacer
    from seqdemo.spacing.words import WordList
    from seqdemo.text.sampling import Sampling
    from seqdemo.text.writer import Writer

__all__ = [
    "Adder",
    "InputError",
    "ModelError",
    "Recaller",
    "Sampling",
    "SeqdemoError",
    "Spacer",
    "WordList",
    "Writer",
]
__version__ = "0.1.0"

_HOMES = {
    "Adder": "addition.adder",
    "Recaller": "memory.recaller",
    "Sampling": "text.sampling",
    "Writer": "text.writer",
    "WordList": "spacing.words",
    "Spacer": "spacing.spacer",
}


def __getattr__(name: str) -> Any:
    # These load on first use, so that a command imports only the task that it runs.
    if name in _HOMES:
        return getattr(import_module(f"seqdemo.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'seqdemo' has no attribute {name!r}")
