"""A small training as the Train tab orders it, and what its process reports. It needs no Keras."""

import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqdemo.errors import InputError, Phrase, TrainingError, check_number, check_whole_number
from seqdemo.languages import label
from seqdemo.models.layers import CELL_NAMES
from seqdemo.models.task import Options, flag, pick
from seqdemo.models.text.architectures import ARCHITECTURES, USUAL
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import History, Point
from seqdemo.tasks import add_usage, task_named
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Recipe, inherit
from seqdemo.web.training import sizes

TITLES = {
    "addition": label("An adder"),
    "text": label("A text model"),
    "memory": label("A memory test"),
    "spacing": label("A spacer"),
}
OWN_TEXT = "own"
STARTERS = {"english": label("English"), "korean": label("Korean"), OWN_TEXT: label("My own")}
SWITCHES = {
    "backward": label("Read backwards too"),
    "convolve": label("Convolutions"),
    "ngrams": label("Pairs and triples"),
}
# What a visitor may choose. These defaults are small, so that a minute on one core shows it learn.
CHOICES: dict[str, Options] = {
    "addition": {
        "cell": "lstm",
        "units": 64,
        "layers": 1,
        "learning_rate": 0.03,
        "digits": 2,
        "reverse_input": False,
    },
    "text": {"recipe": USUAL, "cell": "lstm", "units": 128, "layers": 1, "learning_rate": 0.012},
    "memory": {"cell": "lstm", "distance": 100, "units": 32, "layers": 1, "learning_rate": 0.02},
    "spacing": {
        "starter": "english",
        **dict.fromkeys(SWITCHES, True),
        "units": 32,
        "layers": 1,
        "learning_rate": 0.015,
    },
}
FIXED: dict[str, Options] = {
    "addition": {"steps": 6_000, "weight_decay": 0.08, "patience": 10},
    "text": {"window": sizes.WINDOW, "steps": 6_000, "weight_decay": 0, "patience": 10},
    "memory": {"steps": 800, "patience": 0},
    "spacing": {"recipe": "small", "steps": 500, "patience": 0},
}
RANGES: dict[str, tuple[Any, Any]] = {
    "units": (1, 256),
    "layers": (1, 3),
    "learning_rate": (0.0001, 1),
    "digits": (1, 6),
    "distance": (1, 200),
}
VALIDATIONS, VALIDATIONS_IN_BROWSER = 40, 20
TEXT_FILE = "my-text.txt"
PARENT_FILE = "parent.zip"  # the model that is trained more
OTHER_TEXT = label("To train it more, first put the text that it learned from back in the box.")


@dataclass(frozen=True)
class Experiment:
    task: str
    choices: dict[str, Any]  # a value for each name in the task's CHOICES that the network has
    in_browser: bool = False
    first_step: int = 0  # the steps that an earlier run has taken, if this one trains it more

    @classmethod
    def of(cls, task: str, in_browser: bool = False, **chosen: Any) -> "Experiment":
        """Check a visitor's choices. Those that the task doesn't have are ignored."""
        _check_among(Phrase("What to train"), task, TITLES)
        choices = CHOICES[task] | pick(chosen, CHOICES[task])
        for name, value in choices.items():
            if name == "recipe":
                _check_among(Phrase("Kind of network"), value, networks(in_browser))
            elif name == "cell":
                _check_among(Phrase("Kind of cell"), value, CELL_NAMES)
            elif name == "starter":
                _check_among(Phrase("Text to learn from"), value, STARTERS)
            elif name == "reverse_input":
                _check_among(Phrase("Read the question backwards"), value, (False, True))
            elif name in SWITCHES:
                _check_among(Phrase(SWITCHES[name]), value, (False, True))
            elif name == "learning_rate":
                choices[name] = check_number("learning rate", value, *RANGES[name])
            else:
                choices[name] = check_whole_number(name, value, *RANGES[name])
        if not has_cell(task, choices.get("recipe")):
            choices.pop("cell", None)
        if task == "spacing":  # half of them read each way
            choices["units"] += choices["units"] % 2
        return cls(task, choices, in_browser)

    @property
    def needs_text(self) -> bool:
        return needs_text(self.task, self.choices.get("starter"))

    @property
    def network_title(self) -> str:
        return ARCHITECTURES[self.choices["recipe"]].title

    @property
    def options(self) -> Options:
        """Each is also an option of `seqdemo train TASK`."""
        small = ARCHITECTURES[self.choices["recipe"]].small if self.task == "text" else {}
        options = self.choices | small | FIXED[self.task]
        if self.needs_text:
            options.pop("starter", None)
        return options | {
            "batch_size": sizes.batch_size(self.task, self.choices, self.in_browser),
            "validations": VALIDATIONS_IN_BROWSER if self.in_browser else VALIDATIONS,
        }

    def prepare(self, folder: Path, minutes: float) -> tuple[Callable[[], Recipe], Plan]:
        """As `Task.prepare`. The recipe reads the folder's TEXT_FILE, if it needs a text."""
        run = {"out": folder / "model", "minutes": minutes}
        if self.needs_text:
            run["corpus"] = [folder / TEXT_FILE]
        if self.first_step:  # new batches, and time to get worse until the rate has fallen again
            run |= {"seed": self.first_step, "patience": 0}
        make_recipe, plan = task_named(self.task).prepare(self.options | run)
        commands = [self.command(minutes)]
        if self.first_step:
            commands = [f"# Then the Train tab trained it more, from step {self.first_step}."]
        elif self.in_browser:
            commands.insert(0, "# It trained in a browser. With Keras, the same is:")

        def described_recipe() -> Recipe:
            recipe = make_recipe(**sizes.measuring(self.task, self.choices, self.in_browser))
            add_usage(recipe.history, self.task)
            recipe.history.commands += commands
            return recipe

        return described_recipe, plan

    def command(self, minutes: float) -> str:
        """The same training at a terminal."""
        words = ["seqdemo", "train", self.task, "--out", "my-model"]
        if self.needs_text:
            words += ["--corpus", TEXT_FILE]
        for name, value in (self.options | {"minutes": minutes}).items():
            if not isinstance(value, bool):
                words += [flag(name), str(value)]
            elif value != CHOICES[self.task][name]:
                words.append(flag(name if value else f"no_{name}"))
        return shlex.join(words)


class Report(Point):
    """A line of the worker's output: a validation, or at the very end the model that was saved."""

    kept: bool = False  # true for that last line, whose step may be an earlier one
    examples: int = 0  # in that line, the rows that it was measured on

    @classmethod
    def of_saved(cls, history: History, recipe: Recipe) -> "Report":
        """The best weights are kept, not the last. By now the recipe holds them."""
        kept = next(point for point in history.curve if point.step == history.kept_step)
        loss, accuracy, *_ = history.figures  # measured again after rounding the weights
        saved: dict[str, Any] = {
            "validation_loss": loss.value,
            "validation_accuracy": accuracy.value,
            "examples": sum(len(batch[0]) for batch in recipe.validation),
            **recipe.findings(),
        }
        return cls(**kept.model_dump() | saved, kept=True)


def go_on_from(parent: ModelFolder, recipe: Recipe) -> None:
    """Start from a finished run's weights."""
    vocabulary = json.loads(json.dumps(recipe.vocabulary))  # as it would be read back
    if vocabulary and vocabulary != parent.vocabulary(object):
        raise TrainingError(OTHER_TEXT)
    recipe.set_weights(parent.weights(recipe.shapes or {}))
    own_commands, recipe.history.commands = recipe.history.commands, []
    inherit(recipe.history, parent)
    recipe.history.commands += own_commands


def networks(in_browser: bool) -> dict[str, str]:
    """The titles of the text networks that can be trained. A browser needs a backward pass."""
    return {
        name: ARCHITECTURES[name].title
        for name, recipe in task_named("text").recipes.items()
        if recipe.has_backward_pass or not in_browser
    }


def needs_text(task: str, starter: object) -> bool:
    """Whether it learns from the visitor's own text."""
    return task == "text" or (task == "spacing" and starter == OWN_TEXT)


def has_cell(task: str, recipe: Any) -> bool:
    """Whether the network has a kind of cell to choose."""
    architecture = ARCHITECTURES.get(str(recipe)) if task == "text" else None
    return "cell" in (architecture.settings.model_fields if architecture else CHOICES.get(task, ()))


def _check_among(name: Phrase, value: object, allowed: Any) -> None:
    if value not in list(allowed):
        raise InputError(
            "{name} must be one of: {allowed}.", name=name, allowed=", ".join(map(str, allowed))
        )
