"""How often an attention adder is exactly right on long sums: python -m benchmarks.attention [M]"""

import random
import sys

from seqdemo import Adder

DIGITS = 100
COUNT = 2_000


def kinds_of_sum(rng: random.Random) -> dict[str, list[tuple[int, int]]]:
    def number(digits: int) -> int:
        return rng.randrange(10 ** (digits - 1), 10**digits)

    def with_runs(digits: int) -> int:
        runs = (rng.choice("0123456789000999") * rng.choice([1, 3, 10, 40]) for _ in range(digits))
        return int((rng.choice("123456789") + "".join(runs))[:digits])

    lengths = range(1, DIGITS + 1)
    shorter = [rng.choice(lengths) for _ in range(COUNT)]
    long_ones = [number(DIGITS) for _ in range(COUNT)]
    return {
        "both of 100 digits": [(n, number(DIGITS)) for n in long_ones],
        "each pair of lengths from 1 to 100": [
            (number(m), number(n)) for m in lengths for n in lengths
        ],
        "100 digits and up to 100": [
            (n, number(digits)) for n, digits in zip(long_ones, shorter, strict=True)
        ],
        "a carry through nearly all 100 columns": [(n, 10**DIGITS - n) for n in long_ones],
        "a carry into up to 100 nines": [(10**DIGITS - 1, number(n)) for n in shorter],
        "long runs of one digit": [(with_runs(DIGITS), with_runs(n)) for n in shorter],
    }


def main() -> None:
    adder = Adder.load(sys.argv[1] if sys.argv[1:] else "addition-attention")
    for kind, pairs in kinds_of_sum(random.Random(2027)).items():
        questions = [f"{a}+{b}" if n % 2 else f"{b}+{a}" for n, (a, b) in enumerate(pairs)]
        right = sum(answer.correct for answer in adder.add_many(questions))
        print(f"{kind}: {right:,} of {len(pairs):,}", flush=True)


if __name__ == "__main__":
    main()
