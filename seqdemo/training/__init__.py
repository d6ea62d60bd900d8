"""The only Keras in the package: one loop (loop.py), and a network and recipe for each task."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from seqdemo.errors import ModelError

if TYPE_CHECKING:
    import keras


def load_keras(model: str | Path) -> "keras.Model":
    """The Keras network of a bundled model, a folder or a Hub repo, with its weights."""
    from seqdemo.store.find import open_model
    from seqdemo.tasks import TASKS, check_runs

    folder = open_model(model)
    if folder.config.task not in TASKS:
        raise ModelError(f"{model} is a model for {folder.config.task!r}, which seqdemo lacks.")
    check_runs(folder)  # before Keras builds a network of whatever size the settings ask for

    from seqdemo.training.runtime import standard_settings

    with standard_settings():
        return import_module(TASKS[folder.config.task].keras).load_network(folder)
