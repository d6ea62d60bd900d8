"""The spacer's accuracy and speed, with Kiwi measured in the same run."""

import argparse
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from kiwipiepy import Kiwi

from benchmarks.measuring import best_seconds, record
from seqdemo import Spacer, WordList
from seqdemo.spacing.tags import Comparison, join_tags, split_tags
from seqdemo.store.history import Figure
from seqdemo.training.corpus import read_corpus
from seqdemo.training.spaced_text import clean_lines, is_held_out

System = Callable[[list[str]], list[str]]
FILES = ("news", "mixed", "everyday")


def read_lines(file: Path) -> list[str]:
    return [line for block in read_corpus([file]) for line in clean_lines(block)]


def unspaced(lines: list[str]) -> list[str]:
    return [line.replace(" ", "") for line in lines]


def damaged(lines: list[str]) -> list[str]:
    """20% of the right spaces dropped, and wrong ones at 5% of the other places."""
    rng, result = np.random.default_rng(0), []
    for characters, tags in map(split_tags, lines):
        chance = rng.random(len(tags))
        result.append(join_tags(characters, np.where(tags, chance >= 0.2, chance < 0.05)).strip())
    return result


def f1(system: System, right: list[str], given: list[str]) -> float:
    return statistics.fmean(c.f1 for c in map(Comparison.of, right, system(given)))


def tag_accuracy(system: System, right: list[str]) -> float:
    lines = map(Comparison.of, right, system(unspaced(right)))
    return float(np.concatenate([line.truth == line.guess for line in lines]).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path, help="a folder with news.txt, mixed.txt, everyday.txt")
    parser.add_argument("--dialogue", type=Path, help="a corpus file: score its held-out lines")
    parser.add_argument("--model")
    parser.add_argument("--record", action="store_true", help="note the F1s in the model's card")
    args = parser.parse_args()

    texts = {name: read_lines(args.test / f"{name}.txt") for name in FILES}
    everything = [line for lines in texts.values() for line in lines]
    if args.dialogue:
        texts["dialogue"] = list(filter(is_held_out, read_lines(args.dialogue)))
    spacer, kiwi = Spacer.load(args.model), Kiwi(num_workers=2)

    def ours(lines: list[str]) -> list[str]:
        return spacer.space("\n".join(lines)).text.split("\n")

    systems: dict[str, System] = {
        "Kiwi": lambda lines: list(kiwi.space(lines, reset_whitespace=True)),
        "seqdemo": ours,
    }
    print("| system |", " | ".join(texts), "| tag accuracy | characters/s | × Kiwi |")
    print("|---" * (len(texts) + 4) + "|")
    stripped, speeds = unspaced(everything), {}
    for name, system in systems.items():
        scores = {file: f1(system, lines, unspaced(lines)) for file, lines in texts.items()}
        speeds[name] = sum(map(len, stripped)) / best_seconds(partial(system, stripped), 5)
        cells = [f"{score:.4f}" for score in [*scores.values(), tag_accuracy(system, everything)]]
        ratio = speeds[name] / speeds["Kiwi"]
        print(f"| {name} |", " | ".join(cells), f"| {speeds[name]:,.0f} | {ratio:.2f} |")

    found = {f"{file} text without spaces": score for file, score in scores.items()}
    hinted = {
        "partly spaced text": f1(ours, everything, damaged(everything)),
        "correctly spaced text": f1(ours, everything, everything),
    }
    print(*(f"F1 on {data}: {score:.4f}" for data, score in hinted.items()), sep="\n")
    if args.record:
        record(
            spacer.folder, [Figure(name="F1", value=v, data=d) for d, v in (found | hinted).items()]
        )

    groups = [" ".join(everything[i : i + 3]) for i in range(0, len(everything), 3)]
    line = " ".join(groups)
    in_groups = Comparison.of(line, " ".join(ours(unspaced(groups)))).f1
    print(
        f"One line of {len(line):,} characters: F1 {f1(ours, [line], unspaced([line])):.4f}; "
        f"in groups of 3 sentences: {in_groups:.4f}"
    )
    solid = line.replace(" ", "")
    once, fourfold = (best_seconds(partial(spacer.space, solid * n), 2) for n in (1, 4))
    print(f"Four times that line takes {fourfold / once:.1f} times as long.")
    words = WordList(sorted({word for word in line.split() if len(word) > 3})[:10_000])
    with_words = best_seconds(partial(spacer.space, solid, words=words), 2)
    print(
        f"With 10,000 words from that line as a word list: {with_words / once:.2f} times as long."
    )
    times = [1000 * best_seconds(partial(spacer.space, s), 1) for s in unspaced(texts["news"])]
    print(
        "One news sentence: median {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(times, [50, 95]))
    )


if __name__ == "__main__":
    main()
