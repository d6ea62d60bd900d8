"""Every Task, by the name in a model's config. `store` and `training` know none of them."""

import pkgutil
from pathlib import Path
from typing import Any

from seqdemo.errors import ModelError
from seqdemo.models.task import Task
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import History

HOMES = {
    "addition": "models.addition",
    "text": "models.text",
    "memory": "models.memory",
    "spacing": "proofreader",
    "judge": "proofreader",
    "kinds": "proofreader",
}


def task_named(name: str) -> Task:
    """Each is imported when it is first needed, so that one task's training reads no other."""
    return pkgutil.resolve_name(f"seqdemo.{HOMES[name]}.task:{name.upper()}")


def add_usage(history: History, name: str) -> None:
    """What the card says about using a model. Of a user's own task, it can say nothing."""
    if name in HOMES:
        history.pipeline_tag, history.usage = task_named(name).pipeline_tag, task_named(name).usage


def check_runs(folder: ModelFolder) -> None:
    """Only its task can tell whether a model's settings, vocabulary and weights fit together."""
    if folder.config.task in HOMES:
        task_named(folder.config.task).open(folder)


def load_keras(model: str | Path) -> Any:
    """The Keras network of a bundled model, a folder or a Hub repo, with its weights."""
    return keras_network_of(open_model(model))


def keras_network_of(folder: ModelFolder) -> Any:
    if folder.config.task not in HOMES:
        raise ModelError(
            f"{folder.name} is a model for {folder.config.task!r}, which seqdemo lacks."
        )
    check_runs(folder)  # before Keras builds a network of whatever size the settings ask for

    from seqdemo.training.runtime import standard_settings

    with standard_settings():
        return task_named(folder.config.task).load_keras(folder)
