"""Correct a corpus's spaces where the orthography is certain. Needs the extras train and kiwi.

text/ gets the corrected lines, to train a spacer on. practice/ gets lines as typed, with the kind
of each gap, to train the judge on: NAME.tsv has those that text/ lacks, and NAME.seen.tsv more.
NAME.alike.tsv has lines in which a right space looks like a slip.
"""

import argparse
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path
from typing import TextIO

from seqdemo.models.spacing.spaced_text import file_lines, is_held_out
from seqdemo.terminal import note, run_command
from seqdemo.training.corpus import corpus_files
from train.judge.headwords import read_dictionary
from train.judge.labels.labeller import Labeller, analysed
from train.judge.look_alikes import LookAlikes
from train.new_folder import new_folder

USAGE_LINES = 40_000  # of each file, to learn how people usually write two pieces
WELL_EDITED = 5  # such a file's usage counts so many times
# The judge must meet names that no spacer has read, so it gets whole runs of lines: whole articles.
RUN, PRACTICE_ONE_IN = 200, 12
SEEN_LINES = 25_000  # a small file of a rare style would give the judge too little otherwise


def is_practice(number: int) -> bool:
    return number // RUN % PRACTICE_ONE_IN == 1


def write(out: Path, file: Path, labeller: Labeller, alikes: LookAlikes, whole: bool) -> None:
    """Unless the `whole` file is wanted, the lines that only text/ would get are left out."""

    def opened(folder: str, suffix: str) -> TextIO:
        return open(out / folder / (file.name.partition(".")[0] + suffix), "w", encoding="utf-8")

    numbered = enumerate(file_lines(file))
    lines = {n: line for n, line in numbered if whole or is_practice(n) or n < SEEN_LINES}
    with (
        opened("text", ".txt") as text,
        opened("practice", ".tsv") as practice,
        opened("practice", ".seen.tsv") as seen,
        opened("practice", ".alike.tsv") as alike,
    ):
        for number, (typed, morphemes) in zip(lines, analysed(lines.values()), strict=True):
            line = labeller.label(typed, morphemes)
            if not is_practice(number):
                print(line.corrected(), file=text)
            if is_practice(number) or number < SEEN_LINES:
                print(line.as_row(), file=practice if is_practice(number) else seen)
                # A variant of a validation line must not be trained on.
                for variant in () if is_held_out(typed) else alikes.of(line, morphemes):
                    print(variant.as_row(), file=alike)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.correct", description=__doc__)
    add = parser.add_argument
    add("--corpus", type=Path, nargs="+", required=True, metavar="PATH", help="published text")
    add("--dictionary", type=Path, required=True, metavar="FILE", help="headword, part of speech")
    add("--well-edited", nargs="+", default=[], metavar="PATTERN", help="files to trust more")
    add("--practice-only", action="store_true", help="far quicker, to fine-tune a judge")
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new folder")
    args = parser.parse_args()
    files, dictionary = corpus_files(args.corpus), read_dictionary(args.dictionary)
    with new_folder(args.out) as out:
        labeller = Labeller(dictionary)
        for file in files:
            note(f"Reading the usage of {file.name}")
            is_trusted = any(fnmatch(file.name, pattern) for pattern in args.well_edited)
            sample = analysed(islice(file_lines(file), USAGE_LINES))
            labeller.read_usage(sample, WELL_EDITED if is_trusted else 1)
        for folder in ("text", "practice"):
            (out / folder).mkdir()
        alikes = LookAlikes(labeller, dictionary)
        for file in files:
            note(f"Labelling {file.name}")
            write(out, file, labeller, alikes, whole=not args.practice_only)


if __name__ == "__main__":
    run_command(main)
