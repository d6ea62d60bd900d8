"""Train the network that tells the kind of each gap. It needs the extras train and kiwi."""

import argparse
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from seqdemo.cli.options import number
from seqdemo.cli.train.shared import add_run_options, run_training
from seqdemo.terminal import run_command
from seqdemo.training.corpus import corpus_files, describe, read_corpus
from seqdemo.training.spaced_text import clean_lines


def sample_lines(file: Path, characters: int) -> Iterator[str]:
    """Random lines of the file, up to so many characters."""
    lines = [line for block in read_corpus([file]) for line in clean_lines(block)]
    random.Random(0).shuffle(lines)
    while lines and characters > 0:
        characters -= len(lines[-1])
        yield lines.pop()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.kinds", description=__doc__)
    add_run_options(parser)
    add = parser.add_argument
    add("--corpus", type=Path, nargs="+", required=True, metavar="PATH", help="well spaced text")
    add("--per-file", type=number(int, 1), default=2_500_000, metavar="N", help="characters")
    args = parser.parse_args()
    args.command = ["python", "-m", "train.kinds", *sys.argv[1:]]

    from seqdemo.training.kind_labels import label_lines
    from seqdemo.training.kinds import KindRecipe

    def make_recipe() -> KindRecipe:
        files = corpus_files(args.corpus)
        lines = [line for file in files for line in sample_lines(file, args.per_file)]
        return KindRecipe(list(zip(lines, label_lines(lines), strict=True)), describe(files))

    plan = {"steps": 12_000, "batch_size": 2048, "learning_rate": 3e-3, "weight_decay": 0.05}
    run_training(args, make_recipe, muon=True, **plan)


if __name__ == "__main__":
    run_command(main)
