"""Without Keras, a network must get the gradients, and take the steps, that it does with Keras."""

from itertools import product

import numpy as np
import pytest
import tensorflow as tf

from seqdemo.models.addition.recipes import Seq2SeqRecipe
from seqdemo.models.addition.seq2seq import Seq2SeqSettings
from seqdemo.models.layers import CELL_NAMES
from seqdemo.models.memory.network import MemorySettings
from seqdemo.models.memory.recipe import MemoryRecipe
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.text.recipe import TextRecipe
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.models.text.transformer import TransformerSettings
from seqdemo.proofreader.recipe import SmallRecipe
from seqdemo.training import numpy_loop
from seqdemo.training.adam import Adam
from seqdemo.training.monitor import Monitor, Watcher
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import by_layer, in_a_row
from seqdemo.training.run import train
from tests.helpers import english_corpus

TEXT = {"units": 6, "layers": 2, "dropout": 0.3}
NETWORKS = [
    *(MemorySettings(cell=cell, units=5, layers=2, distance=6) for cell in CELL_NAMES),
    *(Seq2SeqSettings(cell=cell, units=5, layers=2, digits=2) for cell in CELL_NAMES),
    *(RecurrentSettings(cell=cell, embedding=4, **TEXT) for cell in CELL_NAMES),
    TransformerSettings(heads=2, context=5, **TEXT),  # its rows are longer than its context
]
SWITCHES = "backward", "convolve", "ngrams"
TABLES = {"character_embedding": 3, "pair_embedding": 2, "triple_embedding": 4}
SPACER = TEXT | TABLES | {"convolutions": 1, "dropout": 0.6}
SPACERS = [
    SpacingSettings(**SPACER, **dict(zip(SWITCHES, on, strict=True)))
    for on in product([True, False], repeat=3)
]


def name_of(settings):
    if isinstance(settings, SpacingSettings):
        return "-".join(["spacer", *(name for name in SWITCHES if getattr(settings, name))])
    return f"{type(settings).__name__}-{getattr(settings, 'cell', '')}"


@pytest.fixture
def make(tmp_path):
    (tmp_path / "text.txt").write_text(english_corpus())

    def make(settings):
        if isinstance(settings, MemorySettings):
            return MemoryRecipe(settings)
        if isinstance(settings, Seq2SeqSettings):
            return Seq2SeqRecipe(settings, checked_digits=1)
        if isinstance(settings, SpacingSettings):
            recipe = SmallRecipe(settings, starter="english", validation_size=200)
            recipe.window = 32 if settings.dropout == 0 else 6  # Keras' eager LSTM is slow
            return recipe
        return TextRecipe(settings, [tmp_path / "text.txt"], window=9)

    return make


def randomise(recipe, rng):
    """Many weights start at 0 or 1, which would hide a mistake."""
    recipe.begin(rng)
    weights = recipe.get_weights()
    recipe.set_weights(by_layer([rng.normal(0, 0.6, w.shape) for w in in_a_row(weights)], weights))


@pytest.mark.parametrize("settings", NETWORKS + SPACERS, ids=name_of)
def test_the_gradients_are_those_of_keras(settings, make):
    rng, recipe, in_keras = np.random.default_rng(0), make(settings), make(settings)
    in_keras.network = in_keras.keras_form()
    randomise(recipe, rng)
    in_keras.set_weights(recipe.get_weights())
    batch = recipe.batch(rng, 7)
    loss, accuracy, ours = numpy_loop.differentiate(recipe, batch, None)

    with tf.GradientTape() as tape:
        measured = in_keras.measure(batch, training=False)
    variables = {layer.name: layer.weights for layer in in_keras.network.layers if layer.weights}
    theirs = tape.gradient(measured[0], variables)
    assert (loss, accuracy) == pytest.approx(list(map(float, measured)), abs=1e-5)
    assert ours.keys() == theirs.keys()
    for name in ours:
        for mine, expected in zip(ours[name], map(tf.convert_to_tensor, theirs[name]), strict=True):
            size = np.abs(expected).max()
            assert mine.dtype == np.float32 and size > 0
            np.testing.assert_allclose(mine, expected, atol=1e-4 * size, rtol=0, err_msg=name)


@pytest.mark.parametrize("settings", [*NETWORKS[-2:], SPACERS[0]], ids=name_of)
def test_with_dropout_the_gradient_is_the_slope_of_the_loss(settings, make):
    """Keras would hide other units, so here the same ones are hidden and a weight is nudged."""
    rng, recipe = np.random.default_rng(0), make(settings)
    randomise(recipe, rng)
    batch, weights = recipe.batch(rng, 7), recipe.get_weights()
    loss, _, gradients = numpy_loop.differentiate(recipe, batch, np.random.default_rng(1))
    assert abs(loss - numpy_loop.measure(recipe, batch)[0]) > 0.01

    def loss_at(name, distance):
        direction = gradients[name][0] / np.linalg.norm(gradients[name][0])
        moved = [weights[name][0] + distance * direction, *weights[name][1:]]
        recipe.set_weights(weights | {name: moved})
        return numpy_loop.differentiate(recipe, batch, np.random.default_rng(1))[0]

    for name in weights:
        slope = (loss_at(name, 0.002) - loss_at(name, -0.002)) / 0.004
        assert slope == pytest.approx(np.linalg.norm(gradients[name][0]), rel=0.02), name


@pytest.mark.parametrize(
    "settings", [NETWORKS[2], NETWORKS[4], NETWORKS[-1], SPACERS[-1]], ids=name_of
)
def test_a_whole_run_has_the_curve_that_it_has_with_keras(settings, make, tmp_path):
    if "dropout" in dict(settings):
        settings = settings.model_copy(update={"dropout": 0})
    plan = Plan(
        out=tmp_path / "model", steps=40, batch_size=4, learning_rate=0.05, weight_decay=0.3, seed=3
    )
    theirs = train(lambda: make(settings), plan)

    recipe = make(settings)
    recipe.begin(plan.starting_rng())
    monitor = Monitor(
        recipe,
        plan,
        Watcher(),
        measure=lambda *batch: numpy_loop.measure(recipe, batch),
    )
    list(numpy_loop.learn(recipe, Adam(recipe.get_weights(), plan.weight_decay), plan, monitor))
    ours = monitor.conclude("NumPy")
    assert ours.parameters == theirs.parameters
    assert len(ours.curve) == 4
    for mine, expected in zip(ours.curve, theirs.curve, strict=True):
        assert mine.loss == pytest.approx(expected.loss, rel=1e-3)
        assert mine.validation_loss == pytest.approx(expected.validation_loss, rel=1e-3)
