"""`seqdemo train text`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from seqdemo.cli.options import number
from seqdemo.cli.train.network import add_network_options
from seqdemo.cli.train.shared import (
    add_corpus_options,
    add_run_options,
    given,
    run_training,
    settings_from,
)
from seqdemo.errors import TrainingError

SUMMARY = "a language model, by character or by word, on text in any language"
WINDOWS = {"char": 128, "word": 64}
MIN_COUNTS = {"char": 1, "word": 3}


def network_options() -> dict[str, str]:
    """The settings of all architectures, and what each means."""
    from seqdemo.models.text.architectures import ARCHITECTURES

    meanings: dict[str, str] = {}
    for architecture in ARCHITECTURES.values():
        for name, field in architecture.settings.model_fields.items():
            meanings[name] = meanings.get(name) or field.description or name
    del meanings["architecture"]  # --recipe sets it
    return meanings


def default_settings(recipe: str, unit: Any) -> Any:
    from seqdemo.models.text.architectures import ARCHITECTURES

    architecture = ARCHITECTURES[recipe]
    return architecture.settings(unit=unit, **architecture.defaults[unit])


def add_options(parser: ArgumentParser) -> None:
    from seqdemo.models.text.architectures import ARCHITECTURES, USUAL

    parser.add_argument(
        "--recipe", choices=ARCHITECTURES, help=f"the kind of network; default: {USUAL}"
    )
    add_run_options(parser)
    add_corpus_options(parser, "download Shakespeare from Project Gutenberg")
    variants = {}
    for recipe in ARCHITECTURES:
        variants[recipe] = default_settings(recipe, "char")
        variants["word" if recipe == USUAL else f"word {recipe}"] = default_settings(recipe, "word")
    add_network_options(parser, network_options(), variants)
    add, by_unit = (
        parser.add_argument_group("reading").add_argument,
        "default: {char}, {word} for word",
    )
    add("--window", type=number(int, 2, 4096), help="tokens a row; " + by_unit.format(**WINDOWS))
    add(
        "--min-count",
        type=number(int, 1),
        help="rarer tokens are unknown; " + by_unit.format(**MIN_COUNTS),
    )


def chosen_settings(args: Namespace, inherited: Any) -> Any:
    """`inherited` are the settings of the model in --from, if there is one."""
    from seqdemo.models.text.architectures import USUAL

    recipe = inherited.architecture if inherited else args.recipe or USUAL
    if args.recipe not in (None, recipe):
        raise TrainingError(
            f"--recipe {args.recipe} can't be used with --from: that is a {recipe} network."
        )
    defaults = default_settings(recipe, inherited.unit if inherited else args.unit or "char")
    if unused := given(args, network_options()).keys() - type(defaults).model_fields:
        option = "--" + min(unused).replace("_", "-")
        raise TrainingError(f"{option} can't be used with --recipe {recipe}.")
    return settings_from(args, type(defaults), **defaults.model_dump())


def run(args: Namespace) -> None:
    from seqdemo.models.text.recipe import TextRecipe
    from seqdemo.models.text.writer import Writer
    from seqdemo.training.corpus import corpus_files
    from seqdemo.training.downloads import shakespeare

    def make_recipe() -> TextRecipe:
        parent = Writer.load(args.parent) if args.parent else None
        settings = chosen_settings(args, parent.network.settings if parent else None)
        return TextRecipe(
            corpus_files(args.corpus or [shakespeare()]),
            settings,
            window=args.window or WINDOWS[settings.unit],
            min_count=args.min_count or MIN_COUNTS[settings.unit],
            validation_files=args.validation and corpus_files([args.validation]),
            parent=parent,
        )

    rate = 5e-4 if args.parent else 3e-3
    run_training(
        args, make_recipe, steps=5_000, batch_size=32, learning_rate=rate, weight_decay=0.1
    )
