"""Correct a corpus's spaces where the orthography is certain. Needs the extras train and kiwi.

text/ gets the corrected lines, to train a spacer on. practice/ gets lines as typed, with the kind
of each gap, to train the judge on: NAME.tsv has those that text/ lacks, and NAME.seen.tsv more.
"""

import argparse
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from seqdemo.errors import TrainingError
from seqdemo.models.spacing.spaced_text import file_lines
from seqdemo.terminal import note, run_command
from seqdemo.training.corpus import corpus_files
from train.judge.headwords import read_dictionary
from train.judge.labelled_text import LabelledLine

USAGE_LINES = 40_000  # of each file, to learn how people usually write two pieces
WELL_EDITED = 5  # such a file's usage counts so many times
# The judge must meet names that no spacer has read, so it gets whole runs of lines: whole articles.
RUN, PRACTICE_ONE_IN = 200, 12
SEEN_LINES = 25_000  # a small file of a rare style would give the judge too little otherwise


def write(out: Path, name: str, lines: Iterator[LabelledLine]) -> None:
    with (
        open(out / "text" / f"{name}.txt", "w", encoding="utf-8") as text,
        open(out / "practice" / f"{name}.tsv", "w", encoding="utf-8") as practice,
        open(out / "practice" / f"{name}.seen.tsv", "w", encoding="utf-8") as seen,
    ):
        for number, line in enumerate(lines):
            if number // RUN % PRACTICE_ONE_IN == 1:
                print(line.as_row(), file=practice)
            else:
                print(line.corrected(), file=text)
                if number < SEEN_LINES:
                    print(line.as_row(), file=seen)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.correct", description=__doc__)
    add = parser.add_argument
    add("--corpus", type=Path, nargs="+", required=True, metavar="PATH", help="published text")
    add("--dictionary", type=Path, required=True, metavar="FILE", help="headword, part of speech")
    add("--well-edited", nargs="+", default=[], metavar="PATTERN", help="files to trust more")
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new folder")
    args = parser.parse_args()
    files = corpus_files(args.corpus)
    if args.out.exists():
        raise TrainingError(f"{args.out} exists already. Name a new folder.")

    from train.judge.labels.labeller import Labeller, analysed

    labeller = Labeller(read_dictionary(args.dictionary))
    for file in files:
        is_trusted = any(fnmatch(file.name, pattern) for pattern in args.well_edited)
        sample = analysed(islice(file_lines(file), USAGE_LINES))
        labeller.read_usage(sample, WELL_EDITED if is_trusted else 1)
    for folder in ("text", "practice"):
        (args.out / folder).mkdir(parents=True)
    for file in files:
        note(file.name)
        labelled = (labeller.label(*pair) for pair in analysed(file_lines(file)))
        write(args.out, file.name.partition(".")[0], labelled)


if __name__ == "__main__":
    run_command(main)
