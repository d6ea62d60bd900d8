"""Find the decoder cell that holds the carry. The network was never shown one."""

import random

import numpy as np

from seqdemo.models.addition.question import Question
from seqdemo.models.addition.solvers import ColumnSolver, Solver
from seqdemo.models.gates import telling_cells
from seqdemo.store.history import Cell

FEATURES = ("carry",)
SAMPLE_QUESTIONS = 60


def find_telling_cells(solver: Solver) -> list[Cell]:
    if isinstance(solver, ColumnSolver):  # it has no cells: its whole state is the carry
        return []
    draw, digits = random.Random(0).randrange, solver.settings.digits
    outputs, carries = [], list[int]()
    for _ in range(SAMPLE_QUESTIONS):
        question = Question(str(draw(10**digits)), str(draw(10**digits)))
        trace = solver.trace(question)
        # After the last column nothing is carried, so a cell that only counts would look good.
        outputs.append(trace.decoder.values["output"][:, : question.digits])
        carries += trace.true_carries[: question.digits]
    return telling_cells(np.concatenate(outputs, axis=1), {FEATURES[0]: carries})
