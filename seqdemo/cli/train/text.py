"""`seqdemo train text`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from seqdemo.cli.options import number
from seqdemo.cli.train.network import add_network_options
from seqdemo.cli.train.shared import (
    add_corpus_options,
    add_run_options,
    run_training,
    settings_from,
)

SUMMARY = "a language model, by character or by word, on text in any language"
OPTIONS = {
    "unit": "what a token is",
    "cell": "rnn is the simple RNN, which has no gates",
    "embedding": "numbers for each token",
    "units": "in each layer",
    "layers": "recurrent layers",
    "dropout": "the share of units that training hides",
}
WINDOWS = {"char": 128, "word": 64}
MIN_COUNTS = {"char": 1, "word": 3}


def default_settings() -> dict[str, Any]:
    from seqdemo.text.network import TextSettings

    return {"char": TextSettings(), "word": TextSettings(unit="word", embedding=192, dropout=0.3)}


def add_options(parser: ArgumentParser) -> None:
    add_run_options(parser)
    add_corpus_options(parser, "download Shakespeare from Project Gutenberg")
    add_network_options(parser, OPTIONS, default_settings())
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


def run(args: Namespace) -> None:
    from seqdemo.text.network import TextSettings
    from seqdemo.text.writer import Writer
    from seqdemo.training.corpus import corpus_files
    from seqdemo.training.downloads import shakespeare
    from seqdemo.training.text import TextRecipe

    def make_recipe() -> TextRecipe:
        parent = Writer.load(args.parent) if args.parent else None
        unit = parent.vocabulary.unit if parent else args.unit or "char"
        settings = settings_from(args, TextSettings, **default_settings()[unit].model_dump())
        return TextRecipe(
            corpus_files(args.corpus or [shakespeare()]),
            settings,
            window=args.window or WINDOWS[unit],
            min_count=args.min_count or MIN_COUNTS[unit],
            validation_files=args.validation and corpus_files([args.validation]),
            parent=parent,
        )

    rate = 5e-4 if args.parent else 3e-3
    run_training(
        args, make_recipe, steps=5_000, batch_size=32, learning_rate=rate, weight_decay=0.1
    )
