"""The encoder-decoder in Keras, and two recipes for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seqdemo.models.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, Seq2Seq, Seq2SeqSettings
from seqdemo.models.addition.solvers import Seq2SeqSolver, Solver, error_grid
from seqdemo.models.addition.sums import (
    VALIDATION_SIZE,
    digits_before,
    exact_share,
    is_held_out,
    numbers_of_any_length,
    show_answers,
    sum_metrics,
)
from seqdemo.models.layers import CELL_NAMES, Weights, softmax
from seqdemo.models.layers_keras import recurrent_layer
from seqdemo.store.history import Figure, History
from seqdemo.training.recipe import Batch, Recipe
from seqdemo.training.runtime import Tensor, keras
from seqdemo.training.two_forms import Forms, weights_of


class KerasSeq2Seq(keras.Model):
    def __init__(self, settings: Seq2SeqSettings) -> None:
        super().__init__()
        self.encoders, self.decoders = (
            [
                recurrent_layer(settings.cell, settings.units, f"{part}_{n}", unroll=True)
                for n in range(settings.layers)
            ]
            for part in ("encoder", "decoder")
        )
        self.to_logits = keras.layers.Dense(len(ANSWER_ALPHABET), name="logits")
        self(np.zeros((1, 2), np.int32), np.zeros((1, 2), np.int32))  # creates the weights

    def call(self, questions: Tensor, answers: Tensor) -> Tensor:
        read = keras.ops.one_hot(questions, len(ALPHABET))
        written = keras.ops.one_hot(digits_before(answers), len(ALPHABET))
        for encoder, decoder in zip(self.encoders, self.decoders, strict=True):
            read, *state = encoder(read)
            written, *_ = decoder(written, initial_state=state)
        return self.to_logits(written)


class Seq2SeqRecipe(Recipe):
    """Fresh questions at every step, so there is nothing to memorise."""

    task = "addition"
    settings: Seq2SeqSettings

    def __init__(self, settings: Seq2SeqSettings, checked_digits: int = 3) -> None:
        """At the end it is asked every pair of numbers of up to `checked_digits` digits."""
        self.settings, self.checked_digits = settings, min(settings.digits, checked_digits)
        self.network = KerasSeq2Seq(settings)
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
        return Seq2SeqSolver("training", Seq2Seq(self.settings, weights_of(self.network)))

    @cached_property
    def validation_pairs(self) -> np.ndarray:
        return self._draw(np.random.default_rng(0), VALIDATION_SIZE, held_out=True)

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

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        questions, answers = batch
        return sum_metrics(answers, self.network(questions, answers))

    def forms(self) -> Forms:
        def outputs(weights: Weights) -> tuple[np.ndarray, np.ndarray]:
            ours, questions = Seq2Seq(self.settings, weights), self.validation[0][0][:8]
            steps, _ = ours.decode(ours.encode_to_last(questions))
            return softmax(np.asarray(self.network(questions, steps.argmax(-1)))), steps

        return Forms(KerasSeq2Seq, Seq2Seq, self.settings.shapes(), outputs)

    def sample(self) -> str:
        return show_answers(self.solver(), self.validation_pairs[:5])

    def final_figures(self) -> list[Figure]:
        errors = self._all_errors()
        held_out = is_held_out(*np.indices(errors.shape))
        return [
            _count_wrong_of_all(errors),
            _count_wrong(errors[held_out], f"the {held_out.sum():,} held-out pairs among them"),
        ]

    def _all_errors(self) -> np.ndarray:
        return error_grid(self.solver(), range(10**self.checked_digits))


@dataclass(frozen=True)
class ClassicQuestions:
    training: np.ndarray
    test: np.ndarray

    @classmethod
    def draw(cls, digits: int) -> "ClassicQuestions":
        pairs = numbers_of_any_length(np.random.default_rng(0), digits, 20_000)
        return cls(pairs[:18_000], pairs[18_000:])


class ClassicRecipe(Seq2SeqRecipe):
    """The tutorial recipe: few, fixed questions, which the network partly memorises."""

    def __init__(self, settings: Seq2SeqSettings) -> None:
        self.questions = ClassicQuestions.draw(settings.digits)
        self.validation_pairs = self.questions.test
        super().__init__(settings)
        self.history = History(
            summary="A teaching example: the encoder-decoder for addition as tutorials "
            "train it, kept so that you can see it fail.",
            data="20,000 fixed questions, split 90/10 into training and test (the validation "
            "data). Each number's length was drawn first, so short questions repeat in both parts.",
            limits="It is often wrong. For right answers, use `addition`.",
            license="mit",
            credits="The recipe follows Yagami360's TensorFlow RNN exercises.",
        )

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return self.encode(rng.choice(self.questions.training, size))

    def final_figures(self) -> list[Figure]:
        def exact_match(pairs: np.ndarray, data: str) -> Figure:
            return Figure(name="exact match", value=exact_share(self.solver(), pairs), data=data)

        errors = self._all_errors()
        misses = np.abs(errors[errors != 0])
        return [
            exact_match(self.questions.training, "the training questions"),
            exact_match(self.questions.test, "the test questions"),
            _count_wrong_of_all(errors),
            Figure(
                name="median distance from the sum",
                value=np.median(misses) if misses.size else 0,
                data="those wrong answers",
            ),
        ]


def _count_wrong(errors: np.ndarray, data: str) -> Figure:
    return Figure(name="wrong answers", value=int(np.count_nonzero(errors)), data=data)


def _count_wrong_of_all(errors: np.ndarray) -> Figure:
    return _count_wrong(errors, f"all {errors.size:,} pairs below {len(errors):,}")
