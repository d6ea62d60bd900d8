"""Speaks like seqdemo.web.training.worker, but starts at once and saves random weights.

Given 5 minutes it goes on until it is stopped; given less, it ends after three validations.
A learning rate of 1 diverges, 0.9 crashes, and 0.8 never gets as far as its first step.
"""

import json
import os
import sys
import threading
from itertools import count
from pathlib import Path

import numpy as np

from seqdemo.models.addition.seq2seq import Seq2SeqSettings
from seqdemo.models.memory.network import MemorySettings
from seqdemo.models.text.architectures import ARCHITECTURES
from seqdemo.models.text.vocabulary import UNKNOWN
from seqdemo.store.folder import CONFIG, FORMAT_VERSION, HISTORY, VOCABULARY, WEIGHTS
from seqdemo.store.history import History
from seqdemo.web.training.experiment import TEXT_FILE, Report

COMMAND = [sys.executable, "-m", __name__]
# `python -c SERVE` is the page with this worker, which soon takes a visitor for gone.
SERVE = f"""
from seqdemo.web.server.launch import serve
from seqdemo.web.training import processes
from seqdemo.web.views import visitors
visitors.RELOAD_SECONDS = 1
processes.WORKER = {COMMAND!r}
serve({{}})
"""
UNTIL_STOPPED = 5
DIVERGES, CRASHES, HANGS = 1, 0.9, 0.8


def report(step, loss, accuracy, sample, kept=False):
    point = Report(
        step=step,
        seconds=step / 100,
        loss=loss * 0.9,
        accuracy=accuracy,
        validation_loss=loss,
        validation_accuracy=accuracy,
        sample=sample,
        kept=kept,
    )
    print(point.model_dump_json(), flush=True)


def save(task, folder, choices):
    from safetensors.numpy import save_file  # the tests must be collected without the train extra

    model, history = folder / "model", History()
    model.mkdir()
    if task == "text":
        kind = ARCHITECTURES[choices.pop("recipe")].settings
    else:
        kind = {"addition": Seq2SeqSettings, "memory": MemorySettings}[task]
    settings = kind(**choices)
    if task == "text":
        tokens = [UNKNOWN, *sorted(set((folder / TEXT_FILE).read_text("utf-8")))]
        (model / VOCABULARY).write_text(json.dumps(tokens))
    if task == "memory":
        fading = 0.5 if settings.cell == "rnn" else 0.99
        sizes = [fading**back for back in range(settings.distance + 1)]
        history.gradients = {"before training": sizes, "after training": [*sizes[:-1], 0]}
    shapes = settings.shapes(len(tokens)) if task == "text" else settings.shapes()
    rng = np.random.default_rng(0)
    weights = {
        f"{layer}.{index}": rng.normal(0, 0.3, shape).astype(np.float16)
        for layer in shapes
        for index, shape in enumerate(shapes[layer])
    }
    save_file(weights, model / WEIGHTS)
    config = {"format_version": FORMAT_VERSION, "task": task, "settings": settings.model_dump()}
    (model / CONFIG).write_text(json.dumps(config))
    (model / HISTORY).write_text(history.model_dump_json())


def main():
    task, folder, minutes = sys.argv[1], Path(sys.argv[2]), float(sys.argv[3])
    choices = json.loads(sys.argv[4])
    rate = choices.pop("learning_rate")
    told_to_stop = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    told_to_stop.start()
    if rate == HANGS:
        threading.Event().wait(600)
    if rate == CRASHES:
        raise RuntimeError(f"something about {folder}")
    print("a library's chatter", flush=True)
    best = 1 / choices["units"]
    report(10, 3, 0.1, "the first sample")
    report(20, best, 0.75, "the best sample")
    if rate == DIVERGES:
        sys.exit("error: The loss is no longer a number. Lower the learning rate.")
    for step in count(30, 10):
        report(step, 2, 0.25, "a later sample")
        if minutes != UNTIL_STOPPED or not told_to_stop.is_alive():
            break
        told_to_stop.join(0.3)
    save(task, folder, choices)
    report(20, best, 0.74, "the kept sample", kept=True)


if __name__ == "__main__":
    main()
