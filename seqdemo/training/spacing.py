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
        # A line end becomes a space (0 copies), or stays, with the padding that it has in use.
        joined = rng.random(ends.sum()) < JOINED_LINES
        copies = np.ones(len(codes), np.int64)
        copies[ends] = np.where(joined, 0, rng.integers(1, WIDTH_STEP + 2, len(joined)))
        tags[np.flatnonzero(ends)[joined] - 1] = 1
        scored = ~ends & ~np.append(ends[1:] & (copies[1:] > 0), True)
        codes, tags, scored = (
            np.resize(np.repeat(values, copies), (size, WINDOW)) for values in (codes, tags, scored)
        )
        # Of the second and third logit, only the one whose condition holds is scored.
        after_space = np.roll(tags, 1) == 1
        scored = np.stack([scored, scored & ~after_space, scored & after_space], axis=-1)
        return self.features.ids(codes), tags.astype(np.float32), scored.astype(np.float32)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        ids, tags, scored = batch
        ops, targets = keras.ops, tags[..., None]
        if training and self.teacher is not None:
            # A large network's probabilities say more than a 0 or 1, and hold fewer typing errors.
            taught = ops.stop_gradient(ops.sigmoid(self.teacher(ids, training=False)))
            targets = TEACHER_SHARE * taught + (1 - TEACHER_SHARE) * targets
        logits = self.network(ids, training=training)
        losses = ops.softplus(logits) - targets * logits  # binary cross-entropy
        right = ops.cast(ops.equal(logits[..., 0] > 0, tags > 0), "float32")
        accuracy = ops.sum(right * scored[..., 0]) / ops.sum(scored[..., 0])
        return ops.sum(losses * scored) / ops.sum(scored), accuracy
