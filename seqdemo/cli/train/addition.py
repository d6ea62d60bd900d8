"""`seqdemo train addition`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from seqdemo.cli.train.network import add_network_options
from seqdemo.cli.train.shared import add_run_options, given, run_training, settings_from
from seqdemo.errors import TrainingError

SUMMARY = "a network that adds"
RECIPE_HELP = (
    "good (the default) and classic: an encoder-decoder; attention: one that looks back at the "
    "question; long: the column network"
)
OPTIONS = {
    "digits": "of the longest number in training",
    "cell": "rnn is the simple RNN, which has no gates",
    "units": "in each layer",
    "layers": "layers",
    "reverse_input": "read the question from its end",
    "heads": "of the attention; with 0 there is none",
}
PLANS = {
    "good": {"steps": 40_000, "batch_size": 128, "learning_rate": 6e-3, "weight_decay": 0.02},
    "classic": {"steps": 20_000, "batch_size": 100, "learning_rate": 1e-3, "plain": True},
    "attention": {"steps": 5_000, "batch_size": 64, "learning_rate": 1e-2, "patience": 0},
    "long": {"steps": 3_000, "batch_size": 128, "learning_rate": 1e-2},
}


def default_settings() -> dict[str, Any]:
    from seqdemo.models.addition.attention import AttentionSettings
    from seqdemo.models.addition.columns import ColumnSettings
    from seqdemo.models.addition.seq2seq import Seq2SeqSettings

    return {
        "good": Seq2SeqSettings(),
        "classic": Seq2SeqSettings(lowest_first=False),
        "attention": AttentionSettings(walks=True),
        "long": ColumnSettings(),
    }


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--recipe", choices=PLANS, default="good", help=RECIPE_HELP)
    add_run_options(parser)
    add_network_options(parser, OPTIONS, default_settings())


def run(args: Namespace) -> None:
    defaults = default_settings()[args.recipe]
    if unused := given(args, OPTIONS).keys() - type(defaults).model_fields:
        option = "--" + min(unused).replace("_", "-")
        raise TrainingError(f"{option} can't be used with --recipe {args.recipe}.")
    settings = settings_from(args, type(defaults), **defaults.model_dump(exclude_unset=True))

    from seqdemo.models.addition.recipes import RECIPES

    run_training(args, lambda: RECIPES[args.recipe](settings), **PLANS[args.recipe])
