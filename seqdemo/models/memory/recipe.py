"""The memory network's recipe. It also measures how far back the gradient gets."""

from typing import Any, ClassVar

import numpy as np

from seqdemo.models.layers import CELL_NAMES, softmax
from seqdemo.models.memory.network import (
    MemoryNetwork,
    MemorySettings,
    draw_questions,
    starting_weights,
)
from seqdemo.models.memory.recaller import Recaller
from seqdemo.models.tape import Tape
from seqdemo.store.history import Figure, History
from seqdemo.training.numpy_loop import cross_entropy_backward
from seqdemo.training.recipe import Backward, Batch, Recipe

ROWS = 64  # in a validation batch, whose every state is held in memory


class MemoryRecipe(Recipe):
    task, about = "memory", "a recurrent network"
    plan: ClassVar = {"steps": 1_200, "batch_size": 32, "learning_rate": 0.01, "patience": 0}
    settings = MemorySettings()
    has_backward_pass = True

    def __init__(self, settings: MemorySettings, validation_size: int = 512) -> None:
        self.settings, self.shapes = settings, settings.shapes()
        rng = np.random.default_rng(0)
        rows = min(ROWS, validation_size)
        self.validation = [self.batch(rng, rows) for _ in range(validation_size // rows)]
        self.history = History(
            summary=f"A network of {CELL_NAMES[settings.cell]} cells that reads a letter and then "
            f"{settings.distance} digits, and must name the letter.",
            data="Random letters and digits, new at every step.",
            limits="It is an exercise. Guessing gets 1 in 26 right. "
            f"It has only ever been asked after exactly {settings.distance} digits.",
            license="mit",
        )

    def keras_form(self) -> Any:
        from seqdemo.models.memory.network_keras import KerasMemoryNetwork

        return KerasMemoryNetwork(self.settings)

    def begin(self, rng: np.random.Generator) -> None:
        self.set_weights(starting_weights(self.settings, rng))
        self.history.gradients["before training"] = self._gradient_sizes()

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        questions = draw_questions(rng, size, self.settings.distance)
        return questions, questions[:, 0]

    def forward(self, batch: Batch, rng: object) -> tuple[np.ndarray, Backward]:
        network, questions, tape = self.numpy_form(), batch[0], Tape()
        probabilities = softmax(network.forward(questions, tape))
        return probabilities, lambda d_logits: network.backward(d_logits, questions, tape)[0]

    def both_outputs(self) -> tuple[Any, np.ndarray]:
        # Short ones: over many steps, a simple RNN can blow a rounding error up.
        questions = self.validation[0][0][:8, :8]
        return self.network(questions), self.numpy_form().forward(questions)

    def sample(self) -> str:
        recaller = Recaller(self.numpy_form())
        answers = [recaller.recall(recaller.example(seed)) for seed in range(5)]
        return "\n".join(
            f"{_shortened(a.question)} → {a.text} {'✓' if a.correct else '✗'}" for a in answers
        )

    def final_figures(self) -> list[Figure]:
        sizes = self.history.gradients["after training"] = self._gradient_sizes()
        name = "gradient at the letter, as a share of that at the last step"
        data = f"{len(self.validation[0][0])} validation questions"
        return [Figure(name=name, value=sizes[-1], data=data)]

    def numpy_form(self) -> MemoryNetwork:
        return MemoryNetwork(self.settings, self.get_weights())

    def _gradient_sizes(self) -> list[float]:
        return gradient_sizes(self.numpy_form(), self.validation[0][0])


@np.errstate(all="ignore")  # a wild learning rate can overflow a gradient
def gradient_sizes(network: MemoryNetwork, questions: np.ndarray) -> list[float]:
    """The size of the loss's gradient by the state 0, 1, 2… steps before the answer, from 1 on.

    Where it is near 0, training can't tell the network what it should have kept.
    """
    probabilities = softmax(network.forward(questions, tape := Tape()))
    d_logits = cross_entropy_backward(probabilities, questions[:, 0])
    _, d_states = network.backward(d_logits, questions, tape)
    by_time = list(zip(*d_states, strict=True))[:0:-1]  # from the answer back to the letter
    squares = [
        sum(np.square(part, dtype=np.float64).sum() for layer in layers for part in layer)
        for layers in by_time
    ]
    sizes = np.sqrt(np.divide(squares, squares[0] or 1))
    finite = np.nan_to_num(sizes, nan=1e38, posinf=1e38)  # JSON has no infinity
    return [float(f"{size:.3g}") for size in finite]


def _shortened(question: str) -> str:
    return question if len(question) <= 16 else f"{question[:9]}…{question[-6:]}"
