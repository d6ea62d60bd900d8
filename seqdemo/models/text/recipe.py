"""The recipe of every text network: predict each next token in windows of a corpus."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.models.layers import Weights, softmax, take_rows
from seqdemo.models.tape import Tape
from seqdemo.models.text.architectures import ARCHITECTURES
from seqdemo.models.text.cells import find_telling_cells
from seqdemo.models.text.network import TextSettings
from seqdemo.models.text.vocabulary import UNKNOWN_ID, Speller, Vocabulary
from seqdemo.models.text.writer import Writer
from seqdemo.store.history import Figure, History
from seqdemo.training.corpus import corpus_files, describe, read_corpus
from seqdemo.training.disk import DiskArray
from seqdemo.training.downloads import shakespeare
from seqdemo.training.recipe import Backward, Batch, Recipe, inherit

MIN_TOKENS = 1_000
MAX_VOCABULARY = 30_000
VALIDATION_ROWS = 32
PROBED_TOKENS = 10_000


class TextRecipe(Recipe):
    task = "text"
    plan: ClassVar = {"steps": 5_000, "batch_size": 32, "learning_rate": 3e-3, "weight_decay": 0.1}
    settings: TextSettings
    vocabulary: list[str]

    def __init__(
        self,
        settings: TextSettings,
        corpus: list[Path] | None = None,
        *,
        window: int,
        min_count: int = 1,
        validation: Path | None = None,
        parent: Writer | None = None,
        validation_size: int = 100_000,  # tokens, at most
    ) -> None:
        files = corpus_files(corpus or [shakespeare()])
        validation_files = corpus_files([validation]) if validation else None
        if parent:
            settings = parent.network.settings.model_copy(update={"dropout": settings.dropout})
        vocabulary = Vocabulary.count(
            read_corpus(files), settings.unit, min_count=min_count, size=MAX_VOCABULARY
        )
        if parent:
            vocabulary = parent.vocabulary.grown_by(vocabulary, size=MAX_VOCABULARY)
        self.settings, self.vocabulary, self.parent = settings, vocabulary.tokens, parent
        self.shapes = settings.shapes(len(vocabulary))
        self.ids = _to_disk(read_corpus(files), vocabulary, "corpus", MIN_TOKENS)
        self.training_tokens = len(self.ids)
        if validation_files:
            held_out = _to_disk(read_corpus(validation_files), vocabulary, "validation text", 50)
            count, source = min(len(held_out), validation_size), describe(validation_files)
        else:
            count = min(len(self.ids) // 20, validation_size)
            held_out, source = self.ids, f"the last {count:,} tokens, held out"
            self.training_tokens -= count
        self.window = min(window, count - 1)
        starts = np.arange(len(held_out) - count, len(held_out) - self.window, self.window)
        rows = held_out.rows(starts, self.window + 1)
        self.validation = [
            (part[:, :-1], part[:, 1:])
            for part in np.split(rows, range(VALIDATION_ROWS, len(rows), VALIDATION_ROWS))
        ]
        if self.window >= self.training_tokens:
            raise TrainingError("The window is longer than the corpus. Choose a shorter one.")

        unit = {"char": "character", "word": "word"}[settings.unit]
        self.history = History(
            summary=f"{settings.describe()} that writes one {unit} at a time.",
            tag=ARCHITECTURES[settings.architecture].tag,
            data=f"{self.training_tokens:,} tokens from {describe(files)}. Validation: {source}.",
            limits="It imitates the look of its training text, and can repeat parts of it. "
            "It doesn't follow instructions, and what it writes is seldom true or coherent.",
        )
        if parent:
            inherit(self.history, parent.folder)

    def keras_form(self) -> Any:
        from seqdemo.models.text.network_keras import keras_network

        return keras_network(self.settings, len(self.vocabulary))

    def begin(self, rng: np.random.Generator) -> None:
        if self.parent:
            self.set_weights(_with_new_tokens(self.parent.network.weights, len(self.vocabulary)))
        else:
            self.set_weights(self.settings.starting_weights(len(self.vocabulary), rng))

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        starts = rng.integers(self.training_tokens - self.window, size=size)
        rows = self.ids.rows(starts, self.window + 1)
        # Hiding a few inputs teaches the network to read past a token that it doesn't know.
        rate = self.settings.dropout / (20 if self.settings.unit == "char" else 4)
        hidden = rng.random((size, self.window)) < rate
        return np.where(hidden, np.int32(UNKNOWN_ID), rows[:, :-1]), rows[:, 1:]

    def forward(self, batch: Batch, rng: Any) -> tuple[np.ndarray, Backward]:
        network: Any = self.writer().network
        ids, tape = batch[0], Tape(self.settings.dropout, rng)
        blank = [take_rows(step, np.zeros(len(ids), int)) for step in network.blank()]
        logits, _ = network.forward(ids, blank, ops=tape)
        return softmax(logits), lambda d_logits: network.backward(d_logits, ids, tape)

    def both_outputs(self) -> tuple[Any, np.ndarray]:
        """Keras reads a row at once. NumPy, as a Writer does, reads some and then steps on."""
        ours = self.writer().network
        ids = np.random.default_rng(0).integers(len(self.vocabulary), size=(1, 12))
        [rows], state = ours.forward(ids[:, :8], ours.blank())
        for column in ids[:, 8:].T:
            row, state = ours.step(column, state)
            rows = np.concatenate([rows, row])
        return self.network(ids)[0], rows

    def writer(self) -> Writer:
        """The network as it is now, run the way that a saved one is."""
        vocabulary = Vocabulary(self.vocabulary, self.settings.unit)
        return Writer.of(self.settings, self.get_weights(), vocabulary)

    def sample(self) -> str:
        length = 200 if self.settings.unit == "char" else 50
        return self.writer().generate(length=length, seed=0).text

    def final_figures(self) -> list[Figure]:
        """No figure of its own, but the telling cells are noted for the page to offer."""
        writer = self.writer()
        if not writer.has_cells:
            return []
        ids = np.concatenate([inputs.ravel() for inputs, _ in self.validation])[:PROBED_TOKENS]
        tokens = [self.vocabulary[i] for i in ids if i != UNKNOWN_ID]
        if text := "".join(map(Speller(self.settings.unit).append, tokens)):
            self.history.cells = find_telling_cells(writer.activity(text))
        return []


def _with_new_tokens(weights: Weights, vocabulary_size: int) -> Weights:
    """The model has read each new token as "unknown" so far, so that is where its row starts."""
    [table] = weights["embedding"]
    shape = (vocabulary_size - len(table), table.shape[1])
    noise = np.random.default_rng(0).normal(0, table.std() / 2, shape)  # tells them apart
    return weights | {"embedding": [np.concatenate([table, table[UNKNOWN_ID] + noise])]}


def _to_disk(blocks: Iterable[str], vocabulary: Vocabulary, name: str, minimum: int) -> DiskArray:
    ids, unknown = DiskArray(), 0
    for block in blocks:
        block_ids = vocabulary.ids(vocabulary.split(block))
        unknown += int((block_ids == UNKNOWN_ID).sum())
        ids.append(block_ids)
    if len(ids) < minimum:
        raise TrainingError(
            f"The {name} is too small: it has {len(ids):,} tokens, and needs {minimum:,}."
        )
    if unknown > len(ids) / 2:
        raise TrainingError(
            f"{unknown / len(ids):.0%} of the {name} is outside the model's vocabulary. "
            "Train a new character model on it instead."
        )
    return ids
