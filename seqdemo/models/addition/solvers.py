"""Put questions to one network. There is a class for each kind, with the same methods."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import Any

import numpy as np

from seqdemo.fast.threads import map_on_all_cores, one_thread
from seqdemo.models import layers
from seqdemo.models.addition import attention
from seqdemo.models.addition.columns import ColumnNetwork, ColumnSettings, Machine, line_up
from seqdemo.models.addition.question import MAX_DIGITS, Question
from seqdemo.models.addition.results import Answer, CarryTrace, Column, DecoderTrace
from seqdemo.models.addition.seq2seq import ANSWER_ALPHABET, Seq2Seq, Seq2SeqSettings, encode, spell
from seqdemo.models.gates import Gates
from seqdemo.models.layers import Weights, softmax
from seqdemo.models.tape import Tape
from seqdemo.store.folder import ModelFolder

BATCH_SIZE = 256  # a larger batch no longer fits in the processor's cache
ATTENTION_BATCH_SIZE = 128  # its questions can be long, and it keeps every step
TRACED_COLUMNS = 60


class Seq2SeqSolver:
    def __init__(self, name: str, settings: Seq2SeqSettings, weights: Weights) -> None:
        self.name, self.settings, self.network = name, settings, Seq2Seq(settings, weights)
        self.max_digits = settings.digits

    @one_thread()
    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        # In order, the questions of a batch begin alike, and so share the encoder's work.
        texts = [str(question) for question in questions]
        order = sorted(range(len(texts)), key=texts.__getitem__)
        batches = _batches([questions[n] for n in order], BATCH_SIZE)
        answers = list(chain.from_iterable(map_on_all_cores(self._answer_batch, batches)))
        return [answers[place] for place in np.argsort(order).tolist()]

    def _answer_batch(self, batch: Sequence[Question]) -> list[Answer]:
        ids = self.settings.encode_questions(map(str, batch))
        return _read_answers(self.name, batch, self.network.answer(ids), self.settings.lowest_first)

    def trace(self, question: Question) -> DecoderTrace:
        ids = self.settings.encode_questions([str(question)])
        written = self.network.answer(ids).argmax(axis=-1)
        [steps] = softmax(self.network.forward(ids, written, tape := Tape()))
        return DecoderTrace(
            read=spell(ids)[0],
            encoder=Gates.of(self.settings.cell, tape.states[::2]),
            alphabet=ANSWER_ALPHABET,
            steps=steps,
            decoder=Gates.of(self.settings.cell, tape.states[1::2]),
            lowest_first=self.settings.lowest_first,
            true_carries=_carries_by_step(question, len(steps), self.settings.lowest_first),
        )


class AttentionSolver:
    max_digits = attention.MAX_DIGITS

    def __init__(self, name: str, settings: attention.AttentionSettings, weights: Weights) -> None:
        self.name, self.settings = name, settings
        self.network = attention.AttentionNetwork(settings, weights)

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        # Questions of one size share a batch. So nothing is padded, and no answer depends on
        # the other questions.
        answers = {}
        for _, group in groupby(sorted(questions, key=_size), key=_size):
            for batch in _batches(list(group), ATTENTION_BATCH_SIZE):
                logits, *_ = self.forward(batch)
                for answer in _read_answers(self.name, batch, logits, lowest_first=True):
                    answers[answer.question] = answer
        return [answers[question] for question in questions]

    def trace(self, question: Question) -> DecoderTrace:
        [logits], [weights], decoder_states = self.forward([question], tape := Tape())
        forwards, backwards, decoder = (
            Gates.of(self.settings.cell, [states]) for states in (*tape.states, decoder_states)
        )
        steps = softmax(logits)
        return DecoderTrace(
            read=f"{attention.START}{question}",
            encoder=forwards,
            alphabet=ANSWER_ALPHABET,
            steps=steps,
            decoder=decoder,
            lowest_first=True,
            true_carries=_carries_by_step(question, len(steps), lowest_first=True),
            backwards=backwards,
            attention=weights if self.settings.heads else None,
        )

    @one_thread()
    def forward(self, questions: Sequence[Question], ops: Any = layers) -> tuple:
        characters, digits = _size(questions[0])
        ids = encode((f"{attention.START}{question}" for question in questions), 1 + characters)
        return self.network.forward(ids, digits + 1, ops)  # no sum is longer; it may end sooner


def _size(question: Question) -> tuple[int, int]:
    return len(str(question)), question.digits


def _batches(questions: Sequence[Question], size: int) -> list[Sequence[Question]]:
    return [questions[start : start + size] for start in range(0, len(questions), size)]


def _read_answers(
    model: str, questions: Sequence[Question], logits: np.ndarray, lowest_first: bool
) -> list[Answer]:
    """From a decoder's logits to answers. The first space ends an answer."""
    answers, order = [], -1 if lowest_first else 1
    texts, confidences = spell(logits.argmax(-1)), softmax(logits).max(-1).tolist()
    for question, text, sure in zip(questions, texts, confidences, strict=True):
        digits = text.partition(" ")[0]
        answers.append(Answer(question, model, digits[::order], (*sure[: len(digits)][::order],)))
    return answers


def _carries_by_step(question: Question, steps: int, lowest_first: bool) -> tuple[int, ...]:
    by_column = [*question.true_carries, 0][: len(question.true_sum)]
    in_order = by_column if lowest_first else by_column[::-1]
    return (*in_order, *[0] * steps)[:steps]


class ColumnSolver:
    max_digits = MAX_DIGITS

    def __init__(self, name: str, settings: ColumnSettings, weights: Weights) -> None:
        self.name, self.settings, self.network = name, settings, ColumnNetwork(settings, weights)
        self.machine = Machine.of(self.network)

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        return [self._answer(question) for question in questions]

    def _answer(self, question: Question) -> Answer:
        steps = self.machine.walk(line_up(question))
        digits = "".join(map(str, self.machine.digit[steps][::-1].tolist())).lstrip("0") or "0"
        confidences = self.machine.confidence[steps][: len(digits)][::-1]
        return Answer(question, self.name, digits, tuple(confidences.tolist()))

    def trace(self, question: Question) -> CarryTrace:
        columns, carry = [], 0
        for step in zip(*self.machine.walk(line_up(question)[:TRACED_COLUMNS]), strict=True):
            _, left, right = map(int, step)
            carry = (left + right + carry) // 10
            state = self.machine.states[self.machine.next_state[step]].astype(int).tolist()
            columns.append(Column(left, right, int(self.machine.digit[step]), (*state,), carry))
        return CarryTrace(tuple(columns), total_columns=question.digits + 1)


Solver = Seq2SeqSolver | AttentionSolver | ColumnSolver
SOLVERS: dict[str, Any] = {
    "seq2seq": Seq2SeqSolver,
    "attention": AttentionSolver,
    "columns": ColumnSolver,
}


def load_solver(folder: ModelFolder) -> Solver:
    kinds: dict[str, Any] = {"attention": attention.AttentionSettings, "columns": ColumnSettings}
    settings = folder.settings(kinds.get(str(folder.config.settings.get("kind")), Seq2SeqSettings))
    return SOLVERS[settings.kind](folder.name, settings, folder.weights(settings.shapes()))


def error_grid(solver: Solver, numbers: Sequence[int], rows: slice = slice(None)) -> np.ndarray:
    """The network's answer minus the true sum, at [i, j] for numbers[rows][i] + numbers[j]."""
    errors = []
    for left in map(int, numbers[rows]):  # Python's own integers, which can't overflow
        answers = solver.answer([Question(str(left), str(right)) for right in numbers])
        errors.append([int(a.text or 0) - left - int(a.question.right) for a in answers])
    try:
        return np.array(errors, np.int64)
    except OverflowError:
        return np.array(errors, object)
