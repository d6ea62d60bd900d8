"""A Task is the one place that names a task's networks, recipes and options.

`seqdemo train`, the Train tab and the cards read it. An option is named after what it sets: a field
of the network's settings, a field of the run's Plan, or an argument of the recipe.
"""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from seqdemo.errors import TrainingError
from seqdemo.store.folder import ModelFolder, Settings, describe_invalid

Options = dict[str, Any]

CELL_HELP = "rnn is the simple RNN, which has no gates"


def later(name: str) -> Callable[..., Any]:
    """Stands for "module:function" until it is called, because only a training may import Keras."""
    return lambda *arguments, **options: pkgutil.resolve_name(name)(*arguments, **options)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Preset:
    """What `--recipe` chooses: a network, the recipe that trains it, and their defaults."""

    about: str
    settings: Settings
    recipe: Callable[..., Any]  # takes the settings, and those of the task's options that are set
    course: Callable[..., Any] | None = None  # the same without Keras, if it has a backward pass
    plan: Options
    # For --help, if the task's `complete` chooses among other defaults than `settings`.
    variants: dict[str, Settings] = field(default_factory=dict)
    # If the Train tab lets visitors choose it: its name there, and the settings that the tab fixes.
    title: str = ""
    small: Options = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A task in the Train tab. Its network is small, so a minute on one core shows it learn."""

    title: str
    choices: Options  # what a visitor may choose, with its defaults
    fixed: Options
    shortcuts: Options = field(default_factory=dict)  # arguments of the recipe that save time
    # A browser is many times slower. There these replace some of `fixed`, and add to `shortcuts`.
    fixed_in_browser: Options = field(default_factory=dict)
    shortcuts_in_browser: Options = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    open: Callable[[ModelFolder], Any]  # what runs a saved model, in NumPy
    load_keras: Callable[[ModelFolder], Any]
    pipeline_tag: str  # the Hub's name for the task
    usage: str = ""  # a command that tries MODEL

    summary: str = ""  # of `seqdemo train NAME`, which a task has if it has presets
    presets: dict[str, Preset] = field(default_factory=dict)  # the first is the default
    network_options: dict[str, str] = field(default_factory=dict)  # what each setting means
    recipe_options: dict[str, Options] = field(default_factory=dict)  # as argparse takes each
    complete: Callable[[Options], Options] = dict  # adds the defaults that depend on other options
    environment: dict[str, str] = field(default_factory=dict)  # for TensorFlow, as it is imported
    exercise: Exercise | None = None

    def order(self, given: Options) -> "Order":
        """Check the options that a user gave, and add the defaults."""
        options = self.complete(given)
        name = options.get("recipe", next(iter(self.presets)))
        preset, shape = self.presets[name], given.keys() & self.network_options
        kind = type(preset.settings)
        if unused := shape - kind.model_fields.keys():
            raise TrainingError(f"{flag(min(unused))} can't be used with --recipe {name}.")
        if "parent" in given and (sizes := shape - {"dropout"}):
            raise TrainingError(
                f"{flag(min(sizes))} can't be used with --from: that model's shape is fixed."
            )
        try:
            settings = kind(**dict(preset.settings) | pick(options, kind.model_fields))
        except ValidationError as error:
            raise TrainingError(f"Bad option, {describe_invalid(error)}.") from None
        return Order(preset, settings, pick(options, self.recipe_options), preset.plan | options)


@dataclass(frozen=True)
class Order:
    """A training with all its options settled. So far it has needed no Keras."""

    preset: Preset
    settings: Settings
    arguments: Options  # of the recipe
    plan: Options  # for `Plan.of`, which takes those that it has

    def make_recipe(self, **more: Any) -> Any:
        return self.preset.recipe(self.settings, **self.arguments, **more)

    def make_course(self, **more: Any) -> Any:
        if self.preset.course is None:
            raise TrainingError(f"Only Keras can train {self.preset.about}.")
        return self.preset.course(self.settings, **self.arguments, **more)


def corpus_options(default_corpus: str) -> dict[str, Options]:
    """Those of every task that learns from text."""
    paths: Options = {"type": Path, "metavar": "PATH"}
    return {
        "corpus": paths | {"nargs": "+", "help": f"default: {default_corpus}"},
        "validation": paths | {"help": "default: a part of the corpus"},
        "parent": {"flag": "--from", "metavar": "MODEL", "help": "fine-tune this model"},
    }


def pick(options: Options, names: Iterable[str]) -> Options:
    return {name: options[name] for name in names if name in options}
