"""A small training as the Train tab orders it, and what its process reports. It needs no Keras."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqdemo.errors import InputError, Phrase, check_number, check_whole_number
from seqdemo.models.layers import CELL_NAMES
from seqdemo.models.task import Options, Order, Preset, flag, pick
from seqdemo.store.history import History, Point
from seqdemo.tasks import TASKS, add_usage
from seqdemo.training.course import Course

EXERCISES = {name: task.exercise for name, task in TASKS.items() if task.exercise}
RANGES: dict[str, tuple[Any, Any]] = {
    "units": (1, 256),
    "layers": (1, 3),
    "learning_rate": (0.0001, 1),
    "digits": (1, 6),
    "distance": (1, 200),
}
VALIDATIONS, VALIDATIONS_IN_BROWSER = 40, 20
TEXT_FILE = "my-text.txt"


@dataclass(frozen=True)
class Experiment:
    task: str
    choices: dict[str, Any]  # a value for each name in the exercise's choices that the network has
    in_browser: bool = False

    @classmethod
    def of(cls, task: str, in_browser: bool = False, **chosen: Any) -> "Experiment":
        """Check a visitor's choices. Those that the task doesn't have are ignored."""
        _check_among(Phrase("What to train"), task, EXERCISES)
        choices = EXERCISES[task].choices | pick(chosen, EXERCISES[task].choices)
        for name, value in choices.items():
            if name == "recipe":
                _check_among(Phrase("Kind of network"), value, networks(task, in_browser))
            elif name == "cell":
                _check_among(Phrase("Kind of cell"), value, CELL_NAMES)
            elif name == "reverse_input":
                _check_among(Phrase("Read the question backwards"), value, (False, True))
            elif name == "learning_rate":
                choices[name] = check_number("learning rate", value, *RANGES[name])
            else:
                choices[name] = check_whole_number(name, value, *RANGES[name])
        if not has_cell(task, choices.get("recipe")):
            del choices["cell"]
        return cls(task, choices, in_browser)

    @property
    def preset(self) -> Preset:
        return _preset(self.task, self.choices.get("recipe"))

    @property
    def options(self) -> dict[str, Any]:
        """Each is also an option of `seqdemo train TASK`."""
        exercise = EXERCISES[self.task]
        options = self.choices | self.preset.small | exercise.fixed | {"validations": VALIDATIONS}
        if self.in_browser:
            options |= exercise.fixed_in_browser | {"validations": VALIDATIONS_IN_BROWSER}
        return options

    def order(self, folder: Path, minutes: float) -> Order:
        """It reads the folder's TEXT_FILE, if it needs a text."""
        corpus = {"corpus": [folder / TEXT_FILE]} if needs_text(self.task) else {}
        run: Options = {"out": folder / "model", "minutes": minutes}
        return TASKS[self.task].order(self.options | corpus | run)

    def prepare(self, order: Order, minutes: float) -> Any:
        """The order's recipe, or in a browser its course, with what the card needs."""
        exercise = EXERCISES[self.task]
        if self.in_browser:
            course = order.make_course(**exercise.shortcuts, **exercise.shortcuts_in_browser)
            course.history.commands.append("# It trained in a browser. With Keras, the same is:")
        else:
            course = order.make_recipe(**exercise.shortcuts)
        add_usage(course.history, self.task)
        course.history.commands.append(self.command(minutes))
        return course

    def command(self, minutes: float) -> str:
        """The same training at a terminal."""
        words = ["seqdemo", "train", self.task, "--out", "my-model"]
        if needs_text(self.task):
            words += ["--corpus", TEXT_FILE]
        for name, value in (self.options | {"minutes": minutes}).items():
            if not isinstance(value, bool):
                words += [flag(name), str(value)]
            elif value:
                words.append(flag(name))
        return shlex.join(words)


class Report(Point):
    """A line of the worker's output: a validation, or at the very end the model that was saved."""

    kept: bool = False  # true for that last line, whose step may be an earlier one

    @classmethod
    def of_saved(cls, history: History, course: Course) -> "Report":
        """The best weights are kept, not the last. By now the course holds them."""
        kept = next(point for point in history.curve if point.step == history.kept_step)
        loss, accuracy, *_ = history.figures  # measured again after rounding the weights
        saved: dict[str, Any] = {
            "validation_loss": loss.value,
            "validation_accuracy": accuracy.value,
            "sample": course.sample(),
        }
        return cls(**kept.model_dump() | saved, kept=True)


def networks(task: str, in_browser: bool) -> dict[str, Preset]:
    """Those that can be trained. In a browser, a network needs a backward pass."""
    return {name: it for name, it in TASKS[task].presets.items() if it.course or not in_browser}


def has_cell(task: str, recipe: Any) -> bool:
    """Whether the network has a kind of cell to choose."""
    return task not in EXERCISES or "cell" in dict(_preset(task, recipe).settings)


def _preset(task: str, recipe: Any) -> Preset:
    presets = TASKS[task].presets
    is_chosen = "recipe" in EXERCISES[task].choices and recipe in list(presets)
    return presets[recipe] if is_chosen else next(iter(presets.values()))


def needs_text(task: str) -> bool:
    return "corpus" in TASKS[task].recipe_options


def _check_among(name: Phrase, value: object, allowed: Any) -> None:
    if value not in list(allowed):
        raise InputError(
            "{name} must be one of: {allowed}.", name=name, allowed=", ".join(map(str, allowed))
        )
