"""Time a function."""

import time
from collections.abc import Callable


def best_seconds(function: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of a few runs: a disturbance can only make one slower."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
