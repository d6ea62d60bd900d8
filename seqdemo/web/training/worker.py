"""A small training in a process of its own, for the Train tab.

`python -m seqdemo.web.training.worker TASK FOLDER MINUTES [CHOICES [FIRST_STEP]]` writes
FOLDER/model. It reads FOLDER/my-text.txt if it needs a text, and FOLDER/parent.zip after a
FIRST_STEP. CHOICES is an Experiment's, as JSON. Each line of the output is a Report. When its
standard input closes it saves and ends: it can't outlive the server.
"""

import json
import os
import sys
import threading
from dataclasses import replace
from pathlib import Path

from seqdemo.store.history import Point
from seqdemo.terminal import run_command
from seqdemo.training.recipe import Recipe
from seqdemo.training.run import Watcher, train
from seqdemo.web.training.experiment import PARENT_FILE, Experiment, Report, go_on_from
from seqdemo.web.training.job import model_in


class PipeWatcher(Watcher):
    def __init__(self, parent: bytes) -> None:
        self.parent = parent
        # os.read, because a thread that waits inside sys.stdin would crash Python's exit.
        self.reader = threading.Thread(target=os.read, args=(0, 1), daemon=True)
        self.reader.start()

    def started(self, recipe: Recipe) -> None:
        self.recipe = recipe
        if self.parent:
            go_on_from(model_in(self.parent), recipe)

    def validated(self, point: Point) -> None:
        print(Report(**point.model_dump()).model_dump_json(), flush=True)

    def wants_stop(self) -> bool:
        return not self.reader.is_alive()


def main() -> None:
    task, folder, minutes = sys.argv[1], Path(sys.argv[2]), float(sys.argv[3])
    experiment = Experiment.of(task, **json.loads(sys.argv[4]) if sys.argv[4:] else {})
    experiment = replace(experiment, first_step=int(sys.argv[5]) if sys.argv[5:] else 0)
    watcher = PipeWatcher((folder / PARENT_FILE).read_bytes() if experiment.first_step else b"")
    if history := train(*experiment.prepare(folder, minutes), watcher):
        print(Report.of_saved(history, watcher.recipe).model_dump_json(), flush=True)


if __name__ == "__main__":
    run_command(main)
