"""Put questions to one network. There is a class for each kind, with the same methods."""

from collections.abc import Sequence

import numpy as np

from seqdemo.addition.columns import ColumnNetwork, Machine, line_up
from seqdemo.addition.question import MAX_DIGITS, Question
from seqdemo.addition.results import Answer, CarryTrace, Column, DecoderTrace
from seqdemo.addition.seq2seq import ANSWER_ALPHABET, Seq2Seq
from seqdemo.runtime import traced

BATCH_SIZE = 1024
TRACED_COLUMNS = 60


class Seq2SeqSolver:
    def __init__(self, name: str, network: Seq2Seq) -> None:
        self.name = name
        self.network = network
        self.settings = network.settings
        self.max_digits = self.settings.digits
        questions = ("int32", (None, 2 * self.max_digits + 1))
        self._decode = traced(network.decode_greedily, questions)
        self._encode = traced(lambda ids: network.encode(ids)[0], questions)

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        answers = []
        order = -1 if self.settings.lowest_first else 1
        for start in range(0, len(questions), BATCH_SIZE):
            batch = questions[start : start + BATCH_SIZE]
            steps = self._decode(self.settings.encode_questions(map(str, batch)))
            picks, confidences = steps.argmax(-1).tolist(), steps.max(-1).tolist()
            for question, ids, sure in zip(batch, picks, confidences, strict=True):
                digits = "".join([ANSWER_ALPHABET[i] for i in ids]).partition(" ")[0]
                answers.append(
                    Answer(question, self.name, digits[::order], (*sure[: len(digits)][::order],))
                )
        return answers

    def trace(self, question: Question) -> DecoderTrace:
        ids = self.settings.encode_questions([str(question)])
        return DecoderTrace(
            read=str(question).ljust(ids.shape[1]),
            encoder_states=self._encode(ids)[0],
            alphabet=ANSWER_ALPHABET,
            steps=self._decode(ids)[0],
            lowest_first=self.settings.lowest_first,
        )


class ColumnSolver:
    max_digits = MAX_DIGITS

    def __init__(self, name: str, network: ColumnNetwork) -> None:
        self.name = name
        self.network = network
        self.machine = Machine.of(network)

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


Solver = Seq2SeqSolver | ColumnSolver


def error_grid(solver: Solver, numbers: Sequence[int]) -> np.ndarray:
    """The network's answer minus the true sum, at [i, j] for numbers[i] + numbers[j]."""
    answers = [
        [int(a.text or 0) for a in solver.answer([Question(str(i), str(j)) for j in numbers])]
        for i in numbers
    ]
    return np.array(answers) - np.add.outer(numbers, numbers)
