"""Train the judge of typed gaps, on what train.correct wrote. Needs the extra train."""

import argparse
import sys
from pathlib import Path

from seqdemo.cli.train import add_run_options, run_training
from seqdemo.models.spacing.spaced_text import weight_of
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.proofreader.deciding.judge import Judge
from seqdemo.proofreader.task import WEIGHT_OPTION
from seqdemo.store.find import open_model
from seqdemo.terminal import run_command
from seqdemo.training.corpus import corpus_files
from train.judge.examples import Examples
from train.judge.headwords import read_dictionary


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.judge", description=__doc__)
    add_run_options(parser)
    parser.add_argument("--weight", **WEIGHT_OPTION)
    add = parser.add_argument
    add("--corpus", type=Path, required=True, metavar="FOLDER", help="from train.correct")
    add("--dictionary", type=Path, required=True, metavar="FILE", help="headword, part of speech")
    add("--spacers", nargs="+", default=["spacing"], metavar="MODEL", help="whose output it reads")
    add("--from", dest="parent", metavar="MODEL", help="go on from this judge, with its lexicon")
    args = parser.parse_args()
    args.command = ["python", "-m", "train.judge", *sys.argv[1:]]

    from train.judge.recipe import JudgeRecipe

    def make_recipe() -> JudgeRecipe:
        practice = corpus_files([args.corpus / "practice"])
        parent = open_model(args.parent, "judge") if args.parent else None
        examples = Examples(
            [(file, weight_of(file, dict(args.weight))) for file in practice],
            args.corpus / "text",
            read_dictionary(args.dictionary),
            [Tagger.load(open_model(name, "spacing")) for name in args.spacers],
            Judge(parent) if parent else None,
        )
        return JudgeRecipe(examples, parent)

    plan = {"steps": 8_000, "batch_size": 2048, "learning_rate": 3e-3, "weight_decay": 0.2}
    run_training(args, make_recipe, muon=True, **plan)


if __name__ == "__main__":
    run_command(main)
