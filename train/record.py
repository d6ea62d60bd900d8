"""Note what was measured after a training in the model's history and card."""

from typing import Any

from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure
from seqdemo.store.save import write_history


def record(folder: ModelFolder, figures: list[Figure], **fields: Any) -> None:
    """`figures` take the place of older ones of the same name."""
    history = folder.history().model_copy(update=fields)
    history.figures = list({(f.name, f.data): f for f in history.figures + figures}.values())
    write_history(folder.path, folder.config, history)
