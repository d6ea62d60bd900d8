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

TITLES = {
    "addition": label("An adder"),
    "text": label("A text model"),
    "memory": label("A memory test"),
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
}
WINDOW = 48  # characters in an example of text
FIXED: dict[str, Options] = {
    "addition": {"steps": 6_000, "batch_size": 128, "weight_decay": 0.08, "patience": 10},
    "text": {"window": WINDOW, "steps": 6_000, "batch_size": 24, "weight_decay": 0, "patience": 10},
    "memory": {"steps": 800, "batch_size": 16, "patience": 0},
}
VALIDATION_SIZE = {"addition": 2_000, "text": 100_000, "memory": 512}
# A browser is many times slower.
BATCH_IN_BROWSER = {"addition": 64, "text": 8, "memory": 16}
VALIDATION_SIZE_IN_BROWSER = {"addition": 1_000, "text": 2_000, "memory": 256}
# The clock and Stop are heard only between batches, so a large network gets fewer examples in each.
MULTIPLICATIONS_AT_ONCE, MULTIPLICATIONS_AT_ONCE_IN_BROWSER = 10**10, 10**9
FEWEST_EXAMPLES = 4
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
    def needs_text(self) -> bool:
        return self.task == "text"

    @property
    def network_title(self) -> str:
        return ARCHITECTURES[self.choices["recipe"]].title

    @property
    def options(self) -> Options:
        """Each is also an option of `seqdemo train TASK`."""
        small = ARCHITECTURES[self.choices["recipe"]].small if self.task == "text" else {}
        options = self.choices | small | FIXED[self.task] | {"validations": VALIDATIONS}
        if self.in_browser:
            options["batch_size"] = BATCH_IN_BROWSER[self.task]
            options["validations"] = VALIDATIONS_IN_BROWSER
        return options | {"batch_size": min(options["batch_size"], self._examples_at_once)}

    @property
    def _tokens_at_once(self) -> int:
        """How many the network reads in about half a second, going by its LSTMs' matrices."""
        budget = MULTIPLICATIONS_AT_ONCE_IN_BROWSER if self.in_browser else MULTIPLICATIONS_AT_ONCE
        matrices = 2 * self.choices.get("layers", 1) - 1  # the lowest layer's input is narrow
        return budget // (matrices * 4 * self.choices["units"] ** 2)

    @property
    def _examples_at_once(self) -> int:
        if self.task == "addition":
            length = 3 * self.choices["digits"] + 2  # the question, and the answer
        else:
            length = self.choices["distance"] + 1 if self.task == "memory" else WINDOW
        return max(FEWEST_EXAMPLES, self._tokens_at_once // length)

    @property
    def _shortcuts(self) -> Options:
        """Or measuring a large network would take longer than its training."""
        size = (VALIDATION_SIZE_IN_BROWSER if self.in_browser else VALIDATION_SIZE)[self.task]
        at_once = self._tokens_at_once if self.task == "text" else self._examples_at_once
        shortcuts = {"validation_size": min(size, at_once)}
        if self.task == "addition":  # at its end it is asked all 10,000 pairs, or all 100
            shortcuts["checked_digits"] = 2 if at_once > 5_000 else 1
        return shortcuts

    def prepare(self, folder: Path, minutes: float) -> tuple[Callable[[], Recipe], Plan]:
        """As `Task.prepare`. The recipe reads the folder's TEXT_FILE, if it needs a text."""
        run = {"out": folder / "model", "minutes": minutes, "corpus": [folder / TEXT_FILE]}
        run["seed"] = self.first_step  # new batches for a network that is trained more
        make_recipe, plan = task_named(self.task).prepare(self.options | run)
        commands = [self.command(minutes)]
        if self.first_step:
            commands = [f"# Then the Train tab trained it more, from step {self.first_step}."]
        elif self.in_browser:
            commands.insert(0, "# It trained in a browser. With Keras, the same is:")

        def described_recipe() -> Recipe:
            recipe = make_recipe(**self._shortcuts)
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
            elif value:
                words.append(flag(name))
        return shlex.join(words)


class Report(Point):
    """A line of the worker's output: a validation, or at the very end the model that was saved."""

    kept: bool = False  # true for that last line, whose step may be an earlier one

    @classmethod
    def of_saved(cls, history: History, recipe: Recipe) -> "Report":
        """The best weights are kept, not the last. By now the recipe holds them."""
        kept = next(point for point in history.curve if point.step == history.kept_step)
        loss, accuracy, *_ = history.figures  # measured again after rounding the weights
        saved: dict[str, Any] = {
            "validation_loss": loss.value,
            "validation_accuracy": accuracy.value,
            "sample": recipe.sample(),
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


def has_cell(task: str, recipe: Any) -> bool:
    """Whether the network has a kind of cell to choose."""
    architecture = ARCHITECTURES.get(str(recipe)) if task == "text" else None
    return architecture is None or "cell" in architecture.settings.model_fields


def _check_among(name: Phrase, value: object, allowed: Any) -> None:
    if value not in list(allowed):
        raise InputError(
            "{name} must be one of: {allowed}.", name=name, allowed=", ".join(map(str, allowed))
        )
