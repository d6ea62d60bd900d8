"""The judge in Keras, and its recipe: put slips into right text, and find them."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.models.layers import Weights
from seqdemo.models.layers_keras import set_weights
from seqdemo.models.spacing.features import TABLES, UNKNOWN_ID, Features
from seqdemo.models.spacing.spaced_text import is_held_out
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import to_codes
from seqdemo.proofreader.judge.dictionary import Dictionary
from seqdemo.proofreader.judge.disguises import Disguiser
from seqdemo.proofreader.judge.judge import Judge, JudgeVocabulary, Text, inputs_for
from seqdemo.proofreader.judge.labelled_text import LabelledLine
from seqdemo.proofreader.judge.labels.pairs import with_listed_words
from seqdemo.proofreader.judge.lexicon import Lexicon
from seqdemo.proofreader.judge.network import (
    FACTS,
    REACH,
    JudgeSettings,
    kind_logits,
    read_gap,
    space_logits,
)
from seqdemo.proofreader.judge.slips import LabelledText, Typist
from seqdemo.proofreader.judge.typing_clues import CLUES, typing_clues
from seqdemo.proofreader.kinds import LABELS
from seqdemo.proofreader.layout import is_korean, is_simple
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import History
from seqdemo.training.corpus import describe, read_corpus
from seqdemo.training.course import inherit
from seqdemo.training.recipe import Batch, Recipe, cross_entropy
from seqdemo.training.runtime import Tensor, keras
from seqdemo.training.two_forms import Forms

VOCABULARY_LIMITS = (2_000, 20_000, 16_000)
HIDDEN_GRAMS = np.array([0.02, 0.2, 0.4])  # as new text is full of words that the tables lack
DROPOUT = 0.2
LINES_AT_ONCE = 2_000
# Beside the gaps at which the spacer and the writer differ, these shares of the others are learned:
# any gap, for its kind, and as a line break any gap, or one that the spacer is unsure of.
ANY_GAP, ANY_BREAK, HARD_BREAK = 0.012, 0.002, 0.1


def build_network(settings: JudgeSettings, vocabulary_sizes: Sequence[int]) -> keras.Model:
    """The twin of network.py."""
    layers = keras.layers

    def hidden(units: int, name: str) -> keras.Layer:
        return layers.Dense(units, activation="relu", name=name)

    ids = keras.Input((2 * REACH, 3), dtype="int32")
    facts, clues = keras.Input((FACTS,)), keras.Input((CLUES,))
    tables = (
        layers.Embedding(vocabulary_sizes[n], settings.widths[n], name=name)(ids[..., n])
        for n, name in enumerate(TABLES)
    )
    embedded = layers.Concatenate()([layers.Flatten()(rows) for rows in tables])
    x = layers.Concatenate()([layers.Dropout(DROPOUT)(embedded), facts])
    reading = hidden(settings.units, "second")(hidden(settings.units, "first")(x))
    kinds = layers.Dense(len(LABELS), name="kind_logits")(reading)
    x = hidden(settings.units, "third")(layers.Concatenate()([reading, facts, clues]))
    space = layers.Dense(1, name="space_logits")(hidden(settings.units // 2, "fourth")(x))
    return keras.Model([ids, facts, clues], [kinds, space[:, 0]])


def load_network(folder: ModelFolder) -> keras.Model:
    sizes = Features(folder.vocabulary(JudgeVocabulary).grams).sizes
    network = build_network(folder.settings(JudgeSettings), sizes)
    folder.load_weights(network)
    return network


def read_practice(file: Path) -> list[LabelledLine]:
    rows = (row for block in read_corpus([file]) for row in block.splitlines())
    try:
        # An accent or an emoji takes several code points, and would put the kinds out of step.
        lines = map(LabelledLine.from_row, filter(None, rows))
        return [line for line in lines if is_simple(line.typed)]
    except ValueError as error:
        raise TrainingError(f"{file} is not from train.correct: {error}.") from None


class JudgeRecipe(Recipe):
    task = "judge"
    settings: JudgeSettings

    def __init__(
        self,
        practice: list[tuple[Path, float]],
        counted: list[Path],
        dictionary: Dictionary,
        spacers: list[Tagger],
        parent: ModelFolder | None = None,
    ) -> None:
        """Each practice file comes with how often to read it. The spacers take turns."""
        self.rng, self.spacers = np.random.default_rng(0), spacers
        self.lexicon = Lexicon.count(read_corpus(counted), with_listed_words(dictionary))
        shuffler, lines = random.Random(0), []
        for file, times in practice:
            own = read_practice(file)
            lines += own * int(times) + shuffler.sample(own, int(times % 1 * len(own)))
        shuffler.shuffle(lines)
        if earlier := Judge(parent) if parent else None:
            self.features = earlier.features
        else:
            sample = "\n".join(line.typed for line in lines[:400_000]).replace(" ", "")
            self.features = Features.count(to_codes(sample), VOCABULARY_LIMITS)
        self.typist = Typist(list(map(LabelledText, _in_blocks(iter(dict.fromkeys(lines))))))
        self.disguiser = Disguiser(lines[:200_000], shuffler)

        held_out = self._examples([line for line in lines if is_held_out(line.typed)])
        self.examples = self._examples([line for line in lines if not is_held_out(line.typed)])
        self.validation = [_as_batch(held_out, np.arange(min(len(held_out[0]), 50_000)))]
        self.settings, self.table = JudgeSettings(), self.lexicon.table
        self.vocabulary = JudgeVocabulary(
            grams=[list(known) for known in self.features.grams],
            words=" ".join(dictionary.words),
            verbs=" ".join(dictionary.verbs),
        ).model_dump()
        self.network = build_network(self.settings, self.features.sizes)
        self.history = History(
            summary="A small network that judges a gap in Korean text where a spacer differs from "
            "the writer: what kind of gap it is, and whether a space belongs there. It reads the "
            "typed spaces, the spacer's odds, a dictionary and word counts. Every seqdemo spacer "
            "uses it.",
            data=f"{len(self.examples[0]):,} gaps from {describe([file for file, _ in practice])}, "
            "with slips, new terms and misspellings put in. They are model-labelled, from Kiwi's "
            "part-of-speech tags and the dictionary. Validation: one line in 50, held out.",
            limits=f"It sees {REACH} characters on each side, and learned its labels' errors too.",
        )
        if earlier:
            set_weights(self.network, earlier.weights)
        inherit(self.history, parent)

    def _examples(self, lines: list[LabelledLine]) -> Batch:
        if not lines:
            raise TrainingError("There is too little practice text.")
        parts: list[Batch] = []
        for number, block in enumerate(_in_blocks(self.disguiser.disguise(lines))):
            text, spacer = LabelledText(block), self.spacers[number % len(self.spacers)]
            logits = spacer.logits(text.layout.codes, text.layout.lines)
            parts += self._typed_anew(text, logits)
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def _typed_anew(self, text: LabelledText, logits: np.ndarray) -> Iterator[Batch]:
        layout, chance = text.layout, self.rng.random(len(text.layout))
        layout.typed, meant = self.typist.type(text, self.rng)
        korean = is_korean(layout.codes)
        is_gap = (korean | np.roll(korean, -1)) & ~layout.ends_line
        in_question = (layout.typed != (logits[:, 0] > 0)) | (chance < ANY_GAP)
        is_break = chance < np.where(abs(logits[:, 0]) < 3, HARD_BREAK, ANY_BREAK)
        for chosen, lost in ((in_question, False), (is_break, True)):
            gaps = np.flatnonzero(chosen & is_gap)
            ids, facts = inputs_for(Text.as_typed(layout), gaps, self.features, self.lexicon)
            clues = typing_clues(layout, logits, gaps, lost)
            small = ids.astype(np.uint16), facts.astype(np.float16), clues.astype(np.float16)
            yield *small, text.kinds[gaps], meant[gaps]

    def forms(self) -> Forms:
        ids, facts, clues = (array[:8] for array in self.validation[0][:3])

        def outputs(weights: Weights) -> tuple[np.ndarray, np.ndarray]:
            reading = read_gap(ids, facts, weights)
            ours = kind_logits(reading, weights), space_logits(reading, facts, clues, weights)
            return np.column_stack(self.network([ids, facts, clues])), np.column_stack(ours)

        return Forms(build_network, read_gap, self.settings.shapes(self.features.sizes), outputs)

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        batch = _as_batch(self.examples, rng.integers(len(self.examples[0]), size=size))
        batch[0][rng.random(batch[0].shape, np.float32) < HIDDEN_GRAMS] = UNKNOWN_ID
        return batch

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        *inputs, kinds, meant = batch
        ops, (kind_scores, logits) = keras.ops, self.network(inputs, training=training)
        losses = ops.softplus(logits) - meant * logits  # binary cross-entropy
        accuracy = ops.mean(ops.cast(ops.equal(logits > 0, meant > 0), "float32"))
        return ops.mean(losses) + cross_entropy(kinds, kind_scores) / 2, accuracy


def _as_batch(examples: Batch, rows: np.ndarray) -> Batch:
    types = (np.int32, np.float32, np.float32, np.int32, np.float32)
    return tuple(array[rows].astype(type) for array, type in zip(examples, types, strict=True))


def _in_blocks(lines: Iterator[LabelledLine]) -> Iterator[list[LabelledLine]]:
    while block := list(islice(lines, LINES_AT_ONCE)):
        yield block
