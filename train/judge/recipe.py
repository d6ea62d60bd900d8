"""The judge's batches and loss."""

import numpy as np

from seqdemo.models.judge.network import (
    REACH,
    JudgeSettings,
    JudgeVocabulary,
    kind_logits,
    read_gap,
    space_logits,
)
from seqdemo.models.judge.network_keras import build_network
from seqdemo.models.spacing.features import UNKNOWN_ID
from seqdemo.proofreader.deciding.judge import Judge
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import History
from seqdemo.training.recipe import Batch, Recipe, inherit
from seqdemo.training.runtime import Tensor, keras
from train.judge.examples import Examples

HIDDEN_GRAMS = np.array([0.02, 0.2, 0.4])  # as new text is full of words that the tables lack


class JudgeRecipe(Recipe):
    task = "judge"
    settings: JudgeSettings

    def __init__(self, examples: Examples, parent: ModelFolder | None) -> None:
        self.examples, self.features = examples.training, examples.features
        held_out, dictionary = examples.held_out, examples.dictionary
        self.validation = [_as_batch(held_out, np.arange(min(len(held_out[0]), 50_000)))]
        self.settings, self.table = JudgeSettings(), examples.lexicon.table
        self.vocabulary = JudgeVocabulary(
            grams=[list(known) for known in self.features.grams],
            words=" ".join(dictionary.words),
            verbs=" ".join(dictionary.verbs),
        ).model_dump()
        self.shapes, self.parent = self.settings.shapes(self.features.sizes), parent
        self.history = History(
            summary="A small network that judges a gap in Korean text where a spacer differs from "
            "the writer: what kind of gap it is, and whether a space belongs there. It reads the "
            "typed spaces, the spacer's probabilities, a dictionary and word counts. Every "
            "seqdemo spacer uses it.",
            language="ko",
            data=examples.description,
            limits=f"It sees {REACH} characters on each side, and learned its labels' errors too.",
        )
        inherit(self.history, parent)

    def keras_form(self) -> keras.Model:
        return build_network(self.settings, self.features.sizes)

    def begin(self, rng: np.random.Generator) -> None:
        if self.parent:
            self.set_weights(Judge(self.parent).weights)

    def both_outputs(self) -> tuple[np.ndarray, np.ndarray]:
        (ids, facts, clues), weights = (it[:8] for it in self.validation[0][:3]), self.get_weights()
        reading = read_gap(ids, facts, weights)
        ours = kind_logits(reading, weights), space_logits(reading, facts, clues, weights)
        return np.column_stack(self.network([ids, facts, clues])), np.column_stack(ours)

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        batch = _as_batch(self.examples, rng.integers(len(self.examples[0]), size=size))
        batch[0][rng.random(batch[0].shape, np.float32) < HIDDEN_GRAMS] = UNKNOWN_ID
        return batch

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        *inputs, kinds, meant = batch
        ops, (kind_scores, logits) = keras.ops, self.network(inputs, training=training)
        losses = ops.softplus(logits) - meant * logits  # binary cross-entropy
        accuracy = ops.mean(ops.cast(ops.equal(logits > 0, meant > 0), "float32"))
        kind_losses = ops.sparse_categorical_crossentropy(kinds, kind_scores, from_logits=True)
        return ops.mean(losses) + ops.mean(kind_losses) / 2, accuracy


def _as_batch(examples: Batch, rows: np.ndarray) -> Batch:
    types = (np.int32, np.float32, np.float32, np.int32, np.float32)
    return tuple(array[rows].astype(type) for array, type in zip(examples, types, strict=True))
