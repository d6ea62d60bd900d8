"""The memory network in Keras, and its recipe. It also measures how far back the gradient gets."""

import numpy as np

from seqdemo.models.layers import CELL_NAMES, Weights
from seqdemo.models.layers_keras import one_hot_start, recurrent_layer, set_weights
from seqdemo.models.memory.network import (
    ALPHABET,
    LETTERS,
    MemoryNetwork,
    MemorySettings,
    draw_questions,
)
from seqdemo.models.memory.recaller import Recaller
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure, History
from seqdemo.training.recipe import Batch, Recipe, cross_entropy, is_right
from seqdemo.training.runtime import Tensor, keras, tf
from seqdemo.training.two_forms import Forms, weights_of

VALIDATION_SIZE = 512
GRADIENT_SAMPLE = 64


class KerasMemoryNetwork(keras.Model):
    def __init__(self, settings: MemorySettings) -> None:
        super().__init__()
        self.recurrent = [
            recurrent_layer(
                settings.cell,
                settings.units,
                f"{settings.cell}_{n}",
                kernel_initializer="glorot_uniform" if n else one_hot_start(),
            )
            for n in range(settings.layers)
        ]
        self.to_logits = keras.layers.Dense(len(LETTERS), name="logits")
        self(np.zeros((1, 1), np.int32))  # creates the weights
        for layer in self.recurrent:
            layer.cell.bias.assign(starting_bias(settings))

    def call(self, ids: Tensor) -> Tensor:
        x = keras.ops.one_hot(ids, len(ALPHABET))
        for layer in self.recurrent:
            x, last_output, *_ = layer(x)
        return self.to_logits(last_output)


def starting_bias(settings: MemorySettings) -> np.ndarray:
    """Start the gates at keeping a value for 1 to `distance` steps (Tallec and Ollivier, 2018).

    A gate that starts half open halves the gradient at every step, so it would never learn to
    keep anything. A simple RNN has no gate to set. All else starts alike for the three cells.
    """
    keep, zeros = (
        np.log(np.linspace(1, settings.distance, settings.units)),
        np.zeros(settings.units),
    )
    parts = {"rnn": [zeros], "gru": [keep, zeros, zeros], "lstm": [-keep, keep, zeros, zeros]}
    return np.concatenate(parts[settings.cell])


def load_network(folder: ModelFolder) -> keras.Model:
    saved = Recaller.open(folder).network
    network = KerasMemoryNetwork(saved.settings)
    set_weights(network, saved.weights)
    return network


class MemoryRecipe(Recipe):
    task = "memory"
    settings: MemorySettings

    def __init__(self, settings: MemorySettings) -> None:
        self.settings = settings
        self.network = KerasMemoryNetwork(settings)
        self.validation = [self.batch(np.random.default_rng(0), VALIDATION_SIZE)]
        self.history = History(
            summary=f"A network of {CELL_NAMES[settings.cell]} cells that reads a letter and then "
            f"{settings.distance} digits, and must name the letter.",
            data="Random letters and digits, new at every step.",
            limits="It is an exercise. Guessing gets 1 in 26 right. "
            f"It has only ever been asked after exactly {settings.distance} digits.",
            license="mit",
            gradients={"before training": self._gradient_sizes()},
        )

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        questions = draw_questions(rng, size, self.settings.distance)
        return questions, questions[:, 0]

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        questions, letters = batch
        logits = self.network(questions)
        return cross_entropy(letters, logits), keras.ops.mean(is_right(letters, logits))

    def forms(self) -> Forms:
        def outputs(weights: Weights) -> tuple[Tensor, np.ndarray]:
            # Short ones: over many steps, a simple RNN can blow a rounding error up.
            ours, questions = MemoryNetwork(self.settings, weights), self.validation[0][0][:8, :8]
            return self.network(questions), ours.logits(ours.read(questions)[-1])

        return Forms(KerasMemoryNetwork, MemoryNetwork, self.settings.shapes(), outputs)

    def sample(self) -> str:
        recaller = Recaller(MemoryNetwork(self.settings, weights_of(self.network)))
        answers = [recaller.recall(recaller.example(seed)) for seed in range(5)]
        return "\n".join(
            f"{_shortened(a.question)} → {a.text} {'✓' if a.correct else '✗'}" for a in answers
        )

    def final_figures(self) -> list[Figure]:
        sizes = self.history.gradients["after training"] = self._gradient_sizes()
        name = "gradient at the letter, as a share of that at the last step"
        return [Figure(name=name, value=sizes[-1], data=f"{GRADIENT_SAMPLE} validation questions")]

    def _gradient_sizes(self) -> list[float]:
        return gradient_sizes(self.network, self.validation[0][0][:GRADIENT_SAMPLE])


def gradient_sizes(network: KerasMemoryNetwork, questions: np.ndarray) -> list[float]:
    """The size of the loss's gradient by the state 0, 1, 2… steps before the answer, from 1 on.

    Where it is near 0, training can't tell the network what it should have kept.
    """
    cells = [layer.cell for layer in network.recurrent]
    states = [[cell.get_initial_state(len(questions)) for cell in cells]]
    with tf.GradientTape() as tape:
        for x in keras.ops.one_hot(questions.T, len(ALPHABET)):
            state = []
            for cell, before in zip(cells, states[-1], strict=True):
                x, after = cell(x, before)
                state.append(after)
            states.append(state)
        loss = cross_entropy(questions[:, 0], network.to_logits(x))
    gradients = tape.gradient(loss, states[:0:-1], unconnected_gradients="zero")
    sizes = [np.linalg.norm(np.array(gradient, np.float64)) for gradient in gradients]
    # A wild learning rate can overflow a gradient, and JSON has no infinity.
    shares = np.nan_to_num(np.divide(sizes, sizes[0] or 1), nan=1e38, posinf=1e38)
    return [float(f"{share:.3g}") for share in shares]


def _shortened(question: str) -> str:
    return question if len(question) <= 16 else f"{question[:9]}…{question[-6:]}"
