"""A small training as the Train tab orders it, and what its process reports. It needs no Keras."""

import shlex
from dataclasses import dataclass
from typing import Any

from seqdemo.errors import InputError, check_number, check_whole_number
from seqdemo.models.layers import CELL_NAMES
from seqdemo.models.task import Preset, flag, pick
from seqdemo.store.history import Point
from seqdemo.tasks import TASKS

EXERCISES = {name: task.exercise for name, task in TASKS.items() if task.exercise}
RANGES: dict[str, tuple[Any, Any]] = {
    "units": (1, 256),
    "layers": (1, 3),
    "learning_rate": (0.0001, 1),
    "digits": (1, 6),
    "distance": (1, 200),
}
VALIDATIONS = 40


@dataclass(frozen=True)
class Experiment:
    task: str
    choices: dict[str, Any]  # a value for each name in the exercise's choices that the network has

    @classmethod
    def of(cls, task: str, **chosen: Any) -> "Experiment":
        """Check a visitor's choices. Those that the task doesn't have are ignored."""
        _check_among("task", task, EXERCISES)
        choices = EXERCISES[task].choices | pick(chosen, EXERCISES[task].choices)
        for name, value in choices.items():
            if name == "recipe":
                _check_among(name, value, TASKS[task].presets)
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
    def preset(self) -> Preset:
        return _preset(self.task, self.choices.get("recipe"))

    @property
    def options(self) -> dict[str, Any]:
        """Each is also an option of `seqdemo train TASK`."""
        fixed = self.preset.small | EXERCISES[self.task].fixed
        return self.choices | fixed | {"validations": VALIDATIONS}

    def command(self, minutes: float) -> str:
        """The same training at a terminal."""
        words = ["seqdemo", "train", self.task, "--out", "my-model"]
        if needs_text(self.task):
            words += ["--corpus", "my-text.txt"]
        for name, value in (self.options | {"minutes": minutes}).items():
            if not isinstance(value, bool):
                words += [flag(name), str(value)]
            elif value:
                words.append(flag(name))
        return shlex.join(words)


class Report(Point):
    """A line of the worker's output: a validation, or at the very end the model that was saved."""

    kept: bool = False  # true for that last line, whose step may be an earlier one


def has_cell(task: str, recipe: Any) -> bool:
    """Whether the network has a kind of cell to choose."""
    return task not in EXERCISES or "cell" in dict(_preset(task, recipe).settings)


def _preset(task: str, recipe: Any) -> Preset:
    presets = TASKS[task].presets
    is_chosen = "recipe" in EXERCISES[task].choices and recipe in list(presets)
    return presets[recipe] if is_chosen else next(iter(presets.values()))


def needs_text(task: str) -> bool:
    return "corpus" in TASKS[task].recipe_options


def _check_among(name: str, value: object, allowed: Any) -> None:
    if value not in list(allowed):
        raise InputError(
            "{name} must be one of: {allowed}.", name=name, allowed=", ".join(map(str, allowed))
        )
