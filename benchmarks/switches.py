"""The Train tab's spacer with each combination of its switches: python -m benchmarks.switches"""

import argparse
import time
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from seqdemo.proofreader.recipe import STARTERS
from seqdemo.tasks import task_named
from seqdemo.training import numpy_loop
from seqdemo.training.adam import Adam
from seqdemo.training.monitor import Monitor, Watcher

SWITCHES = "backward", "convolve", "ngrams"


def f1_of(**options: Any) -> float:
    """It trains in NumPy, as the static site does."""
    make_recipe, plan = task_named("spacing").prepare({"recipe": "small", "out": Path()} | options)
    recipe = make_recipe()
    recipe.begin(plan.starting_rng())
    monitor = Monitor(recipe, plan, Watcher(), measure=lambda *it: numpy_loop.measure(recipe, it))
    list(numpy_loop.learn(recipe, Adam(recipe.get_weights(), plan.weight_decay), plan, monitor))
    return next(it.value for it in monitor.conclude("NumPy").figures if it.name == "F1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    for starter, on in product(STARTERS, product([True, False], repeat=len(SWITCHES))):
        switches, start = dict(zip(SWITCHES, on, strict=True)), time.process_time()
        scores = [f1_of(starter=starter, seed=seed, **switches) for seed in seeds]
        off = ", ".join(name for name in SWITCHES if not switches[name]) or "nothing"
        print(
            f"{starter}, {off} off: F1 {scores[0]:.3f} with seed 0, {np.mean(scores):.3f} on "
            f"average ({min(scores):.3f} to {max(scores):.3f}), "
            f"{(time.process_time() - start) / len(seeds):.1f} s of CPU a run",
            flush=True,
        )


if __name__ == "__main__":
    main()
