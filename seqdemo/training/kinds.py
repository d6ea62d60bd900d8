"""The network that tells the kind of a gap, in Keras, and its recipe."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seqdemo.spacing.features import TABLES, UNKNOWN_ID, Features
from seqdemo.spacing.kind_network import REACH, KindSettings, surroundings
from seqdemo.spacing.kinds import LABELS
from seqdemo.spacing.tags import LINE_END, split_tags, to_codes
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import History
from seqdemo.training.recipe import Batch, Recipe, cross_entropy, is_right
from seqdemo.training.runtime import Tensor, keras
from seqdemo.training.spaced_text import is_held_out

VOCABULARY_LIMITS = (2_000, 15_000, 13_000)
WRONG_SPACES = 0.02  # in use, the spaces around a gap are the spacer's, with its errors
HIDDEN_GRAMS = np.array([0.005, 0.05, 0.1])  # as new text is full of words that the tables lack


def build_network(settings: KindSettings, vocabulary_sizes: Sequence[int]) -> keras.Model:
    layers = keras.layers
    ids, spaces = keras.Input((2 * REACH, 3), dtype="int32"), keras.Input((2 * REACH,))
    embedded = [
        layers.Embedding(vocabulary_sizes[n], settings.widths[n], name=name)(ids[..., n])
        for n, name in enumerate(TABLES)
    ]
    x = layers.Flatten()(layers.Concatenate()([*embedded, spaces[..., None]]))
    x = layers.Dense(settings.units, activation="relu", name="first")(x)
    x = layers.Dense(settings.units, activation="relu", name="second")(x)
    return keras.Model([ids, spaces], layers.Dense(len(LABELS), name="logits")(x))


def load_network(folder: ModelFolder) -> keras.Model:
    network = build_network(folder.settings(KindSettings), Features.load(folder).sizes)
    folder.load_weights(network)
    return network


class LabelledText(NamedTuple):
    codes: np.ndarray
    spaces: np.ndarray
    ends_line: np.ndarray
    labels: np.ndarray
    labelled_gaps: np.ndarray

    @classmethod
    def of(cls, lines: list[tuple[str, np.ndarray]]) -> "LabelledText":
        characters, spaces = split_tags("".join(line + "\n" for line, _ in lines))
        codes = to_codes(characters)
        kept, ends_line = codes != LINE_END, np.roll(codes == LINE_END, -1)
        labels = np.concatenate([labels for _, labels in lines])
        return cls(codes[kept], spaces[kept], ends_line[kept], labels, np.flatnonzero(labels >= 0))


class KindRecipe(Recipe):
    task = "kinds"

    def __init__(self, lines: list[tuple[str, np.ndarray]], source: str) -> None:
        """`lines` holds each line of text with its labels: see kind_labels.py."""
        self.text = LabelledText.of([pair for pair in lines if not is_held_out(pair[0])])
        held_out = LabelledText.of([pair for pair in lines if is_held_out(pair[0])])
        with_line_ends = np.insert(
            self.text.codes, np.flatnonzero(self.text.ends_line) + 1, LINE_END
        )
        self.features = Features.count(with_line_ends, VOCABULARY_LIMITS)
        self.settings, self.vocabulary = KindSettings(), self.features.grams
        self.network = build_network(self.settings, self.features.sizes)
        rng = np.random.default_rng(0)
        self.validation = [self._examples(held_out, rng, 8192) for _ in range(8)]
        self.history = History(
            summary="A small network that tells the kind of a gap in Korean text: particle, "
            "ending, dependent noun, compound and so on. Every seqdemo spacer uses it to keep the "
            "writer's choice where two spacings are right, and to give a reason for each change.",
            data=f"{len(self.text.labelled_gaps):,} gaps from {source}, model-labelled from Kiwi's "
            "part-of-speech tags. Validation: one line in 50, held out.",
            limits=f"It sees {REACH} characters on each side, and learned Kiwi's errors too.",
        )

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        ids, spaces, labels = self._examples(self.text, rng, size)
        ids[rng.random(ids.shape, np.float32) < HIDDEN_GRAMS] = UNKNOWN_ID
        flipped = rng.random(spaces.shape, np.float32) < WRONG_SPACES
        flipped[:, REACH - 1] = False
        return ids, np.where(flipped, 1 - spaces, spaces), labels

    def _examples(self, text: LabelledText, rng: np.random.Generator, size: int) -> Batch:
        gaps = rng.choice(text.labelled_gaps, size)
        codes, spaces = surroundings(text.codes, text.spaces, text.ends_line, gaps)
        return self.features.ids(codes), spaces, text.labels[gaps].astype(np.int32)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        ids, spaces, labels = batch
        logits = self.network([ids, spaces], training=training)
        return cross_entropy(labels, logits), keras.ops.mean(is_right(labels, logits))
