"""Hand over slow work a little at a time."""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
BURST_SECONDS = 0.1
# Threads that all make tiny NumPy calls spend most of their time handing Python's lock around.
_turn = threading.Lock()


def in_bursts(items: Iterable[T]) -> Iterator[list[T]]:
    """Group a stream by time. Sending each item alone would cost more than making it."""
    items = iter(items)
    while burst := _next_burst(items):
        yield burst


def _next_burst(items: Iterator[T]) -> list[T]:
    burst = []
    with _turn:
        due = time.monotonic() + BURST_SECONDS
        for item in items:
            burst.append(item)
            if time.monotonic() > due:
                break
    return burst
