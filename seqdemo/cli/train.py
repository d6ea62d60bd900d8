"""`seqdemo train TASK`, from each task's record. The scripts in train/ share the way to a model.

Keras takes seconds to import, and may not be installed, so it waits until the options are checked.
"""

import argparse
import functools
import os
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from seqdemo.cli.options import Parser, add_arguments
from seqdemo.terminal import number

if TYPE_CHECKING:
    from seqdemo.models.task import Options, Task
    from seqdemo.training.recipe import Recipe

SUMMARY = "train a model of your own"
TASKS = {
    "addition": "a network that adds",
    "text": "a language model, by character or by word, on text in any language",
    "memory": "a network that must keep a letter in mind across many digits, to compare the cells",
    "spacing": "a spacer, on correctly spaced text in Korean or any other language",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="TASK", parser_class=Parser)
    for name, summary in TASKS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_options = functools.partial(add_task_options, name)


def add_task_options(name: str, parser: argparse.ArgumentParser) -> None:
    from seqdemo.tasks import task_named

    task = task_named(name)
    parser.set_defaults(task=task)
    if len(task.recipes) > 1:
        kinds = "; ".join(f"{name}: {recipe.about}" for name, recipe in task.recipes.items())
        usual = next(iter(task.recipes))
        parser.add_argument("--recipe", choices=task.recipes, help=f"{kinds}; default: {usual}")
    add_run_options(parser)
    add_arguments(parser.add_argument_group("what it learns from"), task.data_options)
    network = {name: _network_option(task, name) for name in task.network_options}
    add_arguments(parser.add_argument_group("the network"), network)


def _network_option(task: "Task", name: str) -> "Options":
    """Its type and choices are those of the setting, and its help shows each recipe's default."""
    from seqdemo.models.task import flag

    defaults = {label: recipe.settings for label, recipe in task.recipes.items()} | task.variants
    having = {label: it for label, it in defaults.items() if name in type(it).model_fields}
    first, meaning = next(iter(having.values())), task.network_options[name]
    if isinstance(usual := getattr(first, name), bool):
        turns_off = {"flag": flag(f"no_{name}"), "action": "store_false"} if usual else {}
        return {"action": "store_true", "default": None, "help": meaning} | turns_off
    others = [f", {v} for {k}" for k, s in having.items() if (v := getattr(s, name)) != usual]
    return {
        "type": type(usual),
        "choices": get_args(type(first).model_fields[name].annotation) or None,
        "help": f"{meaning}; default: {usual}{''.join(others)}",
    }


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the run (defaults: docs/training.md)").add_argument
    add("--out", type=Path, required=True, metavar="FOLDER", help="where the model goes")
    add("--steps", type=number(int, 1))
    add("--minutes", type=number(float, 0.001), help="finish within this time, steps or no steps")
    add("--batch-size", type=number(int, 1))
    add("--learning-rate", type=number(float, 1e-9, 10))
    add("--weight-decay", type=number(float, 0, 10))
    add("--seed", type=number(int, 0))
    add("--validations", type=number(int, 1), help="how often to validate during the run")
    add("--patience", type=number(int, 0), help="stop after so many without a new best; 0: never")
    add("--resume", action="store_true", help="go on from the last checkpoint")
    add("--overwrite", action="store_true", help="replace the model or unfinished run in --out")
    add = parser.add_argument_group("publishing").add_argument
    add("--license", metavar="ID", help="the card's licence, such as mit or cc-by-sa-4.0")
    add("--credits", type=Path, metavar="FILE", help="Markdown for the card's credits")
    add("--push", metavar="REPO", help="upload the finished model to the Hub as owner/name")
    add("--private", action="store_true", help="with --push: make a private repo")


def run(args: argparse.Namespace) -> None:
    from seqdemo.store.cache import keep_library_files_in_cache

    keep_library_files_in_cache()
    for variable, value in args.task.environment.items():
        os.environ.setdefault(variable, value)
    make_recipe, plan = args.task.prepare(given(args))
    run_training(args, make_recipe, **vars(plan))


def given(args: argparse.Namespace) -> "Options":
    return {name: value for name, value in vars(args).items() if value is not None}


def run_training(
    args: argparse.Namespace, make_recipe: Callable[[], "Recipe"], /, **defaults: Any
) -> None:
    """Train, report and push. `defaults` are the recipe's values for the fields of a Plan."""
    from seqdemo.store.card import format_figure
    from seqdemo.tasks import add_usage
    from seqdemo.textfiles import read_text
    from seqdemo.training.plan import Plan
    from seqdemo.training.run import train
    from seqdemo.training.watch import TerminalWatcher

    if args.push:
        from seqdemo.store.push import check_can_upload, check_license, push_model

        check_can_upload(args.push)
        if args.license:
            check_license(args.license)
    plan = Plan.of(defaults | given(args))
    credits = read_text(args.credits) if args.credits else ""

    def described_recipe() -> "Recipe":
        recipe = make_recipe()
        history = recipe.history
        add_usage(history, recipe.task)
        history.commands.append(command_line(args.command))
        history.license = args.license or history.license
        if credits not in history.credits:  # a parent or teacher may have brought them
            history.credits = "\n\n".join(filter(None, [history.credits, credits]))
        return recipe

    try:
        history = train(described_recipe, plan, TerminalWatcher(plan.workspace))
    except KeyboardInterrupt:
        print("\nStopped. Add --resume to go on from the last checkpoint.", file=sys.stderr)
        raise
    if history is None:  # this machine only helped
        return
    for figure in history.figures:
        print(f"{figure.name}: {format_figure(figure)} on {figure.data}")
    if sample := next(p.sample for p in history.curve if p.step == history.kept_step):
        print(f"\n{sample}\n", file=sys.stderr)
    print(f"Saved {args.out}", file=sys.stderr)
    if args.push:
        print(push_model(args.out, args.push, private=args.private))


def command_line(words: Sequence[str]) -> str:
    """The command that makes the model again. Cards get published, so it names no user's folder."""
    unrelated = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    unrelated.add_argument("--push")
    for flag in ("--private", "--resume", "--overwrite"):
        unrelated.add_argument(flag, action="store_true")
    _, words = unrelated.parse_known_args(words)

    def without_folders(word: str) -> str:
        option, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
        path = Path(value)
        return option + equals + (path.name if path.is_absolute() or ".." in path.parts else value)

    return shlex.join(map(without_folders, words))
