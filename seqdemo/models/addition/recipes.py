"""The four recipes for adders. They need no corpus, as sums can be made up."""

from typing import Any, ClassVar

import numpy as np

from seqdemo.models.addition import sums
from seqdemo.models.addition.attention import MAX_DIGITS, START, AttentionSettings
from seqdemo.models.addition.columns import ColumnSettings, prove
from seqdemo.models.addition.question import Question
from seqdemo.models.addition.results import Answer
from seqdemo.models.addition.seq2seq import Seq2SeqSettings, encode, starting_weights
from seqdemo.models.addition.solvers import SOLVERS, error_grid
from seqdemo.models.layers import CELL_NAMES, softmax
from seqdemo.models.tape import Tape
from seqdemo.models.task import later
from seqdemo.store.history import Figure, History
from seqdemo.training.recipe import Backward, Batch, Recipe

VALIDATION_SIZE = 2_000
KERAS_FORMS = {
    "seq2seq": later("seqdemo.models.addition.seq2seq_keras:KerasSeq2Seq"),
    "attention": later("seqdemo.models.addition.attention_keras:KerasAttentionNetwork"),
    "columns": later("seqdemo.models.addition.columns_keras:KerasColumnNetwork"),
}


class AdditionRecipe(Recipe):
    task = "addition"
    whole_answers = True
    validation_pairs: np.ndarray

    def __init__(self, settings: Any) -> None:
        self.settings, self.shapes = settings, settings.shapes()

    def keras_form(self) -> Any:
        return KERAS_FORMS[self.settings.kind](self.settings)

    def solver(self) -> Any:
        """The network as it is now, run the way that a saved one is."""
        return SOLVERS[self.settings.kind]("training", self.settings, self.get_weights())

    def ask(self, pairs: Any) -> list[Answer]:
        return self.solver().answer([Question(str(left), str(right)) for left, right in pairs])

    def exact_match(self, pairs: Any) -> float:
        return float(np.mean([answer.correct for answer in self.ask(pairs)]))

    def sample(self) -> str:
        answers = self.ask(self.validation_pairs[:5])
        return "\n".join(f"{a.question} = {a.text} {'✓' if a.correct else '✗'}" for a in answers)


class Seq2SeqRecipe(AdditionRecipe):
    """Fresh questions at every step, so there is nothing to memorise."""

    about = "an encoder-decoder"
    plan: ClassVar = {
        "steps": 40_000,
        "batch_size": 128,
        "learning_rate": 6e-3,
        "weight_decay": 0.02,
    }
    settings = Seq2SeqSettings()
    has_backward_pass = True

    def __init__(
        self, settings: Any, checked_digits: int = 3, validation_size: int = VALIDATION_SIZE
    ) -> None:
        """At the end it is asked every pair of numbers of up to `checked_digits` digits."""
        super().__init__(settings)
        self.checked = range(10 ** min(settings.digits, checked_digits))
        rng = np.random.default_rng(0)
        self.validation_pairs = sums.short_sums(rng, settings.digits, validation_size, True)
        self.validation = [self.encode(self.validation_pairs)]
        self.history = History(
            summary=f"An encoder-decoder of {CELL_NAMES[settings.cell]} cells that reads a sum as "
            "characters and writes the answer.",
            data="Random sums, new at every step. A tenth of all pairs (a+b together with b+a) "
            "was held out, and a sample of that tenth was the validation data.",
            limits=f"It adds two whole numbers of up to {settings.digits} digits.",
            license="mit",
        )

    def begin(self, rng: np.random.Generator) -> None:
        self.set_weights(starting_weights(self.settings, rng))

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return self.encode(sums.short_sums(rng, self.settings.digits, size))

    def encode(self, pairs: np.ndarray) -> Batch:
        questions = self.settings.encode_questions(f"{a}+{b}" for a, b in pairs.tolist())
        answers = self.settings.encode_answers(map(str, pairs.sum(axis=1).tolist()))
        return questions, answers, answers  # they are an input too, for teacher forcing

    def forward(self, batch: Batch, rng: object) -> tuple[np.ndarray, Backward]:
        network, (questions, answers, _), tape = self.solver().network, batch, Tape()
        probabilities = softmax(network.forward(questions, answers, tape))
        return probabilities, lambda d_logits: network.backward(d_logits, questions, tape)

    def both_outputs(self) -> tuple[Any, np.ndarray]:
        questions = self.validation[0][0][:8]
        logits = self.solver().network.answer(questions)
        return self.network(questions, logits.argmax(-1)), logits

    def final_figures(self) -> list[Figure]:
        errors = error_grid(self.solver(), self.checked)
        held_out = errors[sums.is_held_out(*np.indices(errors.shape))]
        data = f"the {held_out.size:,} held-out pairs among them"
        return [_count_wrong(errors), _count_wrong(held_out, data)]


def _count_wrong(errors: np.ndarray, data: str = "") -> Figure:
    data = data or f"all {errors.size:,} pairs below {len(errors):,}"
    return Figure(name="wrong answers", value=int(np.count_nonzero(errors)), data=data)


class ClassicRecipe(Seq2SeqRecipe):
    """As many tutorials have it: few, fixed questions, which the network partly memorises."""

    about = "the same on fixed sums, with plain Adam"
    plan: ClassVar = {"steps": 20_000, "batch_size": 100, "learning_rate": 1e-3, "plain": True}
    settings = Seq2SeqSettings(lowest_first=False)

    def __init__(self, settings: Seq2SeqSettings) -> None:
        super().__init__(settings)
        pairs = sums.numbers_of_any_length(np.random.default_rng(0), settings.digits, 20_000)
        self.training_pairs, self.validation_pairs = np.split(pairs, [18_000])
        self.validation = [self.encode(self.validation_pairs)]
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
        return self.encode(rng.choice(self.training_pairs, size))

    def final_figures(self) -> list[Figure]:
        training, test = map(self.exact_match, (self.training_pairs, self.validation_pairs))
        errors = error_grid(self.solver(), self.checked)
        median = np.median(np.abs(errors[errors != 0])) if errors.any() else 0
        return [
            Figure(name="exact match", value=training, data="the training questions"),
            Figure(name="exact match", value=test, data="the test questions"),
            _count_wrong(errors),
            Figure(name="median distance from the sum", value=median, data="those wrong answers"),
        ]


class AttentionRecipe(AdditionRecipe):
    """Fresh sums of mixed lengths. The short ones are learned first, and lead to the long ones."""

    about = "one that looks back at the question"
    plan: ClassVar = {"steps": 5_000, "batch_size": 64, "learning_rate": 1e-2, "patience": 0}
    settings = AttentionSettings(walks=True)

    def __init__(self, settings: AttentionSettings) -> None:
        super().__init__(settings)
        rng = np.random.default_rng(0)
        self.validation_pairs = sums.mixed_sums(rng, settings.digits, VALIDATION_SIZE, True)
        self.validation = [self._encode(self.validation_pairs)]
        way = (
            "Its attention finds the columns by itself."
            if settings.heads
            else "It has no attention, so the whole question must fit into one state."
        )
        self.history = History(
            summary=f"An encoder-decoder of {CELL_NAMES[settings.cell]} cells that reads a sum as "
            f"it is typed, and writes the answer from its lowest digit up. {way}",
            data=f"Random sums of numbers of 1 to {settings.digits} digits, new at every step, "
            "some with long carries or runs of one digit. A tenth of all pairs was held out. The "
            "validation data comes from it, and so do the figures for those lengths.",
            limits=f"It takes numbers of up to {MAX_DIGITS} digits, but has seen none longer than "
            f"{settings.digits}. The figures show how far it holds.",
            license="mit",
        )

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return self._encode(sums.mixed_sums(rng, self.settings.digits, size))

    def _encode(self, pairs: np.ndarray) -> Batch:
        digits = self.settings.digits
        questions = encode((f"{START}{a}+{b}" for a, b in pairs.tolist()), 2 * digits + 2)
        answers = encode((str(n)[::-1] for n in pairs.sum(axis=1).tolist()), digits + 1)
        return questions, answers, answers

    def both_outputs(self) -> tuple[Any, np.ndarray]:
        questions = encode([f"{START}905+17", f"{START}3+4862"], 7)
        logits, *_ = self.solver().network.forward(questions, steps=5)
        return self.network(questions, logits.argmax(-1)), logits

    def final_figures(self) -> list[Figure]:
        trained, data = self.settings.digits, "sums whose longer number has {} digits"
        by_digits = self.history.accuracy_by_digits = [
            self.exact_match(sums.pairs_of_length(digits, held_out=digits <= trained))
            for digits in range(1, MAX_DIGITS + 1)
        ]
        return [
            Figure(name="exact match", value=by_digits[digits - 1], data=data.format(digits))
            for digits in sorted({3, trained, 20, 30, 50, MAX_DIGITS})
        ]


class ColumnRecipe(AdditionRecipe):
    """Short sums, labelled with their digits only. The carry is for the network to invent."""

    about = "the column network"
    plan: ClassVar = {"steps": 3_000, "batch_size": 128, "learning_rate": 1e-2}
    settings = ColumnSettings()

    def __init__(self, settings: ColumnSettings) -> None:
        super().__init__(settings)
        self.validation_pairs = np.random.default_rng(0).integers(10**12, size=(5, 2))  # to show
        self.validation = [self.batch(np.random.default_rng(0), VALIDATION_SIZE)]
        self.history = History(
            summary="A recurrent network that adds one column of digits a step. Code lines the "
            "columns up; the network learned the sums and the carry.",
            data=f"Random sums of {settings.digits}-digit numbers, labelled with the sum, "
            "never the carry.",
            limits="It adds two whole numbers of up to 100,000 digits. If the proof's figure above "
            "is 0, it is right for every such pair.",
            license="mit",
        )

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        digits = self.settings.digits
        pairs = rng.integers(10**digits, size=(size, 1, 2))
        places = 10 ** np.arange(digits + 1)[:, None]
        columns, totals = pairs // places % 10, pairs.sum(axis=2) // places.T % 10
        return columns.astype(np.int32), totals.astype(np.int32)

    def both_outputs(self) -> tuple[Any, np.ndarray]:
        columns = self.validation[0][0][:8]
        return self.network(columns), self.solver().network.forward(columns)

    def final_figures(self) -> list[Figure]:
        proof = prove(self.solver().machine)
        cases = f"the proof: all {proof.checked} reachable (state, carry, digit pair) cases"
        return [Figure(name="wrong digits", value=proof.wrong, data=cases)]
