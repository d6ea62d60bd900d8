"""The spacer's accuracy, with Kiwi measured in the same run."""

import argparse
import re
import statistics
import textwrap
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
from kiwipiepy import Kiwi

from seqdemo import Spacer
from seqdemo.models.spacing.spaced_text import file_lines, is_held_out
from seqdemo.models.spacing.tags import Comparison
from seqdemo.store.history import Figure
from train.rebuild.figures import (
    KOREAN_TESTS,
    PARTLY_SPACED,
    System,
    damaged,
    f1,
    spaced_by,
    unspaced,
)
from train.record import record

DAMAGE = {
    "partly spaced text": PARTLY_SPACED,
    "hurried text": (0.6, 0),
    "text with a space after every character": (0, 1),
}
WRAP = 38
_WRAPPED_LINE = re.compile(
    rf".{{1,{WRAP}}}(?:$|(?<=[가-힣 ])(?=[가-힣 ])|(?<= )|(?= ))|.{{{WRAP}}}"
)


def read_lines(file: Path) -> list[str]:
    return list(file_lines(file))


def tag_accuracy(system: System, right: list[str]) -> float:
    lines = map(Comparison.of, right, system(unspaced(right)))
    return float(np.concatenate([line.truth == line.guess for line in lines]).mean())


def cut_anywhere(paragraph: str) -> list[str]:
    return [paragraph[start : start + WRAP] for start in range(0, len(paragraph), WRAP)]


def cut_between_syllables(paragraph: str) -> list[str]:
    """As a word processor does: numbers, foreign words and their signs are moved down whole."""
    return [line.strip() for line in _WRAPPED_LINE.findall(paragraph)]


def breaks_right(spacer: Spacer, paragraphs: list[str], wrap: Callable[[str], list[str]]) -> float:
    right = []
    for paragraph in paragraphs:
        lines = wrap(paragraph)
        result = spacer.unwrap("\n".join(lines))
        comparison = Comparison.of(paragraph, result.replace("\n", " "))
        breaks = [end - 1 for end in accumulate(map(len, unspaced(lines[:-1])))]
        right += (comparison.truth == comparison.guess)[breaks].tolist()
    return statistics.fmean(right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path, help="a folder with news.txt, mixed.txt, everyday.txt")
    parser.add_argument("--dialogue", type=Path, help="a corpus file: score its held-out lines")
    parser.add_argument("--model")
    parser.add_argument("--record", action="store_true", help="note the F1s in the model's card")
    args = parser.parse_args()

    texts = {name: read_lines(args.test / f"{name}.txt") for name in KOREAN_TESTS}
    everything = [line for lines in texts.values() for line in lines]
    if args.dialogue:
        texts["dialogue"] = list(filter(is_held_out, read_lines(args.dialogue)))
    spacer, kiwi = Spacer.load(args.model), Kiwi()
    ours = partial(spaced_by, spacer)
    systems: dict[str, System] = {
        "Kiwi": lambda lines: list(kiwi.space(lines, reset_whitespace=True)),
        "seqdemo, full precision": partial(spaced_by, Spacer.load(args.model, full_precision=True)),
        "seqdemo": ours,
    }
    print("| system |", " | ".join(texts), "| tag accuracy |")
    print("|---" * (len(texts) + 2) + "|")
    for name, system in systems.items():
        scores = {file: f1(system, lines, unspaced(lines)) for file, lines in texts.items()}
        cells = [f"{score:.4f}" for score in [*scores.values(), tag_accuracy(system, everything)]]
        print(f"| {name} |", " | ".join(cells), "|")

    found = {f"{file} text without spaces": score for file, score in scores.items()}
    hinted = {name: f1(ours, everything, damaged(everything, *how)) for name, how in DAMAGE.items()}
    print(*(f"F1 on {data}: {score:.4f}" for data, score in hinted.items()), sep="\n")
    if args.record:
        found["partly spaced text"] = hinted["partly spaced text"]
        record(spacer.folder, [Figure(name="F1", value=v, data=d) for d, v in found.items()])

    groups = [" ".join(everything[i : i + 5]) for i in range(0, len(everything), 5)]
    line = " ".join(groups)
    in_groups = Comparison.of(line, " ".join(ours(unspaced(groups)))).f1
    print(
        f"One line of {len(line):,} characters: F1 {f1(ours, [line], unspaced([line])):.4f}; "
        f"in groups of 5 sentences: {in_groups:.4f}"
    )
    wraps: dict[str, Callable[[str], list[str]]] = {
        "cut anywhere": cut_anywhere,
        "cut anywhere, edges trimmed": lambda text: [line.strip() for line in cut_anywhere(text)],
        "cut between syllables, edges trimmed": cut_between_syllables,
        "wrapped between words": partial(textwrap.wrap, width=WRAP, break_on_hyphens=False),
    }
    for name, wrap in wraps.items():
        print(f"Breaks right, {name}: {breaks_right(spacer, groups, wrap):.2%}")


if __name__ == "__main__":
    main()
