"""Streaming, for the page and the API."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
BURST_SECONDS = 0.1


def in_bursts(items: Iterable[T]) -> Iterator[list[T]]:
    """Group a stream by time. Sending each token alone would cost more than making it."""
    burst, due = [], time.monotonic() + BURST_SECONDS
    for item in items:
        burst.append(item)
        if time.monotonic() > due:
            yield burst
            burst, due = [], time.monotonic() + BURST_SECONDS
    if burst:
        yield burst
