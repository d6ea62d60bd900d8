"""`seqdemo train addition`."""

from argparse import ArgumentParser, Namespace

from seqdemo.cli.options import number
from seqdemo.cli.train.shared import add_run_options, run_training, settings_from

SUMMARY = "a network that adds: an encoder-decoder (good or classic), or the column network (long)"
PLANS = {
    "good": {"steps": 40_000, "batch_size": 128, "learning_rate": 6e-3, "weight_decay": 0.02},
    "classic": {"steps": 20_000, "batch_size": 100, "learning_rate": 1e-3, "plain": True},
    "long": {"steps": 3_000, "batch_size": 128, "learning_rate": 1e-2},
}


def add_options(parser: ArgumentParser) -> None:
    add_run_options(parser)
    parser.add_argument("--recipe", choices=PLANS, default="good")
    parser.add_argument("--digits", type=number(int, 1, 9), help="default: 3, or 8 for long")
    parser.add_argument("--units", type=int, help="default: 128, or 64 for long")
    parser.add_argument("--layers", type=int, help="default: 1")


def run(args: Namespace) -> None:
    from seqdemo.addition.columns import ColumnSettings
    from seqdemo.addition.seq2seq import Seq2SeqSettings
    from seqdemo.training.addition import ClassicRecipe, ColumnRecipe, Seq2SeqRecipe
    from seqdemo.training.recipe import Recipe

    def make_recipe() -> Recipe:
        if args.recipe == "long":
            return ColumnRecipe(settings_from(args, ColumnSettings), args.digits or 8)
        if args.recipe == "classic":
            return ClassicRecipe(settings_from(args, Seq2SeqSettings, lowest_first=False))
        return Seq2SeqRecipe(settings_from(args, Seq2SeqSettings))

    run_training(args, make_recipe, **PLANS[args.recipe])
