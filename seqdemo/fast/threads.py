"""How the work is spread over threads: ours, and those of NumPy's BLAS."""

import functools
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")
# Python runs one thread at a time between the network's calls, so more gain little.
MAX_THREADS = 1 if sys.platform == "emscripten" else 4  # a browser has no threads


@contextmanager
def one_thread() -> Iterator[None]:
    """Afterwards the program has its own setting back. It also works as a decorator.

    Each product would wait for all its threads. With other work on the cores, such as a process
    pool, that is up to 20 times slower.
    """
    # Only a caller that changes the count restores it, so overlapping calls can't leave it at 1.
    changed = [(library, count) for library in _libraries() if (count := library.num_threads) > 1]
    for library, _ in changed:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in changed:
            library.set_num_threads(count)


@functools.cache
def _libraries() -> list[Any]:
    if sys.platform == "emscripten":  # a browser has no threads
        return []
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


def map_on_all_cores(
    function: Callable[[Batch], Result], batches: Sequence[Batch]
) -> Iterator[Result]:
    threads = min(len(batches), os.cpu_count() or 1, MAX_THREADS)
    if threads <= 1:
        yield from map(function, batches)
        return
    from concurrent.futures import ThreadPoolExecutor  # a short text shouldn't wait for its import

    with ThreadPoolExecutor(threads) as pool:  # made anew each time: a kept one would hang a fork
        yield from pool.map(function, batches)
