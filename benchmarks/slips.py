"""How many real slips the spacer fixes, what else it changes, and how often its reason is right."""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from kiwipiepy import Kiwi

from seqdemo import Spacer
from seqdemo.spacing.kinds import LABELS
from seqdemo.spacing.tags import split_tags
from seqdemo.training.corpus import read_corpus
from seqdemo.training.kind_labels import NO_LABEL, label_lines
from seqdemo.training.spaced_text import clean_lines, is_held_out

System = Callable[[list[str]], list[str]]
Pairs = list[tuple[str, str]]  # as typed, and corrected


def read_pairs(file: Path) -> Pairs:
    rows = (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines())
    return [(typed, right) for typed, right in rows]


def tags(lines: list[str]) -> np.ndarray:
    return np.concatenate([split_tags(line)[1] for line in lines])


def score(system: System, pairs: Pairs) -> tuple[float, float]:
    """The share of the slips that it fixed, and its other changes in 1,000 words."""
    typed_lines, right_lines = map(list, zip(*pairs, strict=True))
    typed, right, result = tags(typed_lines), tags(right_lines), tags(system(typed_lines))
    is_slip, changed = typed != right, typed != result
    words = sum(len(line.split()) for line in right_lines)
    return (changed & is_slip).sum() / max(1, is_slip.sum()), 1000 * (
        changed & ~is_slip
    ).sum() / words


def score_kinds(spacer: Spacer, pairs: Pairs, more_text: list[str]) -> str:
    """Kinds of the slips that it fixed, against Kiwi's reading of the corrected line."""
    given = labelled = agreed = fixed = 0
    # The labeller learns which nouns exist from its text, and the slips hold too few.
    all_labels = label_lines([right for _, right in pairs] + more_text)
    for (typed, right), labels in zip(pairs, all_labels, strict=False):
        result, wanted = spacer.space(typed), split_tags(right)[1]
        gaps = np.flatnonzero(result.tags != split_tags(typed)[1])
        for gap, change in zip(gaps, result.changes, strict=True):
            if result.tags[gap] == wanted[gap]:
                fixed, given = fixed + 1, given + bool(change.kind)
                if change.kind and labels[gap] != NO_LABEL:
                    labelled, agreed = (
                        labelled + 1,
                        agreed + (LABELS[labels[gap]].name == change.kind),
                    )
    return f"{given} of {fixed} fixes have a kind; Kiwi labels {labelled}, and agrees on {agreed}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slips", type=Path, help="a folder with real.tsv and everyday.tsv")
    parser.add_argument("correct", type=Path, help="a corpus file: its held-out lines should stay")
    parser.add_argument("--model")
    args = parser.parse_args()

    real, everyday = read_pairs(args.slips / "real.tsv"), read_pairs(args.slips / "everyday.tsv")
    tuned_on, held_out = real[0::2], real[1::2]
    lines = [line for block in read_corpus([args.correct]) for line in clean_lines(block)]
    correct = [(line, line) for line in filter(is_held_out, lines)]
    spacer, kiwi = Spacer.load(args.model), Kiwi()
    systems: dict[str, System] = {
        "seqdemo": lambda lines: [str(result) for result in spacer.space_many(lines)],
        "Kiwi": lambda lines: list(kiwi.space(lines)),
        "Kiwi, spaces reset": lambda lines: list(kiwi.space(lines, reset_whitespace=True)),
    }
    print(
        "| system | held-out half | tuning half | everyday lines right | changes in correct text |"
    )
    print("|---|---|---|---|---|")
    for name, system in systems.items():
        halves = ["{:.1%}, {:.1f}".format(*score(system, half)) for half in (held_out, tuned_on)]
        results = system([typed for typed, _ in everyday])
        right = sum(result == pair[1] for result, pair in zip(results, everyday, strict=True))
        harm = score(system, correct)[1]
        print(f"| {name} |", " | ".join(halves), f"| {right} of {len(everyday)} | {harm:.1f} |")
    print("Held-out half:", score_kinds(spacer, held_out, lines[:20_000]))


if __name__ == "__main__":
    main()
