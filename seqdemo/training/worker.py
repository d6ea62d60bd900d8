"""A small training in a process of its own, for the Train tab.

`python -m seqdemo.training.worker TASK FOLDER MINUTES` reads FOLDER/text.txt, if TASK is text, and
writes FOLDER/model. It prints each validation as a line of JSON. When its standard input closes it
stops and saves, so it can't outlive the server.
"""

import os
import sys
import threading
from pathlib import Path

from seqdemo.addition.seq2seq import Seq2SeqSettings
from seqdemo.store.history import Point
from seqdemo.terminal import run_command
from seqdemo.text.network import TextSettings
from seqdemo.training.addition import Seq2SeqRecipe
from seqdemo.training.recipe import Plan, Recipe
from seqdemo.training.run import Watcher, train
from seqdemo.training.text import TextRecipe


class PipeWatcher(Watcher):
    def __init__(self) -> None:
        # os.read, because a thread that waits inside sys.stdin would crash Python's exit.
        self.reader = threading.Thread(target=os.read, args=(0, 1), daemon=True)
        self.reader.start()

    def validated(self, point: Point) -> None:
        print(point.model_dump_json(), flush=True)

    def wants_stop(self) -> bool:
        return not self.reader.is_alive()


def main() -> None:
    task, folder, minutes = sys.argv[1], Path(sys.argv[2]), float(sys.argv[3])

    def make_recipe() -> Recipe:
        recipe: Recipe
        if task == "addition":
            recipe = Seq2SeqRecipe(Seq2SeqSettings(digits=2, units=64))
        else:
            settings = TextSettings(embedding=32, units=128, dropout=0.15)
            recipe = TextRecipe([folder / "text.txt"], settings, window=48)
        recipe.history.commands.append("seqdemo serve  # the Train tab")
        return recipe

    plan = Plan(
        out=folder / "model",
        steps=6_000,
        batch_size=128 if task == "addition" else 24,
        learning_rate=8e-3,
        minutes=minutes,
        validations=40,
        patience=10,
    )
    train(make_recipe, plan, PipeWatcher())


if __name__ == "__main__":
    run_command(main)
