"""All 1,000,000 pairs, shuffled, through `seqdemo add`, and the time that long sums take."""

import random
import subprocess
import sys
import time
from functools import partial

from benchmarks.measuring import best_seconds
from seqdemo import Adder


def main() -> None:
    pairs = [(a, b) for a in range(1000) for b in range(1000)]
    random.Random(0).shuffle(pairs)  # in order, neighbours would share most of the encoder's work
    questions = "".join(f"{a}+{b}\n" for a, b in pairs).encode()
    start = time.perf_counter()
    answers = subprocess.check_output([sys.executable, "-m", "seqdemo", "add"], input=questions)
    seconds = time.perf_counter() - start
    wrong = sum(int(n) != a + b for n, (a, b) in zip(answers.split(), pairs, strict=True))
    print(f"{len(pairs):,} piped questions: {wrong} wrong, {seconds:.0f} s with start-up")

    adder = Adder.load()
    for digits in (10_000, 100_000):
        seconds = best_seconds(partial(adder.add, f"{'9' * digits}+{'1' * digits}"))
        print(f"{digits:,} digits: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
