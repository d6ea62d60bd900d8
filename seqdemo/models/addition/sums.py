"""Pairs of numbers for the adders to learn from, and to be tested on."""

import random

import numpy as np

PAIRS_PER_SHAPE = 100


def is_held_out(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """A scattered tenth of all pairs. a+b and b+a fall on the same side."""

    def group(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        low = low.astype(np.int64)  # in a browser, NumPy's usual integer has only 32 bits
        mixed = (low * 1_000_003 + high) % 2**31 * 2_654_435_761 % 2**32
        return (mixed ^ mixed >> 15) * 1_103_515_245 % 2**32 * 10 >> 32

    low, high = np.minimum(left, right), np.maximum(left, right)
    # Of the ten groups, take the one with the page's first example: it must stay unseen.
    return group(low, high) == group(np.array(123), np.array(456))


def numbers_of_any_length(rng: np.random.Generator, digits: int, count: int) -> np.ndarray:
    """Pairs in which short numbers are as common as long ones."""
    return rng.integers(10 ** rng.integers(1, digits + 1, (count, 2)))


def numbers_with_runs(rng: np.random.Generator, lengths: np.ndarray) -> np.ndarray:
    """Numbers of these lengths. After the first digit, most repeat the last, and many are 0."""
    numbers = digits = rng.integers(1, 10, lengths.shape)
    for place in range(1, lengths.max()):
        fresh = rng.integers(10, size=lengths.shape) * (rng.random(lengths.shape) < 0.5)
        digits = np.where(rng.random(lengths.shape) < (0.5 if place == 1 else 0.15), fresh, digits)
        numbers = np.where(place < lengths, 10 * numbers + digits, numbers)
    return numbers


def short_sums(
    rng: np.random.Generator, digits: int, count: int, held_out: bool = False
) -> np.ndarray:
    # Uniform numbers are nearly all long, so half the pairs are drawn by length instead.
    pool = (20 if held_out else 2) * count + 50
    uniform = rng.integers(10**digits, size=(pool, 2))
    by_length = numbers_of_any_length(rng, digits, pool)
    pairs = np.where(rng.random((pool, 1)) < 0.5, uniform, by_length)
    return pairs[is_held_out(*pairs.T) == held_out][:count]


def mixed_sums(
    rng: np.random.Generator, digits: int, count: int, held_out: bool = False
) -> np.ndarray:
    pool = (20 if held_out else 2) * count + 50
    # Short sums teach the table of digits, and only then does it pay to find the second number.
    # With too few of them, both heads may settle on the longer number for good.
    longer = 1 + (digits * rng.random(pool) ** 2).astype(int)
    lengths = np.stack([longer, rng.integers(1, longer + 1)], axis=1)
    lengths[::2, 1] = longer[::2]  # or two long numbers would seldom meet
    pairs = rng.integers(10**lengths)
    # Chance hardly ever repeats a digit for long, but people do: 5000000000+7777.
    pairs[::5] = numbers_with_runs(rng, lengths[::5])
    # Nor does it make a carry run far, so some pairs add up to nearly 99…9.
    nines = 10 ** lengths[::7, 0] - 1
    pairs[::7, 1] = np.minimum(nines - pairs[::7, 0] + rng.integers(3, size=len(nines)), nines)
    return rng.permuted(pairs[is_held_out(*pairs.T) == held_out][:count], axis=1)


def pairs_of_length(digits: int, *, held_out: bool) -> list[tuple[int, int]]:
    """Pairs to test on. In two thirds, one number is half as long: attention fails there first."""
    draw, half = random.Random(digits).randrange, (digits + 1) // 2
    pairs: list[tuple[int, int]] = []
    for shape in [(digits, digits), (digits, half), (half, digits)] * PAIRS_PER_SHAPE:
        while True:
            left, right = (draw(10 ** (n - 1), 10**n) for n in shape)
            if not held_out or is_held_out(*np.array([left, right])):
                break
        pairs.append((left, right))
    return pairs
