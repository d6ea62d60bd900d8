"""The adders in Keras, and their recipes. They need no corpus: sums can be made up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seqdemo.addition.adder import load_solver
from seqdemo.addition.columns import ColumnNetwork, ColumnSettings, prove
from seqdemo.addition.question import Question
from seqdemo.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, PAD, Seq2Seq, Seq2SeqSettings
from seqdemo.addition.solvers import ColumnSolver, Seq2SeqSolver, Solver, error_grid
from seqdemo.layers import CELL_NAMES
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure, History
from seqdemo.training.layers import recurrent_layer, set_weights, weights_of
from seqdemo.training.recipe import Batch, Recipe, cross_entropy, is_right
from seqdemo.training.runtime import Tensor, keras

VALIDATION_SIZE = 2_000


def is_held_out(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """A scattered tenth of all pairs. a+b and b+a fall on the same side."""

    def group(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        mixed = (low * 1_000_003 + high) % 2**31 * 2_654_435_761 % 2**32
        return (mixed ^ mixed >> 15) * 1_103_515_245 % 2**32 * 10 >> 32

    low, high = np.minimum(left, right), np.maximum(left, right)
    # Of the ten groups, take the one with the page's first example: it must stay unseen.
    return group(low, high) == group(np.array(123), np.array(456))


def numbers_of_any_length(rng: np.random.Generator, digits: int, count: int) -> np.ndarray:
    """Pairs in which short numbers are as common as long ones."""
    return rng.integers(10 ** rng.integers(1, digits + 1, (count, 2)))


def show_answers(solver: Solver, pairs: np.ndarray) -> str:
    answers = solver.answer([Question(str(left), str(right)) for left, right in pairs])
    return "\n".join(f"{a.question} = {a.text} {'✓' if a.correct else '✗'}" for a in answers)


def sum_metrics(answers: Tensor, logits: Tensor) -> tuple[Tensor, Tensor]:
    """An answer counts as right only when all of its digits are."""
    whole_answer_right = keras.ops.min(is_right(answers, logits), axis=1)
    return cross_entropy(answers, logits), keras.ops.mean(whole_answer_right)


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


def digits_before(answers: Tensor) -> Tensor:
    """Teacher forcing: each step sees the true digit before it, whatever it had guessed."""
    return keras.ops.pad(answers[:, :-1], [[0, 0], [1, 0]], constant_values=PAD)


class Seq2SeqRecipe(Recipe):
    """Fresh questions at every step, so there is nothing to memorise."""

    task = "addition"
    settings: Seq2SeqSettings

    def __init__(self, settings: Seq2SeqSettings) -> None:
        self.settings = settings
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
        return error_grid(self.solver(), range(10 ** min(self.settings.digits, 3)))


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
            answers = self.solver().answer([Question(str(a), str(b)) for a, b in pairs])
            return Figure(
                name="exact match", value=sum(a.correct for a in answers) / len(pairs), data=data
            )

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


class KerasColumnNetwork(keras.Model):
    def __init__(self, settings: ColumnSettings) -> None:
        super().__init__()
        self.settings = settings
        self.hidden = [
            keras.layers.Dense(settings.units, activation="relu", name=f"hidden_{n}")
            for n in range(settings.layers)
        ]
        self.to_digit = keras.layers.Dense(10, name="digit")
        self.to_state = keras.layers.Dense(settings.state_units, name="state")
        # Only a state far from zero survives this noise, so the network learns one that is
        # nearly binary. Snapping it to ±1 then changes nothing, and leaves nothing to drift.
        self.noise = keras.layers.GaussianNoise(1.0)
        self(np.zeros((1, 1, 2), np.int32))  # creates the weights

    def call(self, columns: Tensor, training: bool = False) -> Tensor:
        state = -keras.ops.ones((keras.ops.shape(columns)[0], self.settings.state_units))
        digits = []
        for column in keras.ops.unstack(columns, axis=1):
            pair = keras.ops.reshape(keras.ops.one_hot(column, 10), (-1, 20))
            x = keras.ops.concatenate([pair, state], axis=-1)
            for layer in self.hidden:
                x = layer(x)
            digits.append(self.to_digit(x))
            if training:
                state = keras.ops.tanh(self.noise(self.to_state(x), training=True))
            else:
                state = keras.ops.where(self.to_state(x) > 0, 1.0, -1.0)
        return keras.ops.stack(digits, axis=1)


class ColumnRecipe(Recipe):
    """Short sums, labelled with their digits only. The carry is for the network to invent."""

    task = "addition"
    settings: ColumnSettings

    def __init__(self, settings: ColumnSettings, digits: int = 8) -> None:
        self.settings, self.digits = settings, digits
        self.network = KerasColumnNetwork(settings)
        self.validation = [self.batch(np.random.default_rng(0), VALIDATION_SIZE)]
        self.history = History(
            summary="A recurrent network that adds one column of digits a step. Code lines the "
            "columns up; the network learned the sums and the carry.",
            data=f"Random sums of {digits}-digit numbers, labelled with the sum, never the carry.",
            limits="It adds two whole numbers of up to 100,000 digits. If the proof's figure above "
            "is 0, it is right for every such pair.",
            license="mit",
        )

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        pairs = rng.integers(10**self.digits, size=(size, 1, 2))
        places = 10 ** np.arange(self.digits + 1)[:, None]
        columns, sums = pairs // places % 10, pairs.sum(axis=2) // places.T % 10
        return columns.astype(np.int32), sums.astype(np.int32)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        columns, sums = batch
        return sum_metrics(sums, self.network(columns, training=training))

    def solver(self) -> ColumnSolver:
        return ColumnSolver("training", ColumnNetwork(self.settings, weights_of(self.network)))

    def sample(self) -> str:
        pairs = np.random.default_rng(0).integers(10**12, size=(5, 2))
        return show_answers(self.solver(), pairs)

    def final_figures(self) -> list[Figure]:
        proof = prove(self.solver().machine)
        cases = f"the proof: all {proof.checked} reachable (state, carry, digit pair) cases"
        return [Figure(name="wrong digits", value=proof.wrong, data=cases)]


def load_network(folder: ModelFolder) -> keras.Model:
    saved = load_solver(folder).network
    network = KERAS_FORMS[saved.settings.kind](saved.settings)
    set_weights(network, saved.weights)
    return network


KERAS_FORMS = {"seq2seq": KerasSeq2Seq, "columns": KerasColumnNetwork}


def _count_wrong(errors: np.ndarray, data: str) -> Figure:
    return Figure(name="wrong answers", value=int(np.count_nonzero(errors)), data=data)


def _count_wrong_of_all(errors: np.ndarray) -> Figure:
    return _count_wrong(errors, f"all {errors.size:,} pairs below {len(errors):,}")
