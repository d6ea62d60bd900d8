"""How many slips a proofreader finds in published text, and how many of its changes are wrong."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from kiwipiepy import Kiwi

from seqdemo import Spacer
from seqdemo.models.spacing.spaced_text import file_lines, is_held_out
from seqdemo.models.spacing.tags import split_tags

System = Callable[[list[str]], list[str]]
CONFIDENCES = (0.5, 0.7, 0.85, 0.95, 0.99, 1)


def tags(lines: list[str]) -> np.ndarray:
    return np.concatenate([split_tags(line)[1] for line in lines])


class Sample(NamedTuple):
    """Lines as typed, and for each gap whether it is a slip, and whether it is free."""

    typed: list[str]
    is_slip: np.ndarray
    is_free: np.ndarray

    @classmethod
    def from_marks(cls, rows: list[str]) -> "Sample":
        """⟨+⟩ and ⟨-⟩ mark a missing and a wrong space, and ⟨0⟩ and ⟨1⟩ a free gap."""
        marked = [row.split("\t")[1] for row in rows]

        def with_spaces_at(pattern: str) -> list[str]:
            return [re.sub("⟨.⟩", "", re.sub(pattern, " ", line)) for line in marked]

        def gaps_marked(marks: str) -> np.ndarray:
            bare = (re.sub(f"⟨[^{marks}]⟩| ", "", line) for line in marked)
            return tags([re.sub("⟨.⟩", " ", line) for line in bare])

        return cls(with_spaces_at("⟨[-1]⟩"), gaps_marked("+-"), gaps_marked("01"))

    @classmethod
    def from_pairs(cls, rows: list[str]) -> "Sample":
        typed, right = map(list, zip(*(row.split("\t") for row in rows), strict=True))
        return cls(typed, tags(typed) != tags(right), np.zeros(len(tags(typed)), bool))

    def changed_by(self, system: System) -> np.ndarray:
        return tags(system(self.typed)) != tags(self.typed)

    def shares(self, system: System) -> str:
        changed = self.changed_by(system)
        found, needless = changed[self.is_slip].mean(), self.is_free[changed].mean()
        wrong = (~self.is_slip & ~self.is_free)[changed].mean()
        return f"{found:.1%}, {wrong:.1%}, {needless:.1%}"

    def per_thousand(self, system: System) -> float:
        """Changes at other gaps than the slips, in 1,000 words."""
        words = sum(len(line.split()) for line in self.typed)
        return 1000 * (self.changed_by(system) & ~self.is_slip).sum() / words

    def errors_when_unspaced(self, system: System) -> int:
        guess = tags(system([line.replace(" ", "") for line in self.typed]))
        return int(((guess != tags(self.typed) ^ self.is_slip) & ~self.is_free).sum())


def print_confidences(spacer: Spacer, samples: list[Sample]) -> None:
    confidences, right = [], []
    for sample in samples:
        result = spacer.space("\n".join(sample.typed), min_confidence=0.5)
        confidences += [change.confidence for change in result.changes]
        right += sample.is_slip[result.tags != tags(sample.typed)].tolist()
    bins = np.searchsorted(CONFIDENCES[:-1], confidences, side="right") - 1
    print("\n| confidence | changes | their mean confidence | right |\n|---|---|---|---|")
    for n in np.unique(bins):
        mean, share = (np.array(each)[bins == n].mean() for each in (confidences, right))
        span = f"{CONFIDENCES[n]} to {CONFIDENCES[n + 1]}"
        print(f"| {span} | {(bins == n).sum()} | {mean:.3f} | {share:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slips", type=Path, help="a folder with marked-*.tsv and real.tsv")
    parser.add_argument("correct", type=Path, help="a corpus file: its held-out lines should stay")
    parser.add_argument("--model")
    parser.add_argument("--odd", action="store_true", help="the odd lines, which are for tuning")
    args = parser.parse_args()

    def half(name: str) -> list[str]:
        return (args.slips / name).read_text(encoding="utf-8").splitlines()[not args.odd :: 2]

    marked = [Sample.from_marks(half(f"marked-{name}.tsv")) for name in ("edited", "hasty")]
    real = Sample.from_pairs(half("real.tsv"))
    lines = file_lines(args.correct)
    correct = Sample.from_pairs([f"{line}\t{line}" for line in filter(is_held_out, lines)])
    spacer, kiwi = Spacer.load(args.model), Kiwi()

    def ours(**options: float) -> System:
        return lambda lines: [str(result) for result in spacer.space_many(lines, **options)]

    systems: dict[str, System] = {
        "seqdemo": ours(),
        "`--min-confidence 0.5`": ours(min_confidence=0.5),
        "`--min-confidence 0.99`": ours(min_confidence=0.99),
        "Kiwi": lambda lines: list(kiwi.space(lines)),
        "Kiwi, spaces reset": lambda lines: list(kiwi.space(lines, reset_whitespace=True)),
    }
    print(
        "| system | edited | hasty | real | correct text | errors, unspaced |\n" + "|---" * 6 + "|"
    )
    for name, system in systems.items():
        cells = [
            *(sample.shares(system) for sample in marked),
            f"{real.changed_by(system)[real.is_slip].mean():.1%}, {real.per_thousand(system):.1f}",
            f"{correct.per_thousand(system):.1f}",
            str(sum(sample.errors_when_unspaced(system) for sample in marked)),
        ]
        print(f"| {name} |", " | ".join(cells), "|")
    print_confidences(spacer, marked)


if __name__ == "__main__":
    main()
