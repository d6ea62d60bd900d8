"""What the server keeps for a visitor, from one request to the next and across a reload.

A visitor is a browser tab. It makes up a secret name, and keeps saying that it is still open.
"""

import threading
import time
from collections.abc import Callable
from typing import Protocol, TypeVar, cast, runtime_checkable

from seqdemo.errors import InputError

MAX_VISITORS = 500
SILENT_SECONDS = 600  # a network cut, or a tab that the browser has put to sleep
RELOAD_SECONDS = 30  # a tab can't tell whether it is closing or reloading
AWAY_SECONDS = 3600  # after either, for what can't be made again: Back may still bring them here


class Closable(Protocol):
    def close(self) -> None: ...


@runtime_checkable
class Patient(Protocol):
    def wait_for_visitor(self) -> bool:
        """Asked again and again while they are away. True if it is worth keeping for them."""


T = TypeVar("T", bound=Closable)


class Visitor:
    def __init__(self) -> None:
        self.kept: dict[object, Closable] = {}
        self.expires = 0.0

    def own(self, kind: Callable[[], T]) -> T:
        """This visitor's one `kind()`. It is closed when they have left, or the server stops."""
        if kind not in self.kept:
            self.kept.setdefault(kind, kind())
        return cast(T, self.kept[kind])


class Visitors:
    def __init__(self) -> None:
        self._by_name: dict[str, Visitor] = {}
        self._lock = threading.Lock()

    def get(self, name: str) -> Visitor:
        with self._lock:
            if name not in self._by_name and len(self._by_name) >= MAX_VISITORS:
                raise InputError("The server is busy. Please try again in a moment.")
            visitor = self._by_name.setdefault(name, Visitor())
            visitor.expires = time.monotonic() + SILENT_SECONDS
            return visitor

    def heard_from(self, name: str, *, leaving: bool) -> None:
        if visitor := self._by_name.get(name):
            visitor.expires = time.monotonic() + (RELOAD_SECONDS if leaving else SILENT_SECONDS)

    def forget(self, now: float) -> None:
        """Close what belongs to those whose time is up at `now`, by time.monotonic()."""
        with self._lock:
            away = {name: it for name, it in self._by_name.items() if it.expires <= now}
        for name, visitor in away.items():
            may_return = now < visitor.expires + AWAY_SECONDS
            for kind, thing in list(visitor.kept.items()):
                if not (may_return and isinstance(thing, Patient) and thing.wait_for_visitor()):
                    visitor.kept.pop(kind).close()
            with self._lock:
                if not visitor.kept and visitor.expires <= now:
                    del self._by_name[name]
