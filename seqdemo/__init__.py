"""Small recurrent networks that add numbers, write like Shakespeare and space Korean text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seqdemo.errors import InputError, ModelError, SeqdemoError

if TYPE_CHECKING:
    from seqdemo.models.addition.adder import Adder
    from seqdemo.models.memory.recaller import Recaller
    from seqdemo.models.text.sampling import Sampling
    from seqdemo.models.text.writer import Writer
    from seqdemo.proofreader.deciding.words import WordList
    from seqdemo.proofreader.spacer import Spacer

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
    "Adder": "models.addition.adder",
    "Recaller": "models.memory.recaller",
    "Sampling": "models.text.sampling",
    "Writer": "models.text.writer",
    "WordList": "proofreader.deciding.words",
    "Spacer": "proofreader.spacer",
}


def __getattr__(name: str) -> Any:
    # These load on first use, so that a command imports only the task that it runs.
    if name in _HOMES:
        return getattr(import_module(f"seqdemo.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'seqdemo' has no attribute {name!r}")
