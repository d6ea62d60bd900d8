"""Every Task, by the name in a model's config. `store` and `training` know none of them."""

from pathlib import Path
from typing import Any

from seqdemo.errors import ModelError
from seqdemo.models.addition.task import ADDITION
from seqdemo.models.memory.task import MEMORY
from seqdemo.models.text.task import TEXT
from seqdemo.proofreader.task import JUDGE, KINDS, SPACING
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import History

TASKS = {task.name: task for task in (ADDITION, TEXT, MEMORY, SPACING, JUDGE, KINDS)}


def add_usage(history: History, task: str) -> None:
    """What the card says about using a model. Of a user's own task, it can say nothing."""
    if task in TASKS:
        history.pipeline_tag, history.usage = TASKS[task].pipeline_tag, TASKS[task].usage


def check_runs(folder: ModelFolder) -> None:
    """Only its task can tell whether a model's settings, vocabulary and weights fit together."""
    if folder.config.task in TASKS:
        TASKS[folder.config.task].open(folder)


def load_keras(model: str | Path) -> Any:
    """The Keras network of a bundled model, a folder or a Hub repo, with its weights."""
    folder = open_model(model)
    if folder.config.task not in TASKS:
        raise ModelError(f"{model} is a model for {folder.config.task!r}, which seqdemo lacks.")
    check_runs(folder)  # before Keras builds a network of whatever size the settings ask for

    from seqdemo.training.runtime import standard_settings

    with standard_settings():
        return TASKS[folder.config.task].load_keras(folder)
