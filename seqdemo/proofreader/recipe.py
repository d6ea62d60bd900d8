"""`seqdemo train spacing`: the spacer learns from documents, and a fine-tuning shows its gain."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.spacing.recipe import SpacingRecipe
from seqdemo.models.spacing.spaced_text import SpacedText, load_spaced_text
from seqdemo.models.spacing.tags import join_tags, to_text
from seqdemo.proofreader.documents.columns import Columns
from seqdemo.proofreader.documents.prose import KOREAN
from seqdemo.proofreader.scoring import score_text
from seqdemo.proofreader.spacer import Spacer
from seqdemo.proofreader.training_text import ProseReader
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure
from seqdemo.store.save import save_model
from seqdemo.training.corpus import corpus_files, describe
from seqdemo.training.downloads import WIKIPEDIA_CREDITS, WIKIPEDIA_LICENSE, korean_wikipedia
from seqdemo.training.recipe import Recipe

MAX_CHARACTERS = 200_000  # of more held-out text, a sample is enough


class ProseRecipe(SpacingRecipe):
    def __init__(
        self,
        settings: SpacingSettings,
        corpus: list[Path] | None = None,
        *,
        validation: Path | None = None,
        weight: Iterable[tuple[str, float]] = (),
        column: Iterable[str] = (),
        all_columns: bool = False,
        parent: str | None = None,
        teacher: str | None = None,
        **options: Any,
    ) -> None:
        tuned = open_model(parent, "spacing") if parent else None
        taught_by = open_model(teacher, "spacing") if teacher else None
        named, apart = corpus or [korean_wikipedia()], [validation] if validation else []
        files, held_files = corpus_files(named), corpus_files(apart) if apart else []
        reader = ProseReader([*named, *apart], Columns(tuple(column), all_columns))
        with reader.reporting():
            text, self.held_out = load_spaced_text(files, dict(weight), held_files, reader.read)
        super().__init__(settings, text, self.held_out, parent=tuned, teacher=taught_by, **options)

        files, held_files = reader.used_of(files), reader.used_of(held_files)
        source = describe(held_files) if held_files else "one line in 50, held out"
        self.history.data = f"{text.lines:,} lines from {describe(files)}. Validation: {source}."
        self.history.language = "ko"  # the reader passes nothing else
        if not corpus:
            self.history.license = WIKIPEDIA_LICENSE
            self.history.credits += WIKIPEDIA_CREDITS

    def final_figures(self) -> list[Figure]:
        return before_and_after(self.parent, self, self.held_out) if self.parent else []


def before_and_after(parent: ModelFolder, recipe: Recipe, held_out: SpacedText) -> list[Figure]:
    """The old spacer and the new, on lines that the new one didn't learn from."""
    lines = _some_lines(held_out)
    before = score_text(Spacer(parent), lines)
    # The new one is saved and loaded, so that it runs just as it will for its users.
    with tempfile.TemporaryDirectory() as folder:
        save_model(Path(folder), history=recipe.history, **recipe.parts())
        after = score_text(Spacer.load(Path(folder)), lines)
    if before is None or after is None:
        return []
    values = {
        "F1 of restored spaces, before": before.f1,
        "F1 of restored spaces, after": after.f1,
        "needless changes in 1,000 words, before": before.needless_per_1000_words,
        "needless changes in 1,000 words, after": after.needless_per_1000_words,
    }
    data = f"{after.lines:,} held-out lines"
    return [Figure(name=name, value=value, data=data) for name, value in values.items()]


def _some_lines(text: SpacedText) -> list[str]:
    """Each Korean line once: a footer that stands on every page would outweigh the rest."""
    if len(text.items) > MAX_CHARACTERS:
        items = text.draw(np.random.default_rng(0), MAX_CHARACTERS)
    else:
        [items] = text.items.rows(np.array([0]), len(text.items))
    codes, tags = np.divmod(items, 2)
    lines = join_tags(to_text(codes), tags).splitlines()
    return list(filter(KOREAN.search, dict.fromkeys(lines)))
