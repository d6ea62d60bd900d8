"""A small training in a process of its own, for the Train tab.

`python -m seqdemo.web.training.worker TASK FOLDER MINUTES [CHOICES]` reads FOLDER/text.txt, if
TASK is text, and writes FOLDER/model. CHOICES is an Experiment's, as JSON. Each line of the output
is a Report. When its standard input closes it stops and saves, and can't outlive the server.
"""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

from seqdemo.store.history import History, Point
from seqdemo.tasks import TASKS, add_usage
from seqdemo.terminal import run_command
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Recipe
from seqdemo.training.run import Watcher, train
from seqdemo.web.training.experiment import EXERCISES, Experiment, Report, needs_text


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

    corpus = {"corpus": [folder / "text.txt"]} if needs_text(task) else {}
    run = {"out": folder / "model", "minutes": minutes}
    order = TASKS[task].order(experiment.options | corpus | run)

    def make_recipe() -> Recipe:
        recipe = order.make_recipe(**EXERCISES[task].shortcuts)
        add_usage(recipe.history, task)
        recipe.history.commands.append(experiment.command(minutes))
        return recipe

    watcher = PipeWatcher()
    if history := train(make_recipe, Plan.of(order.plan), watcher):
        watcher.report_saved(history)


if __name__ == "__main__":
    run_command(main)
