"""Suit NumPy's matrix products to a recurrent network, which makes thousands of small ones."""

import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

CACHE_LINE = 64  # bytes


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that begins where a cache line does. A product reads it about a tenth faster."""
    array = array.copy(order="K")  # the same order of axes, without holes
    room = np.empty(array.nbytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    copy = np.ndarray(array.shape, array.dtype, room, start, array.strides)
    copy[...] = array
    return copy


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
