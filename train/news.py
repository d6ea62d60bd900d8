"""Make up for a corpus with little news in it. Writes two more files to train the spacer on.

news_like.txt has the corpus's lines that read most like the given news. surnames.txt has its lines
that name someone with a title, rewritten as newspapers do: with the surname alone, or anonymous.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.models.spacing.features import gram_keys
from seqdemo.models.spacing.spaced_text import clean_lines, is_held_out
from seqdemo.models.spacing.tags import to_codes
from seqdemo.terminal import run_command
from seqdemo.training.corpus import corpus_files, read_corpus
from train.judge.labels.grammar import ends_in_vowel
from train.judge.labels.people import SURNAMES, TITLES
from train.new_folder import new_folder

BUCKETS = 4_000_037  # triples are counted by their remainder, so memory is fixed; a prime
MIN_SCORE = 0.04  # in nats a character; about one line of Wikipedia in 14 reaches it
SHORT_LINE = 20  # added to a line's length, so that one lucky word doesn't carry a short line
ANONYMOUS = 0.2  # of the lines with a name

# A surname and two syllables, the last of which is no particle and ends no party or assembly.
_NAME_AND_TITLE = re.compile(
    rf"(?<!\S)[{SURNAMES}][가-힣](?![의은는을를에와과로한된던당회적사부팀])[가-힣] "
    rf"(?P<former>전 )?(?P<title>{'|'.join(TITLES)})(?=[은는이가의을를에과와도께 ])"
)


def line_blocks(files: list[Path]) -> Iterator[list[str]]:
    return filter(None, (list(clean_lines(block)) for block in read_corpus(files)))


def triples(lines: list[str]) -> np.ndarray:
    return gram_keys(to_codes("\n".join(lines) + "\n"))[-1] % BUCKETS


def count_triples(files: list[Path]) -> np.ndarray:
    counts = np.zeros(BUCKETS)
    for lines in line_blocks(files):
        np.add.at(counts, triples(lines), 1.0)
    if not counts.any():
        raise TrainingError(f"There is no text in {files[0]}.")
    return counts


def news_evidence(corpus: list[Path], news: list[Path]) -> np.ndarray:
    """For each triple, the log of how much commoner it is in the news than in the corpus."""
    in_news, in_corpus = count_triples(news), count_triples(corpus)
    expected = in_corpus * in_news.sum() / in_corpus.sum()
    return np.log((in_news + 1) / (expected + 1))


def news_like(corpus: list[Path], evidence: np.ndarray) -> Iterator[str]:
    for lines in line_blocks(corpus):
        lengths = np.array([len(line) + 1 for line in lines])
        sums = np.add.reduceat(evidence[triples(lines)], np.cumsum(lengths) - lengths)
        yield from (lines[i] for i in np.flatnonzero(sums > MIN_SCORE * (lengths + SHORT_LINE)))


def with_surnames(line: str, rng: random.Random) -> str:
    """Each full name before a title becomes some surname, often before another title."""

    def shorten(match: re.Match[str]) -> str:
        # The particle after the title must still fit: 은 follows a consonant, and 는 a vowel.
        alike = [title for title in TITLES if ends_in_vowel(title) == ends_in_vowel(match["title"])]
        title = rng.choice([match["title"], rng.choice(alike)])
        return f"{_some_surname(rng)} {match['former'] or ''}{title}"

    return _NAME_AND_TITLE.sub(shorten, line)


def anonymous(line: str, rng: random.Random) -> str:
    """Each full name with its title becomes 김 씨, 박모(52) 씨, A(17) 군 or the like."""

    def hide(match: re.Match[str]) -> str:
        surname = _some_surname(rng)
        name = rng.choice([surname, f"{surname} 모", rng.choice("AABBCDKLM")])
        age = rng.choice(["", f"({rng.randint(7, 79)})", f"({rng.randint(7, 79)}·여)"])
        return f"{name}{age} {'씨' if ends_in_vowel(match['title']) else rng.choice('군양')}"

    return _NAME_AND_TITLE.sub(hide, line)


def _some_surname(rng: random.Random) -> str:
    return rng.choices(SURNAMES, [1 / (rank + 3) for rank in range(len(SURNAMES))])[0]


def surname_lines(corpus: list[Path]) -> Iterator[str]:
    rng = random.Random(0)
    for lines in line_blocks(corpus):
        for line in filter(_NAME_AND_TITLE.search, lines):
            rewritten = (anonymous if rng.random() < ANONYMOUS else with_surnames)(line, rng)
            # Otherwise training would see a near copy of a validation line.
            if not is_held_out(line) and not is_held_out(rewritten):
                yield rewritten


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.news", description=__doc__)
    add = parser.add_argument
    add("--corpus", type=Path, nargs="+", required=True, metavar="PATH", help="text to pick from")
    add("--like", type=Path, nargs="+", required=True, metavar="PATH", help="real news")
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new folder")
    args = parser.parse_args()
    corpus, news = corpus_files(args.corpus), corpus_files(args.like)
    with new_folder(args.out) as out:
        made = {
            "news_like.txt": news_like(corpus, news_evidence(corpus, news)),
            "surnames.txt": surname_lines(corpus),
        }
        for name, lines in made.items():
            with open(out / name, "w", encoding="utf-8") as file:
                file.writelines(line + "\n" for line in lines)


if __name__ == "__main__":
    run_command(main)
