"""The column network in Keras, and its recipe."""

import numpy as np

from seqdemo.models.addition.columns import ColumnNetwork, ColumnSettings, prove
from seqdemo.models.addition.solvers import ColumnSolver
from seqdemo.models.addition.sums import VALIDATION_SIZE, show_answers
from seqdemo.models.addition.sums_keras import sum_metrics
from seqdemo.models.layers import Weights
from seqdemo.store.history import Figure, History
from seqdemo.training.recipe import Batch, Recipe
from seqdemo.training.runtime import Tensor, keras
from seqdemo.training.two_forms import Forms, weights_of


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

    def __init__(self, settings: ColumnSettings) -> None:
        self.settings = settings
        self.network = KerasColumnNetwork(settings)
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
        columns, sums = pairs // places % 10, pairs.sum(axis=2) // places.T % 10
        return columns.astype(np.int32), sums.astype(np.int32)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        columns, sums = batch
        return sum_metrics(sums, self.network(columns, training=training))

    def solver(self) -> ColumnSolver:
        return ColumnSolver("training", ColumnNetwork(self.settings, weights_of(self.network)))

    def forms(self) -> Forms:
        def outputs(weights: Weights) -> tuple[Tensor, np.ndarray]:
            ours, columns = ColumnNetwork(self.settings, weights), self.validation[0][0][:8]
            state, digits = -np.ones((len(columns), self.settings.state_units), np.float32), []
            for column in columns.swapaxes(0, 1):
                logits, state = ours.step(column, state)
                digits.append(logits)
            return self.network(columns), np.stack(digits, axis=1)

        return Forms(KerasColumnNetwork, ColumnNetwork, self.settings.shapes(), outputs)

    def sample(self) -> str:
        pairs = np.random.default_rng(0).integers(10**12, size=(5, 2))
        return show_answers(self.solver(), pairs)

    def final_figures(self) -> list[Figure]:
        proof = prove(self.solver().machine)
        cases = f"the proof: all {proof.checked} reachable (state, carry, digit pair) cases"
        return [Figure(name="wrong digits", value=proof.wrong, data=cases)]
