"""What a task brings to a training run, and how long and fast that run goes."""

import math
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from seqdemo.store.folder import ModelFolder, Settings
from seqdemo.store.history import Figure, History
from seqdemo.training.muon import Muon
from seqdemo.training.runtime import Spec, Tensor, keras
from seqdemo.training.two_forms import Forms

Batch = tuple[np.ndarray, ...]
WARM_UP = 0.03  # the share of a run in which the learning rate rises


class Recipe(ABC):
    task: str
    settings: Settings
    network: keras.Model
    history: History  # what the card says before the run adds its own facts
    validation: list[Batch]
    vocabulary: object = None  # anything that JSON can hold
    table: np.ndarray | None = None  # whole numbers, too many for JSON

    @abstractmethod
    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        """Draw examples. All chance comes from `rng`, so a resumed run sees the same batches."""

    @abstractmethod
    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        """The mean loss and the accuracy."""

    def forms(self) -> Forms | None:
        """How to compare the network with the NumPy form that will run it, if it has one."""
        return None

    def sample(self) -> str:
        """Something that the network writes now, to watch it improve."""
        return ""

    def final_figures(self) -> list[Figure]:
        """Measure the finished network."""
        return []

    def batch_specs(self) -> list[Spec]:
        return [(array.dtype.name, (None, *array.shape[1:])) for array in self.validation[0]]


@dataclass(frozen=True, kw_only=True)
class Plan:
    out: Path
    steps: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.0
    seed: int = 0
    minutes: float | None = None
    validations: int = 20  # spread evenly over the run
    patience: int = 6  # stop after so many validations without a new best; 0 never stops
    # Plain Adam as tutorials use it: a fixed rate, no clipping, and the last weights, not the best.
    plain: bool = False
    muon: bool = False  # in place of Adam: see muon.py
    resume: bool = False
    overwrite: bool = False

    @classmethod
    def of(cls, options: dict[str, Any]) -> "Plan":
        """Of a training's options, those that are about the run."""
        return cls(**{it.name: options[it.name] for it in fields(cls) if it.name in options})

    @property
    def workspace(self) -> Path:
        """Checkpoints and logs lie beside the model, so that `out` is only ever a whole model."""
        out = self.out.resolve()
        # What lies beside a mount point is often read-only, or gone with its container.
        if os.path.ismount(out) or (out.is_dir() and not os.access(out.parent, os.W_OK)):
            return out / ".run"
        return out.with_name(out.name + ".run")

    def progress(self, step: int, seconds: float) -> float:
        """From 0 to 1, by steps or by the clock, whichever runs out first."""
        by_clock = seconds / (60 * self.minutes) if self.minutes else 0
        return min(1.0, max(step / self.steps, by_clock))

    def rate_at(self, progress: float) -> float:
        """Warm up, then decay along a cosine. A run that the clock cuts short still decays."""
        if self.plain:
            return self.learning_rate
        warmth = min(1.0, progress / WARM_UP)
        return self.learning_rate * warmth * (0.505 + 0.495 * math.cos(math.pi * progress))

    def optimizer(self) -> keras.Optimizer:
        if self.plain:
            return keras.optimizers.Adam(self.learning_rate)
        if self.muon:
            optimizer = Muon(self.learning_rate, self.weight_decay)
        else:
            optimizer = keras.optimizers.Adam(
                self.learning_rate,
                beta_2=0.99,
                weight_decay=self.weight_decay or None,
                clipnorm=1.0,
            )
        optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta", "scale"])
        return optimizer


def cross_entropy(targets: Tensor, logits: Tensor) -> Tensor:
    losses = keras.ops.sparse_categorical_crossentropy(targets, logits, from_logits=True)
    return keras.ops.mean(losses)


def is_right(targets: Tensor, logits: Tensor) -> Tensor:
    return keras.ops.cast(keras.ops.equal(keras.ops.argmax(logits, axis=-1), targets), "float32")


def inherit(history: History, source: ModelFolder | None, *, teacher: bool = False) -> None:
    """A model that learns from another one carries on its licence, credits, commands and time.

    It starts from that model's weights, unless `source` is only its `teacher`.
    """
    if source is None:
        return
    earlier = source.history()
    history.commands += [c for c in earlier.commands if c not in history.commands]
    history.earlier_runs |= earlier.runs
    if not teacher:
        history.parents = [*earlier.parents, source.fingerprint()]
    history.license = history.license or earlier.license
    if earlier.credits not in history.credits:
        history.credits += earlier.credits
