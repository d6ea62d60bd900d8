"""The recipe for the spacer: take the spaces out of good text, and learn to put them back."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.runtime import Tensor, keras
from seqdemo.spacing.features import UNKNOWN_ID, Features
from seqdemo.spacing.network import SpacingSettings
from seqdemo.spacing.tagger import WIDTH_STEP, Tagger
from seqdemo.spacing.tags import LINE_END
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import History
from seqdemo.training.corpus import describe
from seqdemo.training.recipe import Batch, Recipe, inherit
from seqdemo.training.spaced_text import SpacedText, load_spaced_text

WINDOW = 96
VOCABULARY_LIMITS = (5_000, 100_000, 180_000)  # characters, pairs, triples
VOCABULARY_SAMPLE = 30_000_000  # characters to count them in; this bounds the memory
JOINED_LINES = 0.3  # the share of sentences that run on into the next, as in a paragraph
TEACHER_SHARE = 0.9  # of each target; the rest is the corpus's own tag


class SpacingRecipe(Recipe):
    task = "spacing"
    settings: SpacingSettings

    def __init__(
        self,
        files: list[Path],
        settings: SpacingSettings,
        *,
        weights: Mapping[str, float] | None = None,
        validation_files: list[Path] | None = None,
        parent: ModelFolder | None = None,
        teacher: ModelFolder | None = None,
    ) -> None:
        self.text, held_out = load_spaced_text(files, weights or {}, validation_files or [])
        source = describe(validation_files) if validation_files else "one line in 50, held out"
        self.history = History(
            summary="A character tagger (convolutions and a bidirectional LSTM) that puts the "
            "spaces back into Korean text.",
            data=f"{self.text.lines:,} lines from {describe(files)}. Validation: {source}.",
            limits="It changes spaces only, and corrects no spelling. Where the rules allow two "
            "spacings, as in compound nouns and auxiliary verbs, it follows its training text.",
        )
        earlier = {folder.name: Tagger.load(folder) for folder in (teacher, parent) if folder}
        if earlier:
            features = next(iter(earlier.values())).features
            if any(tagger.features.grams != features.grams for tagger in earlier.values()):
                raise TrainingError("The teacher and the --from model have different vocabularies.")
        else:
            length = min(VOCABULARY_SAMPLE, len(self.text.items))
            sample = self.text.draw(np.random.default_rng(0), length) // 2
            features = Features.count(sample, VOCABULARY_LIMITS)
        if parent:
            settings = earlier[parent.name].settings.model_copy(
                update={"dropout": settings.dropout}
            )
        self.settings, self.features, self.vocabulary = settings, features, features.grams
        self.network = Tagger(settings, features).network
        if parent:
            self.network.set_weights(earlier[parent.name].network.get_weights())
        self.teacher = earlier[teacher.name].network if teacher else None
        inherit(self.history, teacher)
        inherit(self.history, parent)

        rng = np.random.default_rng(0)
        batches = min(16, len(held_out.items) // (256 * WINDOW) + 1)
        self.validation = [self._examples(held_out, rng, 256) for _ in range(batches)]

    def start_characters_from(self, vectors: Mapping[str, np.ndarray]) -> None:
        """Put pretrained vectors into the character table, at the scale of its random ones."""
        table = self.network.get_layer("characters").embeddings
        rows = table.numpy()
        known = {i + 1: vectors[c] for i, c in enumerate(self.features.grams[0]) if c in vectors}
        if not known:
            raise TrainingError("The embedding has none of the corpus's characters.")
        found = np.array(list(known.values()))
        found -= found.mean(axis=0)  # word2vec's vectors all lean the same way
        rows[list(known)] = found * rows.std() / (found.std() or 1)
        table.assign(rows)

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        ids, *rest = self._examples(self.text, rng, size)
        # New text is full of names that the tables lack, so the network must not lean on them.
        hidden = rng.random(ids.shape, np.float32) < self.settings.dropout * np.array([0.02, 1, 2])
        return (np.where(hidden, np.int32(UNKNOWN_ID), ids), *rest)

    def _examples(self, text: SpacedText, rng: np.random.Generator, size: int) -> Batch:
        codes, tags = np.divmod(text.draw(rng, size * (WINDOW + 4)), 2)
        ends = codes == LINE_END
        line = np.cumsum(ends) - ends
        # A line end becomes a space (0 copies), or stays, with the padding that it has in use.
        joined = rng.random(line[-1] + 1) < JOINED_LINES
        copies = np.ones(len(codes), np.int64)
        copies[ends] = np.where(joined, 0, rng.integers(1, WIDTH_STEP + 2, len(joined)))
        tags[np.flatnonzero(ends)[joined] - 1] = 1
        hints = make_hints(tags, line, joined, rng) & ~ends
        scored = ~ends & ~np.append(ends[1:] & (copies[1:] > 0), True)
        codes, hints, tags, scored = (
            np.resize(np.repeat(values, copies), (size, WINDOW))
            for values in (codes, hints, tags, scored)
        )
        return (
            self.features.ids(codes),
            (hints & scored).astype(np.int32),
            tags.astype(np.float32),
            scored.astype(np.float32),
        )

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        ids, hints, tags, scored = batch
        ops, targets = keras.ops, tags
        if training and self.teacher is not None:
            # A large network's probabilities say more than a 0 or 1, and hold fewer typing errors.
            taught = ops.stop_gradient(ops.sigmoid(self.teacher([ids, hints], training=False)))
            targets = TEACHER_SHARE * taught + (1 - TEACHER_SHARE) * tags
        logits = self.network([ids, hints], training=training)
        losses = ops.softplus(logits) - targets * logits  # binary cross-entropy
        right = ops.cast(ops.equal(logits > 0, tags > 0), "float32")
        return ops.sum(losses * scored) / ops.sum(scored), ops.sum(right * scored) / ops.sum(scored)


def make_hints(
    tags: np.ndarray, line: np.ndarray, joined: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The spaces that a user might have typed. Each line gets its own kind of damage."""
    count = len(joined)
    some, few = rng.random(count), rng.random(count)
    # (share of lines, chance that a right space is missing, chance of a wrong one elsewhere)
    kinds = [
        (0.52, 1.0, 0.0),  # no spaces at all
        (0.18, 0.0, 0.0),  # already right
        (0.08, 0.15 + 0.85 * some, 0.0),  # typed in a hurry
        (0.20, 0.05 + 0.35 * some, 0.01 + 0.09 * few),  # OCR, or line breaks turned into spaces
        (0.01, some, few),  # anything
        (0.01, 0.0, 1.0),  # a space after every character
    ]
    kind = rng.choice(len(kinds), count, p=[share for share, _, _ in kinds])
    missing, wrong = (np.choose(kind, [k[column] for k in kinds]) for column in (1, 2))
    # Sentences of one paragraph mostly share their damage.
    same_as_last = np.append(False, joined[:-1]) & (rng.random(count) < 0.8)
    damage = np.maximum.accumulate(np.where(same_as_last, 0, np.arange(count)))[line]
    chance = rng.random(len(tags))
    return np.where(tags == 1, chance >= missing[damage], chance < wrong[damage])
