"""What the addition recipes share: making sums up, and asking them."""

from collections.abc import Iterable, Sequence

import numpy as np

from seqdemo.models.addition.question import Question
from seqdemo.models.addition.solvers import Solver

VALIDATION_SIZE = 2_000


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


def show_answers(solver: Solver, pairs: np.ndarray) -> str:
    answers = solver.answer([Question(str(left), str(right)) for left, right in pairs])
    return "\n".join(f"{a.question} = {a.text} {'✓' if a.correct else '✗'}" for a in answers)


def exact_share(solver: Solver, pairs: Iterable[Sequence[int]]) -> float:
    answers = solver.answer([Question(str(left), str(right)) for left, right in pairs])
    return sum(answer.correct for answer in answers) / len(answers)
