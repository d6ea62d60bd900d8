"""How long and how fast a training run goes."""

import math
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

WARM_UP = 0.03  # the fraction of a run in which the learning rate rises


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

    @property
    def checkpoint(self) -> Path:
        return self.workspace / "checkpoint.safetensors"

    def rng_for(self, batch_number: int, machine: int = 0) -> np.random.Generator:
        """Seeded by its number, so a resumed run gets the batches that it would have had."""
        return np.random.default_rng([self.seed, machine, batch_number])

    def starting_rng(self) -> np.random.Generator:
        """For the first weights. It shares its numbers with no batch."""
        return np.random.default_rng(self.seed).spawn(1)[0]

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
