"""Everything that a run needs to go on after Ctrl-C or a crash, in one file."""

import hashlib
import json
from typing import Any

import numpy as np
import safetensors.numpy

from seqdemo.errors import TrainingError, writing_to
from seqdemo.training.monitor import Progress, Saved
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Recipe


class Checkpoint:
    def __init__(self, plan: Plan, recipe: Recipe, variables: list[Any]) -> None:
        self.path = plan.checkpoint
        self.variables = variables
        described = [recipe.settings.model_dump(), recipe.vocabulary, plan.plain, plan.seed]
        self.fingerprint = hashlib.sha256(json.dumps(described).encode()).hexdigest()

    def save(self, saved: Saved) -> None:
        progress, kept_weights = saved
        arrays = {f"now.{i}": np.array(v.numpy(), order="C") for i, v in enumerate(self.variables)}
        arrays |= {f"kept.{i}": np.array(w, order="C") for i, w in enumerate(kept_weights)}
        notes = {"fingerprint": self.fingerprint, "progress": progress.model_dump_json()}
        partial = self.path.with_suffix(".partial")
        advice = "The last checkpoint is safe: add --resume to go on." if self.path.exists() else ""
        try:
            with writing_to(self.path.parent, advice):
                partial.write_bytes(safetensors.numpy.save(arrays, notes))
                partial.replace(self.path)  # a kill leaves either the old checkpoint or the new one
        finally:
            partial.unlink(missing_ok=True)

    def restore(self) -> Saved:
        try:
            with safetensors.safe_open(self.path, "numpy") as saved:
                if saved.metadata()["fingerprint"] != self.fingerprint:
                    raise TrainingError(
                        "The checkpoint was made with another network, corpus or seed. "
                        "Repeat the first command, with --resume added."
                    )
                for i, variable in enumerate(self.variables):
                    variable.assign(saved.get_tensor(f"now.{i}"))
                kept_count = len(saved.keys()) - len(self.variables)
                kept_weights = [saved.get_tensor(f"kept.{i}") for i in range(kept_count)]
                return Progress.model_validate_json(saved.metadata()["progress"]), kept_weights
        except safetensors.SafetensorError:
            raise TrainingError(f"{self.path} is damaged. Start again with --overwrite.") from None
