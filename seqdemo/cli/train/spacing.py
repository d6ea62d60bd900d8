"""`seqdemo train spacing`."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from seqdemo.cli.options import add_column_options, number
from seqdemo.cli.train.shared import (
    add_corpus_options,
    add_run_options,
    run_training,
    settings_from,
)

SUMMARY = "the Korean spacer, on correctly spaced text"


def weight(text: str) -> tuple[str, float]:
    pattern, equals, value = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError("write PATTERN=NUMBER, such as 'news*=3'")
    return pattern, number(float, 0.001, 1000)(value)


def add_weight_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--weight",
        type=weight,
        nargs="+",
        default=[],
        metavar="PATTERN=N",
        help="read the files with such names N times as often; the first match counts",
    )


def add_options(parser: ArgumentParser) -> None:
    add_run_options(parser)
    add_corpus_options(parser, "download a part of Korean Wikipedia")
    add_weight_option(parser)
    parser.add_argument(
        "--recount",
        action="store_true",
        help="with --from: choose the pairs and triples anew, for a large corpus",
    )
    parser.add_argument("--teacher", metavar="MODEL", help="learn from this model's probabilities")
    parser.add_argument("--embedding", type=Path, metavar="FILE", help="from train.embedding")
    add_column_options(parser)
    add = parser.add_argument_group(
        "the network (defaults: models/spacing/network.py)"
    ).add_argument
    for size in ("character-embedding", "pair-embedding", "triple-embedding", "units"):
        add(f"--{size}", type=int)
    add("--convolutions", type=int)
    add("--layers", type=int, help="bidirectional LSTMs")
    add("--dropout", type=float)


def run(args: Namespace) -> None:
    # TensorFlow leaves its faster convolutions off on some processors. It reads this on import.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    from seqdemo.models.spacing.network import SpacingSettings
    from seqdemo.models.spacing.network_keras import SpacingRecipe
    from seqdemo.proofreader.documents.columns import Columns
    from seqdemo.proofreader.training_text import ProseReader
    from seqdemo.store.find import open_model
    from seqdemo.training.corpus import corpus_files
    from seqdemo.training.downloads import WIKIPEDIA_CREDITS, WIKIPEDIA_LICENSE, korean_wikipedia
    from seqdemo.training.vectors import read_vectors

    def make_recipe() -> SpacingRecipe:
        vectors = read_vectors(args.embedding) if args.embedding else None
        if vectors:
            args.character_embedding = vectors.vector_size
        settings = settings_from(args, SpacingSettings)
        corpus = args.corpus or [korean_wikipedia()]
        named = [*corpus, args.validation] if args.validation else corpus
        recipe = SpacingRecipe(
            corpus_files(corpus),
            settings,
            reader=ProseReader(named, Columns(tuple(args.column), args.all_columns)),
            weights=dict(args.weight),
            validation_files=args.validation and corpus_files([args.validation]),
            parent=args.parent and open_model(args.parent, "spacing"),
            teacher=args.teacher and open_model(args.teacher, "spacing"),
            recount=args.recount,
        )
        if vectors:
            recipe.start_characters_from(
                dict(zip(vectors.index_to_key, vectors.vectors, strict=True))
            )
        if not args.corpus:
            recipe.history.license = WIKIPEDIA_LICENSE
            recipe.history.credits += WIKIPEDIA_CREDITS
        return recipe

    plan = {"steps": 500, "learning_rate": 3e-4, "weight_decay": 0.0} if args.parent else {}
    defaults = {"steps": 10_000, "batch_size": 96, "learning_rate": 3e-3, "weight_decay": 0.14}
    run_training(args, make_recipe, muon=True, **defaults | plan)
