"""How any network is trained: one loop (loop.py), its checkpoints, corpora and devices."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    # Model cards give this address. The function must know every task, so it lives with those.
    if name == "load_keras":
        return import_module("seqdemo.tasks").load_keras
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
