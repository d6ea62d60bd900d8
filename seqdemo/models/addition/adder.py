"""The Adder: ask a network for a sum."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from seqdemo.errors import InputError, check_whole_number
from seqdemo.models.addition.question import Question, parse_question
from seqdemo.models.addition.results import Answer, CarryTrace, DecoderTrace
from seqdemo.models.addition.solvers import ColumnSolver, Solver, error_grid, load_solver
from seqdemo.models.gates import telling_cells
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Cell

DEFAULT_MODELS = ("addition", "addition-long")
MAX_QUIZ_SIZE = 1_000

FEATURES = ("carry",)
SAMPLE_QUESTIONS = 60


class Adder:
    """One or more networks. A question goes to the first that takes so many digits."""

    def __init__(self, solvers: Iterable[Solver]) -> None:
        self.solvers = tuple(solvers)
        self.max_digits = max(solver.max_digits for solver in self.solvers)

    @classmethod
    def load(cls, model: str | Path | None = None) -> "Adder":
        """Load a bundled name, a folder or a Hub repo. By default, any length works."""
        models = DEFAULT_MODELS if model is None else (model,)
        return cls(load_solver(open_model(name, "addition")) for name in models)

    @classmethod
    def open(cls, folder: ModelFolder) -> "Adder":
        return cls([load_solver(folder)])

    def parse(self, question: str | Question) -> Question:
        """Read a typed question, and refuse it if it is too long for this model."""
        if not isinstance(question, Question):
            question = parse_question(question)
        if question.digits > self.max_digits:
            raise InputError(
                "Too many digits: a number has {digits:,}, and {model} takes {limit:,} at most.",
                digits=question.digits,
                model=self.solvers[-1].name,
                limit=self.max_digits,
            )
        return question

    def add(self, question: str | Question) -> Answer:
        return self.add_many([question])[0]

    def add_many(self, questions: Iterable[str | Question]) -> list[Answer]:
        """Answer in batches, which is far faster than one by one."""
        parsed = [self.parse(question) for question in questions]
        chosen = [self.solver_for(question) for question in parsed]
        answers = {
            solver: iter(
                solver.answer([q for q, s in zip(parsed, chosen, strict=True) if s is solver])
            )
            for solver in self.solvers
        }
        return [next(answers[solver]) for solver in chosen]

    def quiz(self, count: int, *, digits: int = 3, seed: int | None = None) -> list[Answer]:
        """Answer `count` random questions whose numbers have up to `digits` digits."""
        count = check_whole_number("questions", count, 1, MAX_QUIZ_SIZE)
        limit = 10 ** check_whole_number("digits", digits, 1, min(self.max_digits, 100))
        draw = random.Random(seed).randrange
        return self.add_many(Question(str(draw(limit)), str(draw(limit))) for _ in range(count))

    def trace(self, question: str | Question) -> DecoderTrace | CarryTrace:
        """What happens inside the network on this question."""
        question = self.parse(question)
        return self.solver_for(question).trace(question)

    def telling_cells(self) -> list[Cell]:
        """The decoder cell of the first network that follows the carry, if one clearly does."""
        solver = self.solvers[0]
        if isinstance(solver, ColumnSolver):  # it has no cells: its whole state is the carry
            return []
        draw, digits = random.Random(0).randrange, solver.settings.digits
        outputs, carries = [], list[int]()
        for _ in range(SAMPLE_QUESTIONS):
            question = Question(str(draw(10**digits)), str(draw(10**digits)))
            trace = solver.trace(question)
            # Nothing is carried after the last column, so a cell that only counts would look good.
            outputs.append(trace.decoder.values["output"][:, : question.digits])
            carries += trace.true_carries[: question.digits]
        return telling_cells(np.concatenate(outputs, axis=1), {FEATURES[0]: carries})

    def errors(self, numbers: Sequence[int], rows: slice = slice(None)) -> np.ndarray:
        """The answer minus the true sum, at [i, j] for numbers[rows][i] + numbers[j]."""
        if not len(numbers):
            raise InputError("Give at least one number.")
        largest = self.parse(f"{max(numbers)}+{min(numbers)}")
        return error_grid(self.solver_for(largest), numbers, rows)

    def solver_for(self, question: Question) -> Solver:
        return next(solver for solver in self.solvers if question.digits <= solver.max_digits)
