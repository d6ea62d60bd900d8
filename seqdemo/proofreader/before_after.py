"""What a fine-tuning gained: the old spacer and the new, on lines that it didn't learn from."""

import tempfile
from pathlib import Path

import numpy as np

from seqdemo.models.spacing.spaced_text import SpacedText
from seqdemo.models.spacing.tags import join_tags, to_text
from seqdemo.proofreader.documents.prose import KOREAN
from seqdemo.proofreader.scoring import score_text
from seqdemo.proofreader.spacer import Spacer
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure
from seqdemo.store.save import save_model
from seqdemo.training.recipe import Recipe

MAX_CHARACTERS = 200_000  # of more held-out text, a sample is enough


def before_and_after(parent: ModelFolder, recipe: Recipe, held_out: SpacedText) -> list[Figure]:
    lines = _some_lines(held_out)
    before = score_text(Spacer(parent), lines)
    # The new one is saved and loaded, so that it runs just as it will for its users.
    with tempfile.TemporaryDirectory() as folder:
        save_model(
            Path(folder),
            task=recipe.task,
            settings=recipe.settings,
            network=recipe.network,
            vocabulary=recipe.vocabulary,
            history=recipe.history,
        )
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
