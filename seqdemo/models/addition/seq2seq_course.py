"""The encoder-decoder's course: sums that are made up as it goes."""

import numpy as np

from seqdemo.models.addition.seq2seq import Seq2Seq, Seq2SeqSettings, starting_weights
from seqdemo.models.addition.solvers import Seq2SeqSolver, Solver, error_grid
from seqdemo.models.addition.sums import (
    VALIDATION_SIZE,
    is_held_out,
    numbers_of_any_length,
    show_answers,
)
from seqdemo.models.layers import CELL_NAMES
from seqdemo.store.history import Figure, History
from seqdemo.training.course import Backward, Batch, NumpyCourse


class Seq2SeqCourse(NumpyCourse):
    """Fresh questions at every step, so there is nothing to memorise."""

    task = "addition"
    settings: Seq2SeqSettings

    def __init__(
        self,
        settings: Seq2SeqSettings,
        checked_digits: int = 3,
        validation_size: int = VALIDATION_SIZE,
    ) -> None:
        """At the end it is asked every pair of numbers of up to `checked_digits` digits."""
        self.settings, self.checked_digits = settings, min(settings.digits, checked_digits)
        self.validation_pairs = self._draw(np.random.default_rng(0), validation_size, held_out=True)
        self.validation = [self.encode(self.validation_pairs)]
        self.history = History(
            summary=f"An encoder-decoder of {CELL_NAMES[settings.cell]} cells that reads a sum as "
            "characters and writes the answer.",
            data="Random sums, new at every step. A tenth of all pairs (a+b together with b+a) "
            "was held out, and a sample of that tenth was the validation data.",
            limits=f"It adds two whole numbers of up to {settings.digits} digits.",
            license="mit",
        )

    def solver(self) -> Solver:
        """The network as it is now, run the way that a saved one is."""
        return Seq2SeqSolver("training", Seq2Seq(self.settings, self.get_weights()))

    def begin(self, rng: np.random.Generator) -> None:
        self.set_weights(starting_weights(self.settings, rng))

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return self.encode(self._draw(rng, size, held_out=False))

    def _draw(self, rng: np.random.Generator, count: int, *, held_out: bool) -> np.ndarray:
        # Uniform numbers are nearly all long, so half the pairs are drawn by length instead.
        pool, digits = (20 if held_out else 2) * count + 50, self.settings.digits
        uniform = rng.integers(10**digits, size=(pool, 2))
        by_length = numbers_of_any_length(rng, digits, pool)
        pairs = np.where(rng.random((pool, 1)) < 0.5, uniform, by_length)
        return pairs[is_held_out(*pairs.T) == held_out][:count]

    def encode(self, pairs: np.ndarray) -> Batch:
        questions = self.settings.encode_questions(f"{a}+{b}" for a, b in pairs.tolist())
        return questions, self.settings.encode_answers(map(str, pairs.sum(axis=1).tolist()))

    def forward(self, batch: Batch, rng: object) -> tuple[np.ndarray, Backward]:
        network, (questions, answers) = Seq2Seq(self.settings, self.get_weights()), batch
        read = network.encode(questions)
        odds, written = network.decode(read[-1], answers)
        return odds, lambda d_logits: network.backward(d_logits, questions, answers, read, written)

    def accuracy(self, is_right: np.ndarray) -> float:
        """An answer counts as right only when all of its digits are."""
        return float(np.mean(is_right.all(axis=1)))

    def sample(self) -> str:
        return show_answers(self.solver(), self.validation_pairs[:5])

    def final_figures(self) -> list[Figure]:
        errors = self._all_errors()
        held_out = is_held_out(*np.indices(errors.shape))
        return [
            count_wrong_of_all(errors),
            _count_wrong(errors[held_out], f"the {held_out.sum():,} held-out pairs among them"),
        ]

    def _all_errors(self) -> np.ndarray:
        return error_grid(self.solver(), range(10**self.checked_digits))


def _count_wrong(errors: np.ndarray, data: str) -> Figure:
    return Figure(name="wrong answers", value=int(np.count_nonzero(errors)), data=data)


def count_wrong_of_all(errors: np.ndarray) -> Figure:
    return _count_wrong(errors, f"all {errors.size:,} pairs below {len(errors):,}")
