"""A Task is what `seqdemo train NAME` offers: its recipes and their options.

An option is named after what it sets: a field of the network's settings, a field of the run's Plan,
or an argument of the recipe.
"""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from seqdemo.errors import TrainingError
from seqdemo.store.folder import ModelFolder, Settings, describe_invalid
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Recipe

Options = dict[str, Any]

CELL_HELP = "rnn is the simple RNN, which has no gates"


def later(name: str) -> Callable[..., Any]:
    """Stands for "module:function" until it is called, because only a training may import Keras."""
    return lambda *arguments, **options: pkgutil.resolve_name(name)(*arguments, **options)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    open: Callable[[ModelFolder], Any]  # what runs a saved model, in NumPy
    load_keras: Callable[[ModelFolder], Any]
    pipeline_tag: str  # the Hub's name for the task
    usage: str = ""  # a command that tries MODEL

    recipes: dict[str, type[Recipe]] = field(default_factory=dict)  # the first is the default
    network_options: dict[str, str] = field(default_factory=dict)  # what each setting means
    data_options: dict[str, Options] = field(default_factory=dict)  # as argparse takes each
    complete: Callable[[Options], Options] = dict  # adds the defaults that depend on other options
    variants: dict[str, Settings] = field(default_factory=dict)  # such defaults, for --help
    environment: dict[str, str] = field(default_factory=dict)  # for TensorFlow, as it is imported

    def prepare(self, given: Options) -> tuple[Callable[..., Recipe], Plan]:
        """Check the options that a user gave, and add the defaults. It reads no corpus yet."""
        options = self.complete(given)
        name = options.get("recipe", next(iter(self.recipes)))
        recipe, shape = self.recipes[name], given.keys() & self.network_options
        kind = type(recipe.settings)
        if unused := shape - kind.model_fields.keys():
            raise TrainingError(f"{flag(min(unused))} can't be used with --recipe {name}.")
        if "parent" in given and (sizes := shape - {"dropout"}):
            raise TrainingError(
                f"{flag(min(sizes))} can't be used with --from: that model's shape is fixed."
            )
        try:
            settings = kind(**dict(recipe.settings) | pick(options, kind.model_fields))
        except ValidationError as error:
            raise TrainingError(f"Bad option, {describe_invalid(error)}.") from None
        make_recipe: Any = partial(recipe, settings, **pick(options, self.data_options))  # type: ignore[call-arg]
        return make_recipe, Plan.of(recipe.plan | options)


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
