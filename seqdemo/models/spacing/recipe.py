"""The spacer's recipe: take the spaces out of good text, and put them back."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.models.layers import Weights, sigmoid
from seqdemo.models.spacing.features import TABLES, UNKNOWN_ID, Features
from seqdemo.models.spacing.network import (
    SpacingSettings,
    backward,
    embed,
    embed_backward,
    forward,
    starting_weights,
)
from seqdemo.models.spacing.spaced_text import SpacedText
from seqdemo.models.spacing.tagger import WIDTH_STEP, Tagger
from seqdemo.models.spacing.tags import LINE_END, Comparison, respaced
from seqdemo.models.tape import Tape
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure, History
from seqdemo.training.recipe import Backward, Batch, Recipe, inherit

VOCABULARY_LIMITS = (5_000, 96_000, 176_000)  # characters, pairs, triples
VOCABULARY_SAMPLE = 30_000_000  # characters to count them in; this bounds the memory
MEASURED_CHARACTERS = 10_000  # of held-out lines, for F1. More would slow every validation
SHOWN_LINES = 3
JOINED_LINES = 0.3  # the share of sentences that run on into the next, as in a paragraph
TEACHER_SHARE = 0.9  # of each target; the rest is the corpus's own tag
HIDDEN = np.array([0.02, 1, 2])  # how often a character, pair and triple is hidden, times dropout


def weights_for(features: Features, folder: ModelFolder) -> Weights:
    """A model's weights, for another vocabulary. What it lacks gets its row for the unknown."""
    known = Features.load(folder)
    weights = folder.weights(folder.settings(SpacingSettings).shapes(known.sizes))
    for table, old, new in zip(TABLES, known.grams, features.grams, strict=True):
        old_ids = {gram: n + 1 for n, gram in enumerate(old)}
        rows = [UNKNOWN_ID, *(old_ids.get(gram, UNKNOWN_ID) for gram in new)]
        if table in weights:
            weights[table] = [weights[table][0][rows]]
    return weights


class SpacingRecipe(Recipe):
    task, about = "spacing", "convolutions and a bidirectional LSTM"
    plan: ClassVar = {
        "steps": 10_000,
        "batch_size": 96,
        "learning_rate": 3e-3,
        "weight_decay": 0.14,
        "muon": True,
    }
    settings = SpacingSettings()
    is_tagger = True
    window = 96  # characters in a row of a batch

    def __init__(
        self,
        settings: SpacingSettings,
        text: SpacedText,
        held_out: SpacedText,
        *,
        parent: ModelFolder | None = None,
        teacher: ModelFolder | None = None,
        recount: bool = False,
        embedding: Mapping[str, np.ndarray] | None = None,
        validation_size: int = 390_000,  # characters, at most
    ) -> None:
        if parent:
            own = {"dropout": settings.dropout, "language": settings.language}
            settings = parent.settings(SpacingSettings).model_copy(update=own)
        self.settings, self.held_out = settings, held_out
        self.text, self.parent, self.teacher, self.embedding = text, parent, teacher, embedding
        self.history = describe_spacer(settings)
        if teacher:  # it reads the same ids as its pupil
            self.features = Features.load(teacher)
            if settings.ngrams and not self.features.grams[1]:
                raise TrainingError("The teacher has no pairs and triples. Add --no-ngrams.")
        elif parent and not recount:
            self.features = Features.load(parent).with_characters(self._count_features().grams[0])
        else:
            self.features = self._count_features()
        self.vocabulary, self.shapes = self.features.grams, settings.shapes(self.features.sizes)
        inherit(self.history, teacher, teacher=True)
        inherit(self.history, parent)

        rng = np.random.default_rng(0)
        rows = min(256, validation_size // self.window + 1)
        batches = min(validation_size, len(held_out.items)) // (rows * self.window) + 1
        self.validation = [self._examples(held_out, rng, rows) for _ in range(batches)]
        lines = held_out.some_lines(min(validation_size, MEASURED_CHARACTERS))
        # The first few are shown, so those should be neither a heading nor a paragraph.
        self.lines = sorted(lines, key=lambda line: not 25 <= len(line) <= 70)

    def _count_features(self) -> Features:
        length = min(VOCABULARY_SAMPLE, len(self.text.items))
        codes = self.text.draw(np.random.default_rng(0), length) // 2
        limits = VOCABULARY_LIMITS if self.settings.ngrams else (VOCABULARY_LIMITS[0], 0, 0)
        return Features.count(codes, limits)

    def keras_form(self) -> Any:
        from seqdemo.models.spacing.network_keras import build_network, load_network

        network = build_network(self.settings, self.features.sizes)
        self._teacher_network = load_network(self.teacher) if self.teacher else None
        return network

    def begin(self, rng: np.random.Generator) -> None:
        if self.parent:
            self.set_weights(weights_for(self.features, self.parent))
        elif self.has_backward_pass:  # then both forms start alike
            self.set_weights(starting_weights(self.settings.shapes(self.features.sizes), rng))
        if self.embedding:
            self._start_characters_from(self.embedding)

    def _start_characters_from(self, vectors: Mapping[str, np.ndarray]) -> None:
        """Put pretrained vectors into the character table, at the scale of its random ones."""
        [rows] = self.get_weights()["characters"]
        known = {i + 1: vectors[c] for i, c in enumerate(self.features.grams[0]) if c in vectors}
        if not known:
            raise TrainingError("The embedding has none of the corpus's characters.")
        found = np.array(list(known.values()))
        found -= found.mean(axis=0)  # word2vec's vectors all lean the same way
        rows[list(known)] = found * rows.std() / (found.std() or 1)
        self.set_weights({"characters": [rows]})

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        ids, *rest = self._examples(self.text, rng, size)
        # New text is full of names that the tables lack, so the network must not lean on them.
        hidden = rng.random(ids.shape, np.float32) < self.settings.dropout * HIDDEN
        return (np.where(hidden, np.int32(UNKNOWN_ID), ids), *rest)

    def _examples(self, text: SpacedText, rng: np.random.Generator, size: int) -> Batch:
        """Rows of ids, of tags, and of marks for the logits that count."""
        codes, tags = np.divmod(text.draw(rng, size * (self.window + 4)), 2)
        codes, tags = _vary_line_ends(codes, tags, rng)
        is_end = codes == LINE_END
        is_gap = ~is_end & ~np.roll(is_end, -1)  # nothing is decided after a line's last character
        shape = size, self.window
        codes, tags, is_gap = (np.resize(each, shape) for each in (codes, tags, is_gap))
        # Of the second and third logit, only the one whose condition holds is scored.
        after_space = np.roll(tags, 1) == 1
        scored = np.stack([is_gap, is_gap & ~after_space, is_gap & after_space], axis=-1)
        return self.features.ids(codes), tags.astype(np.float32), scored.astype(np.float32)

    def measure(self, batch: tuple[Any, ...], training: bool) -> tuple[Any, Any]:
        from seqdemo.training.runtime import keras

        ids, tags, scored = batch
        ops, targets = keras.ops, tags[..., None]
        if training and self._teacher_network is not None:
            # A large network's probabilities say more than a 0 or 1, and hold fewer typing errors.
            taught = ops.stop_gradient(ops.sigmoid(self._teacher_network(ids, training=False)))
            targets = TEACHER_SHARE * taught + (1 - TEACHER_SHARE) * targets
        logits = self.network(ids, training=training)
        losses = ops.softplus(logits) - targets * logits  # binary cross-entropy
        right = ops.cast(ops.equal(logits[..., 0] > 0, tags > 0), "float32")
        accuracy = ops.sum(right * scored[..., 0]) / ops.sum(scored[..., 0])
        return ops.sum(losses * scored) / ops.sum(scored), accuracy

    def forward(self, batch: Batch, rng: Any) -> tuple[np.ndarray, Backward]:
        ids, weights, tape = batch[0], self.get_weights(), Tape(self.settings.dropout, rng)
        logits = forward(tape.dropout(embed(ids, weights)), weights, self.settings, tape)

        def way_back(d_logits: np.ndarray) -> Weights:
            d_x, gradients = backward(d_logits, self.settings, tape)
            return embed_backward(tape.back(d_x), ids, weights) | gradients

        return sigmoid(logits.astype(np.float64)), way_back  # in 32 bits, 1 - p would soon be 0

    def both_outputs(self) -> tuple[Any, np.ndarray]:
        ids, weights = self.validation[0][0][:4, :16], self.get_weights()
        return self.network(ids), forward(embed(ids, weights), weights, self.settings)

    def findings(self) -> dict[str, Any]:
        """Of the network alone, on whole lines, with every gap counted."""
        tagger = Tagger(self.settings, self.features, self.get_weights(), full_precision=True)
        tagged = tagger.tag(self.lines)
        guesses = [respaced(line) for line in tagged]
        return {
            "f1": Comparison.of("\n".join(self.lines), "\n".join(guesses)).f1,
            "tagged": tagged[:SHOWN_LINES],
            "sample": "\n".join(guesses[:SHOWN_LINES]),
        }

    def final_figures(self) -> list[Figure]:
        data = f"{len(self.lines):,} held-out lines, by the network alone"
        return [Figure(name="F1", value=self.findings()["f1"], data=data)]


def describe_spacer(settings: SpacingSettings) -> History:
    lstm = "a bidirectional LSTM" if settings.backward else "an LSTM that reads forwards"
    text = "Korean text" if settings.is_korean else "text in the language that it learned from"
    return History(
        summary=f"A character tagger ({'convolutions and ' * settings.convolve}{lstm}) that puts "
        f"the spaces back into {text}.",
        language=settings.language,
        limits="It changes spaces only, and corrects no spelling. "
        + (
            "Where the rules allow two spacings, as in compound nouns and auxiliary verbs, it "
            "follows its training text."
            if settings.is_korean
            else "It spaces lines that have no spaces. To have it change others, add "
            "--reset-spaces."
        ),
    )


def _vary_line_ends(
    codes: np.ndarray, tags: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Some line ends become a space. The others are repeated, as they are when they pad a line."""
    ends = np.flatnonzero(codes == LINE_END)
    is_joined = rng.random(len(ends)) < JOINED_LINES
    tags[ends[is_joined] - 1] = 1
    copies = np.ones(len(codes), int)
    copies[ends] = np.where(is_joined, 0, rng.integers(1, WIDTH_STEP + 2, len(ends)))
    return np.repeat(codes, copies), np.repeat(tags, copies)
