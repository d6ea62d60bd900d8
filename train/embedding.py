"""Learn a vector for each character with word2vec, or list a character's nearest neighbours."""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from seqdemo.cli.train import command_line
from seqdemo.errors import TrainingError
from seqdemo.models.spacing.spaced_text import SpacedText, load_spaced_text
from seqdemo.models.spacing.tags import join_tags, to_text
from seqdemo.terminal import number, run_command
from seqdemo.training.corpus import corpus_files, describe
from seqdemo.training.downloads import korean_wikipedia
from seqdemo.training.vectors import VECTORS, VECTORS_CARD, read_vectors

STEP_CHARACTERS = 10_000
COMMON = 600  # neighbours come from so many characters; rare ones have vague vectors
SPACE_TOKEN = "▁"  # word2vec's text format can't hold a real space


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.embedding", description=__doc__)
    add = parser.add_argument
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--out", type=Path, metavar="FOLDER", help=f"train, and write {VECTORS}")
    source.add_argument("--vectors", type=Path, metavar="FILE", help="only look up --neighbours")
    add("--neighbours", default="", metavar="CHARACTERS", help="such as 가")
    add("--corpus", type=Path, nargs="+", metavar="PATH", help="default: Korean Wikipedia")
    add("--validation", type=Path, metavar="PATH", help="default: a part of the corpus")
    add("--steps", type=number(int, 1), default=2_000, help="of 10,000 characters; default: 2000")
    add("--minutes", type=number(float, 0.001), help="stop after this time, steps or no steps")
    add("--dimensions", type=number(int, 1, 512), default=200, help="default: 200")
    add("--learning-rate", type=number(float, 1e-9, 10), default=0.025)
    add("--seed", type=number(int, 0), default=0)
    add("--overwrite", action="store_true", help=f"replace {VECTORS} in --out")
    args = parser.parse_args()

    vectors = read_vectors(args.vectors) if args.vectors else train_vectors(args)
    for character in args.neighbours.replace(" ", ""):
        if character not in vectors:
            raise TrainingError(f"There is no vector for {character!r}: the corpus had too few.")
        near = vectors.most_similar(character, restrict_vocab=COMMON)
        print(f"{character}:", ", ".join(f"{other} {cosine:.2f}" for other, cosine in near))


def train_vectors(args: argparse.Namespace) -> Any:
    from gensim.models import Word2Vec

    path, card = args.out / VECTORS, args.out / VECTORS_CARD
    if path.exists() and not args.overwrite:
        raise TrainingError(f"{path} exists. Choose a new folder, or pass --overwrite.")
    files = corpus_files(args.corpus or [korean_wikipedia()])
    validation_files = corpus_files([args.validation]) if args.validation else []
    text, held_out = load_spaced_text(files, {}, validation_files)
    args.out.mkdir(parents=True, exist_ok=True)

    # One worker, because several would make the result depend on their timing.
    model = Word2Vec(
        vector_size=args.dimensions,
        sg=1,
        window=3,
        alpha=args.learning_rate,
        seed=args.seed,
        workers=1,
    )
    model.build_vocab(_lines(text, range(args.steps), args.seed))
    deadline = time.monotonic() + 60 * (args.minutes or float("inf"))
    steps = (step for step in tqdm(range(args.steps)) if time.monotonic() < deadline)
    model.train(_lines(text, steps, args.seed), total_words=model.corpus_total_words, epochs=1)

    unseen = [
        character in model.wv for line in _lines(held_out, range(10), 0) for character in line
    ]
    figure = f"{len(model.wv):,} vectors, which cover {np.mean(unseen):.2%} of the validation text."
    partial = path.with_suffix(".partial")
    model.wv.save_word2vec_format(str(partial))
    partial.replace(path)
    command = command_line(["python", "-m", "train.embedding", *sys.argv[1:]])
    card.write_text(
        f"# Character vectors\n\nSkip-gram word2vec on {describe(files)}. {figure} "
        f"{SPACE_TOKEN} stands for the space.\n\n```sh\n{command}\n```\n",
        encoding="utf-8",
    )
    print(f"{figure}\nSaved {path}", file=sys.stderr)
    return model.wv


def _lines(text: SpacedText, steps: Any, seed: int) -> Iterator[list[str]]:
    for step in steps:
        codes, tags = np.divmod(text.draw(np.random.default_rng([seed, step]), STEP_CHARACTERS), 2)
        yield from map(list, join_tags(to_text(codes), tags).replace(" ", SPACE_TOKEN).splitlines())


if __name__ == "__main__":
    run_command(main)
