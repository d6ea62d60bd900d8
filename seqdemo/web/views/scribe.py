"""Hand over slow work, such as writing a visitor's text, in short bursts."""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from seqdemo.models.text.results import Token
from seqdemo.models.text.writer import Draft, Writer

T = TypeVar("T")
BURST_SECONDS = 0.1
# Threads that all make tiny NumPy calls spend most of their time handing Python's lock around.
_turn = threading.Lock()


class Scribe:
    def write(self, writer: Writer, draft: Draft) -> Iterator[list[Token]]:
        """The bursts are empty while a long prompt is read. After each, the visitor can stop."""
        while draft.remaining:
            tokens, draft = self.burst(writer, draft)
            yield tokens

    def burst(self, writer: Writer, draft: Draft) -> tuple[list[Token], Draft]:
        """Some more tokens, and the draft after them. The server does this in another process."""
        strides = next(in_bursts(writer.strides(draft)))
        return [token for stride in strides for token in stride], draft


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
