"""The adder with attention in Keras, and its recipe."""

import random

import numpy as np

from seqdemo.models.addition.attention import (
    KEY_SIZE,
    LOCATION_GAIN,
    MAX_DIGITS,
    REACH,
    START,
    AttentionNetwork,
    AttentionSettings,
)
from seqdemo.models.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, PAD, encode
from seqdemo.models.addition.solvers import AttentionSolver
from seqdemo.models.addition.sums import (
    VALIDATION_SIZE,
    exact_share,
    is_held_out,
    numbers_with_runs,
    show_answers,
)
from seqdemo.models.addition.sums_keras import digits_before, sum_metrics
from seqdemo.models.layers import CELL_NAMES, Weights, softmax
from seqdemo.models.layers_keras import one_hot_start, recurrent_layer
from seqdemo.store.history import Figure, History
from seqdemo.training.recipe import Batch, Recipe
from seqdemo.training.runtime import Tensor, keras
from seqdemo.training.two_forms import Forms, weights_of

PAIRS_PER_SHAPE = 100
DRILL_ONE_IN = 4  # of the questions in training
DRILL_NOISE = 2.0
BARRED = -1e9  # a score that leaves a place no share

ops = keras.ops


class KerasAttentionNetwork(keras.Model):
    def __init__(self, settings: AttentionSettings) -> None:
        super().__init__()
        cell, units, self.heads = settings.cell, settings.units, settings.heads
        self.walks, self.chance = settings.walks, keras.random.SeedGenerator()

        def layer(name: str, units: int, **options: bool) -> keras.Layer:
            return recurrent_layer(cell, units, name, kernel_initializer=one_hot_start(), **options)

        self.forwards = layer("forwards", units // 2, unroll=True)
        self.backwards = layer("backwards", units // 2, unroll=True, go_backwards=True)
        self.forwards.supports_masking = self.backwards.supports_masking = True  # else Keras warns
        self.decoder = layer("decoder", units)
        self.decoder.build((None, None, (1 + self.heads) * len(ALPHABET)))
        self.to_logits = keras.layers.Dense(len(ANSWER_ALPHABET), name="logits")
        if self.heads:
            self.to_keys = keras.layers.Dense(self.heads * KEY_SIZE, name="keys")
            self.to_queries = keras.layers.Dense(self.heads * KEY_SIZE, name="queries")
            self.location = keras.layers.DepthwiseConv1D(
                REACH,
                padding="same",
                use_bias=False,
                depthwise_initializer="zeros",
                name="location",
            )
        self(np.zeros((1, 2), np.int32), np.zeros((1, 2), np.int32))  # creates the weights

    def call(self, questions: Tensor, answers: Tensor, training: bool = False) -> Tensor:
        length = questions.shape[1]
        # A batch pads its questions to one length. The padding is masked, but not START.
        is_real = ops.logical_or(ops.not_equal(questions, PAD), np.arange(length) == 0)
        characters = ops.one_hot(questions, len(ALPHABET))
        forwards, *forwards_state = self.forwards(characters, mask=is_real)
        backwards, *backwards_state = self.backwards(characters, mask=is_real)
        state = [
            ops.concatenate(halves, axis=-1)
            for halves in zip(forwards_state, backwards_state, strict=True)
        ]
        if self.heads:
            encoded = ops.concatenate([forwards, ops.flip(backwards, axis=1)], axis=-1)
            keys = ops.reshape(self.to_keys(encoded), (-1, length, self.heads, KEY_SIZE))
            look = ops.zeros_like(keys[..., 0])  # [question, place, head]
            state = [ops.zeros_like(part) for part in state]
            barred = ops.where(is_real, 0.0, BARRED)[..., None]

        outputs: list[Tensor] = []
        for x in ops.unstack(ops.one_hot(digits_before(answers), len(ALPHABET)), axis=1):
            if self.heads:
                queries = ops.reshape(self.to_queries(state[0]), (-1, 1, self.heads, KEY_SIZE))
                by_content = ops.sum(queries * keys, axis=-1)
                scores = by_content + LOCATION_GAIN * self.location(look)
                if self.walks:
                    scores = self._walk(scores, look if outputs else None, training)
                look = ops.softmax(scores + barred, axis=1)
                seen = ops.einsum("qph,qpc->qhc", look, characters)
                x = ops.concatenate([x, ops.reshape(seen, (-1, self.heads * len(ALPHABET)))], -1)
            output, state = self.decoder.cell(x, state)
            outputs.append(output)
        return self.to_logits(ops.stack(outputs, axis=1))

    def _walk(self, scores: Tensor, last_look: Tensor | None, training: bool) -> Tensor:
        walking = scores
        if last_look is not None:
            places = ops.arange(scores.shape[1])[:, None]
            distances = ops.abs(places - ops.argmax(last_look, axis=1, keepdims=True))
            walking = ops.where(distances <= 1, scores, BARRED)
        if not training:
            return walking
        # A head learns only from where it may look, so on most questions it may still jump. The
        # others are a drill: it walks, with noise on its scores. Only a wide lead beats the noise,
        # and only a wide lead keeps 200 characters' small shares from adding up to a blur.
        is_drill = ops.arange(ops.shape(scores)[0]) % DRILL_ONE_IN == 0
        noise = keras.random.normal(ops.shape(scores), stddev=DRILL_NOISE, seed=self.chance)
        return ops.where(is_drill[:, None, None], walking + noise, scores)


class AttentionRecipe(Recipe):
    """Fresh sums of mixed lengths. The short ones are learned first, and lead to the long ones."""

    task = "addition"
    settings: AttentionSettings

    def __init__(self, settings: AttentionSettings) -> None:
        self.settings = settings
        self.network = KerasAttentionNetwork(settings)
        self.validation_pairs = self._draw(np.random.default_rng(0), VALIDATION_SIZE, held_out=True)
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
        return self._encode(self._draw(rng, size, held_out=False))

    def _draw(self, rng: np.random.Generator, count: int, *, held_out: bool) -> np.ndarray:
        pool = (20 if held_out else 2) * count + 50
        # Short sums teach the table of digits, and only then does it pay to find the second number.
        # With too few of them, both heads may settle on the longer number for good.
        longer = 1 + (self.settings.digits * rng.random(pool) ** 2).astype(int)
        lengths = np.stack([longer, rng.integers(1, longer + 1)], axis=1)
        lengths[::2, 1] = longer[::2]  # or two long numbers would seldom meet
        pairs = rng.integers(10**lengths)
        # Chance hardly ever repeats a digit for long, but people do: 5000000000+7777.
        pairs[::5] = numbers_with_runs(rng, lengths[::5])
        # Nor does it make a carry run far, so some pairs add up to nearly 99…9.
        nines = 10 ** lengths[::7, 0] - 1
        pairs[::7, 1] = np.minimum(nines - pairs[::7, 0] + rng.integers(3, size=len(nines)), nines)
        return rng.permuted(pairs[is_held_out(*pairs.T) == held_out][:count], axis=1)

    def _encode(self, pairs: np.ndarray) -> Batch:
        digits = self.settings.digits
        questions = encode((f"{START}{a}+{b}" for a, b in pairs.tolist()), 2 * digits + 2)
        return questions, encode((str(n)[::-1] for n in pairs.sum(axis=1).tolist()), digits + 1)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        questions, answers = batch
        return sum_metrics(answers, self.network(questions, answers, training=training))

    def solver(self) -> AttentionSolver:
        network = AttentionNetwork(self.settings, weights_of(self.network))
        return AttentionSolver("training", network)

    def forms(self) -> Forms:
        def outputs(weights: Weights) -> tuple[np.ndarray, np.ndarray]:
            questions = encode([f"{START}905+17", f"{START}3+4862"], 7)
            steps = AttentionNetwork(self.settings, weights).run(questions, steps=5).probabilities
            return softmax(np.asarray(self.network(questions, steps.argmax(-1)))), steps

        return Forms(KerasAttentionNetwork, AttentionNetwork, self.settings.shapes(), outputs)

    def sample(self) -> str:
        return show_answers(self.solver(), self.validation_pairs[:5])

    def final_figures(self) -> list[Figure]:
        solver, trained = self.solver(), self.settings.digits
        by_digits = {
            digits: exact_share(solver, pairs_of_length(digits, held_out=digits <= trained))
            for digits in range(1, MAX_DIGITS + 1)
        }
        self.history.accuracy_by_digits = list(by_digits.values())
        return [
            Figure(
                name="exact match",
                value=by_digits[n],
                data=f"sums whose longer number has {n} digits",
            )
            for n in sorted({3, trained, 20, 30, 50, MAX_DIGITS})
        ]


def pairs_of_length(digits: int, *, held_out: bool) -> list[tuple[int, int]]:
    """Pairs to test on. In two thirds, one number is half as long: attention fails there first."""
    draw, half = random.Random(digits).randrange, (digits + 1) // 2
    pairs: list[tuple[int, int]] = []
    for shape in [(digits, digits), (digits, half), (half, digits)] * PAIRS_PER_SHAPE:
        while True:
            left, right = (draw(10 ** (n - 1), 10**n) for n in shape)
            if not held_out or is_held_out(*np.array([left, right])):
                break
        pairs.append((left, right))
    return pairs
