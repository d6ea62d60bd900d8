"""A small training as the Train tab orders it, and what its process reports. It needs no Keras."""

import shlex
from dataclasses import dataclass
from typing import Any

from seqdemo.errors import InputError, check_number, check_whole_number
from seqdemo.models.layers import CELL_NAMES
from seqdemo.models.memory.network import MemorySettings
from seqdemo.models.text.architectures import ARCHITECTURES, USUAL, Architecture
from seqdemo.store.history import Point

# What a visitor may choose for each task, with its defaults. The networks are small, so that a
# minute on one core shows them learn. Every name is also an option of `seqdemo train TASK`.
CHOICES: dict[str, dict[str, Any]] = {
    "addition": {
        "cell": "lstm",
        "units": 64,
        "layers": 1,
        "learning_rate": 0.008,
        "digits": 2,
        "reverse_input": False,
    },
    "text": {"recipe": USUAL, "cell": "lstm", "units": 128, "layers": 2, "learning_rate": 0.008},
    "memory": MemorySettings().model_dump() | {"learning_rate": 0.01},
}
RANGES: dict[str, tuple[Any, Any]] = {
    "units": (1, 256),
    "layers": (1, 3),
    "learning_rate": (0.0001, 1),
    "digits": (1, 6),
    "distance": (1, 200),
}
FIXED: dict[str, dict[str, Any]] = {
    "addition": {"steps": 6_000, "batch_size": 128, "weight_decay": 0, "patience": 10},
    "text": {
        "window": 48,
        "steps": 6_000,
        "batch_size": 24,
        "weight_decay": 0,
        "patience": 10,
    },
    "memory": {"steps": 1_200, "batch_size": 32, "patience": 0},
}
VALIDATIONS = 40


@dataclass(frozen=True)
class Experiment:
    task: str
    choices: dict[str, Any]  # a value for each name in CHOICES[task] that the network has

    @classmethod
    def of(cls, task: str, **chosen: Any) -> "Experiment":
        """Check a visitor's choices. Those that the task doesn't have are ignored."""
        _check_among("task", task, CHOICES)
        choices = {name: chosen.get(name, default) for name, default in CHOICES[task].items()}
        for name, value in choices.items():
            if name == "recipe":
                _check_among(name, value, ARCHITECTURES)
            elif name == "cell":
                _check_among(name, value, CELL_NAMES)
            elif name == "reverse_input":
                _check_among("reversed input", value, (False, True))
            elif name == "learning_rate":
                choices[name] = check_number("learning rate", value, *RANGES[name])
            else:
                choices[name] = check_whole_number(name, value, *RANGES[name])
        if not has_cell(task, choices.get("recipe")):
            del choices["cell"]
        return cls(task, choices)

    @property
    def architecture(self) -> Architecture:
        """Of a text model."""
        return ARCHITECTURES[self.choices["recipe"]]

    @property
    def options(self) -> dict[str, Any]:
        small = self.architecture.small if self.task == "text" else {}
        return self.choices | small | FIXED[self.task] | {"validations": VALIDATIONS}

    def command(self, minutes: float) -> str:
        """The same training at a terminal."""
        words = ["seqdemo", "train", self.task, "--out", "my-model"]
        if self.task == "text":
            words += ["--corpus", "my-text.txt"]
        for name, value in (self.options | {"minutes": minutes}).items():
            option = "--" + name.replace("_", "-")
            if name != "reverse_input":
                words += [option, str(value)]
            elif value:
                words.append(option)
        return shlex.join(words)


class Report(Point):
    """A line of the worker's output: a validation, or at the very end the model that was saved."""

    kept: bool = False  # true for that last line, whose step may be an earlier one


def has_cell(task: str, recipe: Any) -> bool:
    """Whether the network has a kind of cell to choose."""
    if task != "text" or recipe not in ARCHITECTURES:
        return True
    return "cell" in ARCHITECTURES[recipe].settings.model_fields


def _check_among(name: str, value: object, allowed: Any) -> None:
    if value not in list(allowed):
        raise InputError(
            "{name} must be one of: {allowed}.", name=name, allowed=", ".join(map(str, allowed))
        )
