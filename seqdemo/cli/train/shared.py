"""What the training commands share: their common options, and the way from options to a model."""

import argparse
import dataclasses
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from seqdemo.cli.options import number
from seqdemo.errors import TrainingError

if TYPE_CHECKING:
    from seqdemo.store.folder import Settings
    from seqdemo.training.recipe import Recipe

S = TypeVar("S", bound="Settings")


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


def add_corpus_options(parser: argparse.ArgumentParser, default_corpus: str) -> None:
    add = parser.add_argument_group("text").add_argument
    add("--corpus", type=Path, nargs="+", metavar="PATH", help=f"default: {default_corpus}")
    add("--validation", type=Path, metavar="PATH", help="default: a part of the corpus")
    add("--from", dest="parent", metavar="MODEL", help="fine-tune this model")


def given(args: argparse.Namespace, names: Any) -> dict[str, Any]:
    """The options among `names` that the user gave."""
    return {
        name: value for name, value in vars(args).items() if name in names and value is not None
    }


def settings_from(args: argparse.Namespace, kind: type[S], **defaults: Any) -> S:
    """The network's settings: options are named after the fields that they set."""
    from pydantic import ValidationError

    from seqdemo.store.folder import describe_invalid

    chosen = given(args, kind.model_fields)
    if getattr(args, "parent", None) and (sizes := chosen.keys() - {"dropout"}):
        option = "--" + min(sizes).replace("_", "-")
        raise TrainingError(f"{option} can't be used with --from: that model's shape is fixed.")
    try:
        return kind(**defaults | chosen)
    except ValidationError as error:
        raise TrainingError(f"Bad option, {describe_invalid(error)}.") from None


def run_training(
    args: argparse.Namespace, make_recipe: Callable[[], "Recipe"], **defaults: Any
) -> None:
    """Train, report and push. `defaults` are the recipe's values for the fields of a Plan."""
    from seqdemo.store.card import format_figure
    from seqdemo.textfiles import read_text
    from seqdemo.training.recipe import Plan
    from seqdemo.training.run import train
    from seqdemo.training.watch import TerminalWatcher

    if args.push:
        from seqdemo.store.push import check_can_upload, check_license, push_model

        check_can_upload(args.push)
        if args.license:
            check_license(args.license)
    plan = Plan(**defaults | given(args, [field.name for field in dataclasses.fields(Plan)]))
    credits = read_text(args.credits) if args.credits else ""

    def described_recipe() -> "Recipe":
        recipe = make_recipe()
        history = recipe.history
        history.commands.append(command_line(args.command))
        history.license = args.license or history.license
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
