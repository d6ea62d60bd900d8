"""What cards and commands need to know of each task. `store` itself knows none of them."""

from dataclasses import dataclass

import seqdemo
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import History


@dataclass(frozen=True)
class Task:
    pipeline_tag: str = "other"  # the Hub's name for it
    usage: str = ""  # a command that tries a model
    runner: str = ""  # the class in `seqdemo` that runs one
    keras: str = ""  # the module with its `load_network`


TASKS = {
    "addition": Task(
        "text-generation",
        "seqdemo add 7+8 --model MODEL",
        "Adder",
        "seqdemo.models.addition.recipes",
    ),
    "text": Task(
        "text-generation",
        "seqdemo generate --model MODEL",
        "Writer",
        "seqdemo.models.text.network_keras",
    ),
    "memory": Task(
        "text-classification",
        "seqdemo recall --model MODEL",
        "Recaller",
        "seqdemo.models.memory.network_keras",
    ),
    "spacing": Task(
        "token-classification",
        "seqdemo space FILE --model MODEL",
        "Spacer",
        "seqdemo.models.spacing.network_keras",
    ),
    "judge": Task("token-classification", keras="seqdemo.proofreader.judge.network_keras"),
}


def with_usage(history: History, task: str) -> History:
    """`history`, with what the card says about using a model of this task."""
    known = TASKS.get(task, Task())
    return history.model_copy(update={"pipeline_tag": known.pipeline_tag, "usage": known.usage})


def check_runs(folder: ModelFolder) -> None:
    """Only its task can tell whether a model's settings, vocabulary and weights fit together."""
    if runner := TASKS.get(folder.config.task, Task()).runner:
        getattr(seqdemo, runner).load(folder.path)
