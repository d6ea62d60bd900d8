"""`seqdemo train text`."""

from argparse import ArgumentParser, Namespace

from seqdemo.cli.options import number
from seqdemo.cli.train.shared import (
    add_corpus_options,
    add_run_options,
    run_training,
    settings_from,
)

SUMMARY = "an LSTM language model, by character or by word, on text in any language"
SETTINGS: dict[str, dict[str, float]] = {"char": {}, "word": {"embedding": 192, "dropout": 0.3}}
WINDOWS = {"char": 128, "word": 64}


def add_options(parser: ArgumentParser) -> None:
    add_run_options(parser)
    add_corpus_options(parser, "download Shakespeare from Project Gutenberg")
    add = parser.add_argument_group("the network").add_argument
    add("--unit", choices=SETTINGS, help="default: char")
    add("--embedding", type=int, help="default: 64, or 192 for words")
    add("--units", type=int, help="default: 256")
    add("--layers", type=int, help="default: 2")
    add("--dropout", type=float, help="default: 0.1, or 0.3 for words")
    add("--window", type=number(int, 2, 4096), help="tokens a row; default: 128, or 64 for words")
    add("--min-count", type=number(int, 1), help="rarer tokens are unknown; default: 1, or 3")


def run(args: Namespace) -> None:
    from seqdemo.text.network import TextSettings
    from seqdemo.text.writer import Writer
    from seqdemo.training.corpus import corpus_files
    from seqdemo.training.downloads import shakespeare
    from seqdemo.training.text import TextRecipe

    def make_recipe() -> TextRecipe:
        parent = Writer.load(args.parent) if args.parent else None
        unit = parent.vocabulary.unit if parent else args.unit or "char"
        settings = settings_from(args, TextSettings, **SETTINGS[unit])
        return TextRecipe(
            corpus_files(args.corpus or [shakespeare()]),
            settings,
            window=args.window or WINDOWS[unit],
            min_count=args.min_count or (3 if unit == "word" else 1),
            validation_files=args.validation and corpus_files([args.validation]),
            parent=parent,
        )

    rate = 5e-4 if args.parent else 3e-3
    run_training(
        args, make_recipe, steps=5_000, batch_size=32, learning_rate=rate, weight_decay=0.1
    )
