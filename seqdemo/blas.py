"""Keep NumPy's matrix products on one thread while a network runs.

A recurrent network makes thousands of small products in a row, and each would wait for all its
threads. With other work on the cores, such as a process pool, that is up to 20 times slower.
"""

import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def one_thread() -> Iterator[None]:
    """Afterwards the program has its own setting back. It also works as a decorator."""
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
