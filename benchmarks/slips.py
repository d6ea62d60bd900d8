"""How many slips a proofreader finds in published text, and how many of its changes are wrong."""

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from kiwipiepy import Kiwi

from seqdemo import Spacer
from seqdemo.models.spacing.spaced_text import file_lines, is_held_out
from seqdemo.models.spacing.tags import split_tags
from seqdemo.proofreader.scoring import Pair, score_pairs

System = Callable[[str], object]
CONFIDENCES = (0.5, 0.7, 0.85, 0.95, 0.99, 1)
HALVES = {"even": slice(1, None, 2), "odd": slice(0, None, 2), "all": slice(None)}


class Marked:
    """⟨+⟩ and ⟨-⟩ mark a missing and a wrong space, and ⟨0⟩ and ⟨1⟩ a free gap."""

    def __init__(self, rows: list[str]) -> None:
        self.lines = [row.split("\t")[1] for row in rows]
        self.typed = self.spaced_at("-1")

    def spaced_at(self, marks: str) -> list[str]:
        return [re.sub("⟨.⟩", "", re.sub(f"⟨[{marks}]⟩", " ", line)) for line in self.lines]

    def differs(self, marks: str) -> np.ndarray:
        """The gaps at which the typing differs from the text with a space at these marks."""
        return tags("\n".join(self.typed)) != tags("\n".join(self.spaced_at(marks)))

    def shares(self, system: System) -> str:
        # A needless change is one that is "found" if every free gap is taken for a slip.
        slips, free = (
            score_pairs(system, list(map(Pair, self.typed, self.spaced_at(marks))))
            for marks in ("+1", "0-")
        )
        wrong, needless = (n / slips.changes for n in (slips.wrong - free.found, free.found))
        return f"{slips.found / slips.slips:.1%}, {wrong:.1%}, {needless:.1%}"

    def errors_when_unspaced(self, system: System) -> np.ndarray:
        """For each line, at the gaps that aren't free."""
        guesses = str(system("\n".join(self.typed).replace(" ", ""))).split("\n")
        lines = zip(guesses, self.spaced_at("+"), self.spaced_at("+01"), strict=True)
        return np.array(
            [
                ((tags(guess) != tags(fewest)) & (tags(guess) != tags(most))).sum()
                for guess, fewest, most in lines
            ]
        )


def tags(text: str) -> np.ndarray:
    return split_tags(text)[1]


def found_and_others(system: System, pairs: list[Pair]) -> tuple[float, float]:
    """The share of the slips found, and the other changes in 1,000 words."""
    score, words = score_pairs(system, pairs), sum(len(pair.typed.split()) for pair in pairs)
    return score.found / max(score.slips, 1), 1000 * score.wrong / words


def print_confidences(spacer: Spacer, samples: list[Marked]) -> None:
    confidences, right = [], []
    for sample in samples:
        text = "\n".join(sample.typed)
        result = spacer.space(text, min_confidence=0.5)
        confidences += [change.confidence for change in result.changes]
        right += sample.differs("+1")[tags(result.text) != tags(text)].tolist()
    bins = np.searchsorted(CONFIDENCES[:-1], confidences, side="right") - 1
    print("\n| confidence | changes | their mean confidence | right |\n|---|---|---|---|")
    for n in np.unique(bins):
        mean, share = (np.array(each)[bins == n].mean() for each in (confidences, right))
        span = f"{CONFIDENCES[n]} to {CONFIDENCES[n + 1]}"
        print(f"| {span} | {(bins == n).sum()} | {mean:.3f} | {share:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slips", type=Path, help="a folder: marked-*.tsv, short-*.tsv, real.tsv")
    parser.add_argument("correct", type=Path, help="a corpus file: its held-out lines should stay")
    parser.add_argument("--model")
    parser.add_argument("--lines", choices=HALVES, default="even", help="odd ones are for tuning")
    args = parser.parse_args()

    def rows(name: str, half: str = args.lines) -> list[str]:
        return (args.slips / f"{name}.tsv").read_text("utf-8").splitlines()[HALVES[half]]

    marked = [Marked(rows(f"marked-{name}")) for name in ("edited", "hasty")]
    short = [Marked(rows(f"short-{name}", "all")) for name in ("messages", "whole")]
    real = [Pair(*row.split("\t")) for row in rows("real")]
    correct = [Pair(line, line) for line in file_lines(args.correct) if is_held_out(line)]
    spacer, kiwi = Spacer.load(args.model), Kiwi()

    def by_kiwi(text: str, reset: bool) -> str:
        return "\n".join(kiwi.space(text.split("\n"), reset_whitespace=reset))

    systems: dict[str, System] = {
        "seqdemo": spacer.space,
        "`--min-confidence 0.5`": partial(spacer.space, min_confidence=0.5),
        "`--min-confidence 0.99`": partial(spacer.space, min_confidence=0.99),
        "Kiwi": partial(by_kiwi, reset=False),
        "Kiwi, spaces reset": partial(by_kiwi, reset=True),
    }
    print("| system | edited | hasty | real | correct | unspaced | messages | single words |")
    print("|---" * 8 + "|")
    for name, system in systems.items():
        cells = [
            *(sample.shares(system) for sample in marked),
            "{:.1%}, {:.1f}".format(*found_and_others(system, real)),
            f"{found_and_others(system, correct)[1]:.1f}",
            str(sum(sample.errors_when_unspaced(system).sum() for sample in marked)),
            *(f"{(sample.errors_when_unspaced(system) == 0).mean():.1%}" for sample in short),
        ]
        print(f"| {name} |", " | ".join(cells), "|")
    print_confidences(spacer, marked)


if __name__ == "__main__":
    main()
