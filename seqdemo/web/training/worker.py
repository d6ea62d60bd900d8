"""A small training in a process of its own, for the Train tab.

`python -m seqdemo.web.training.worker TASK FOLDER MINUTES [CHOICES]` reads FOLDER/text.txt, if
TASK is text, and writes FOLDER/model. CHOICES is an Experiment's, as JSON. Each line of the output
is a Report. When its standard input closes it stops and saves, and can't outlive the server.
"""

import dataclasses
import json
import os
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from seqdemo.models.addition.seq2seq import Seq2SeqSettings
from seqdemo.models.addition.seq2seq_keras import Seq2SeqRecipe
from seqdemo.models.memory.network import MemorySettings
from seqdemo.models.memory.network_keras import MemoryRecipe
from seqdemo.models.text.recipe import TextRecipe
from seqdemo.store.history import History, Point
from seqdemo.terminal import run_command
from seqdemo.training.recipe import Plan, Recipe
from seqdemo.training.run import Watcher, train
from seqdemo.web.training.experiment import Experiment, Report


class PipeWatcher(Watcher):
    def __init__(self) -> None:
        # os.read, because a thread that waits inside sys.stdin would crash Python's exit.
        self.reader = threading.Thread(target=os.read, args=(0, 1), daemon=True)
        self.reader.start()

    def started(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def validated(self, point: Point) -> None:
        print(Report(**point.model_dump()).model_dump_json(), flush=True)

    def report_saved(self, history: History) -> None:
        """The best weights are kept, not the last. By now the recipe's network holds them."""
        kept = next(point for point in history.curve if point.step == history.kept_step)
        loss, accuracy, *_ = history.figures  # measured again after rounding the weights
        saved: dict[str, Any] = {
            "validation_loss": loss.value,
            "validation_accuracy": accuracy.value,
            "sample": self.recipe.sample(),
        }
        print(Report(**kept.model_dump() | saved, kept=True).model_dump_json(), flush=True)

    def wants_stop(self) -> bool:
        return not self.reader.is_alive()


def main() -> None:
    task, folder, minutes = sys.argv[1], Path(sys.argv[2]), float(sys.argv[3])
    experiment = Experiment.of(task, **json.loads(sys.argv[4]) if sys.argv[4:] else {})

    def options(names: Iterable[str]) -> dict[str, Any]:
        return {name: experiment.options[name] for name in names if name in experiment.options}

    def make_recipe() -> Recipe:
        recipe: Recipe
        if task == "addition":
            # Asking a large network a million sums would take longer than its training.
            shape = Seq2SeqSettings(**options(Seq2SeqSettings.model_fields))
            recipe = Seq2SeqRecipe(shape, checked_digits=2)
        elif task == "memory":
            recipe = MemoryRecipe(MemorySettings(**options(MemorySettings.model_fields)))
        else:
            kind = experiment.architecture.settings
            settings = kind(**options(kind.model_fields))
            recipe = TextRecipe([folder / "text.txt"], settings, **options(["window"]))
        recipe.history.commands.append(experiment.command(minutes))
        return recipe

    run = options(field.name for field in dataclasses.fields(Plan))
    watcher = PipeWatcher()
    if history := train(make_recipe, Plan(out=folder / "model", minutes=minutes, **run), watcher):
        watcher.report_saved(history)


if __name__ == "__main__":
    run_command(main)
