"""Time a function, and note a figure in a model's folder."""

import time
from collections.abc import Callable

from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure
from seqdemo.store.save import write_history


def best_seconds(function: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of a few runs: a disturbance can only make one slower."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def record(folder: ModelFolder, figures: list[Figure]) -> None:
    """Add figures to the model's history and card, in place of older ones of the same name."""
    history = folder.history()
    history.figures = list({(f.name, f.data): f for f in history.figures + figures}.values())
    write_history(folder.path, folder.config, history)
