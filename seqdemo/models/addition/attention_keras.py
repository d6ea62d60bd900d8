"""The Keras form of attention.py."""

import numpy as np

from seqdemo.models.addition.attention import KEY_SIZE, LOCATION_GAIN, REACH, AttentionSettings
from seqdemo.models.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, PAD
from seqdemo.models.addition.seq2seq_keras import digits_before
from seqdemo.models.layers_keras import KerasNetwork, recurrent_layer
from seqdemo.models.starting import ONE_HOT_SPREAD
from seqdemo.training.runtime import Tensor, keras

DRILL_ONE_IN = 4  # of the questions in training
DRILL_NOISE = 2.0
BARRED = -1e9  # a score that leaves a place no attention weight

ops = keras.ops


class KerasAttentionNetwork(KerasNetwork):
    settings_class = AttentionSettings

    def __init__(self, settings: AttentionSettings) -> None:
        super().__init__(settings)
        cell, units, self.heads = settings.cell, settings.units, settings.heads
        self.walks, self.chance = settings.walks, keras.random.SeedGenerator()

        def layer(name: str, units: int, **options: bool) -> keras.Layer:
            start = keras.initializers.RandomNormal(stddev=ONE_HOT_SPREAD)
            return recurrent_layer(cell, units, name, kernel_initializer=start, **options)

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
            weights = ops.zeros_like(keys[..., 0])  # [question, place, head]
            state = [ops.zeros_like(part) for part in state]
            barred = ops.where(is_real, 0.0, BARRED)[..., None]

        outputs: list[Tensor] = []
        for x in ops.unstack(ops.one_hot(digits_before(answers), len(ALPHABET)), axis=1):
            if self.heads:
                queries = ops.reshape(self.to_queries(state[0]), (-1, 1, self.heads, KEY_SIZE))
                by_content = ops.sum(queries * keys, axis=-1)
                scores = by_content + LOCATION_GAIN * self.location(weights)
                if self.walks:
                    scores = self._walk(scores, weights if outputs else None, training)
                weights = ops.softmax(scores + barred, axis=1)
                attended = ops.einsum("qph,qpc->qhc", weights, characters)
                x = ops.concatenate([x, *ops.unstack(attended, axis=1)], axis=-1)
            output, state = self.decoder.cell(x, state)
            outputs.append(output)
        return self.to_logits(ops.stack(outputs, axis=1))

    def _walk(self, scores: Tensor, before: Tensor | None, training: bool) -> Tensor:
        walking = scores
        if before is not None:
            places = ops.arange(scores.shape[1])[:, None]
            distances = ops.abs(places - ops.argmax(before, axis=1, keepdims=True))
            walking = ops.where(distances <= 1, scores, BARRED)
        if not training:
            return walking
        # A head learns only from where it may look, so on most questions it may still jump. The
        # others are a drill: it walks, with noise on its scores. Only a wide lead beats the noise,
        # and only a wide lead keeps 200 characters' small weights from adding up to a blur.
        is_drill = ops.arange(ops.shape(scores)[0]) % DRILL_ONE_IN == 0
        noise = keras.random.normal(ops.shape(scores), stddev=DRILL_NOISE, seed=self.chance)
        return ops.where(is_drill[:, None, None], walking + noise, scores)
