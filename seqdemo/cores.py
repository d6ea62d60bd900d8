"""Share batches out among the cores. NumPy and ONNX Runtime let other threads run as they work."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")
# Python runs one thread at a time between the network's calls, so more gain little.
MAX_THREADS = 1 if sys.platform == "emscripten" else 4  # a browser has no threads


def map_on_all_cores(
    function: Callable[[Batch], Result], batches: Sequence[Batch]
) -> Iterator[Result]:
    threads = min(len(batches), os.cpu_count() or 1, MAX_THREADS)
    if threads <= 1:
        yield from map(function, batches)
        return
    with ThreadPoolExecutor(threads) as pool:  # made anew each time: a kept one would hang a fork
        yield from pool.map(function, batches)
