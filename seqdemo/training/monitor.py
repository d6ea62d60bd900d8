"""What happens between training steps: the clock, validation, checkpoints, and when to stop."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import BaseModel

from seqdemo.errors import TrainingError
from seqdemo.store.history import Figure, History, Point
from seqdemo.store.save import SAVED_AS
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Recipe, by_layer, in_a_row

CHECKPOINT_SECONDS = 60
DIVERGED = "The loss is no longer a number. Lower the learning rate."


class Progress(BaseModel):
    step: int = 0
    seconds: float = 0.0
    curve: list[Point] = []
    kept: int = -1  # the index in `curve` of the weights to save


Saved = tuple[Progress, list[np.ndarray]]  # how far a run has got, and its best weights


class Watcher:
    """Follows a run. This one does nothing; a terminal or a page overrides what it needs."""

    def started(self, recipe: Recipe) -> None: ...

    def stepped(self, step: int, progress: float, loss: float) -> None: ...

    def validated(self, point: Point) -> None: ...

    def finishing(self) -> None: ...

    def wants_stop(self) -> bool:
        """True ends the run early, and saves the best weights so far."""
        return False

    def plot(self, curve: list[Point]) -> bytes | None:
        """A PNG for the model folder."""
        return None


class Monitor:
    def __init__(
        self,
        recipe: Recipe,
        plan: Plan,
        watcher: Watcher,
        *,
        measure: Callable[..., Any],  # the loss and the accuracy, from the arrays of a batch
        save: Callable[[Saved], None] | None = None,  # writes a checkpoint
        resumed: Saved | None = None,
        agree: Callable[[float], float] = float,  # the mean over all machines that take part
        clock: Callable[[], float] | None = None,
        steps_per_tick: int = 10,  # between two looks at the clock
    ) -> None:
        self.recipe, self.plan, self.watcher = recipe, plan, watcher
        self._measure, self._save, self._agree = measure, save, agree
        self._clock, self._steps_per_tick = clock or time.monotonic, steps_per_tick
        self.state, self.kept_weights = resumed or (Progress(), [])
        self._progress = plan.progress(self.state.step, self.state.seconds)
        self.finished = self._progress >= 1
        self._started: float | None = None
        self._last_saved = self.state.seconds
        self._recent: list[tuple[Any, Any]] = []  # the steps since the last validation

    def progress_after_step(self) -> float:
        return self.plan.progress(self.state.step + 1, self.state.seconds)

    def record(self, loss: Any, accuracy: Any) -> None:
        self.state.step += 1
        self._recent.append((loss, accuracy))  # not read yet: that would make a GPU wait
        if self.state.step % self._steps_per_tick == 0 or self.state.step == self.plan.steps:
            self._tick(float(loss))

    def measure_validation(self) -> list[float]:
        """The mean loss and the accuracy."""
        batches = self.recipe.validation
        rows = [self._measure(*batch) for batch in batches]
        return list(np.average(rows, axis=0, weights=[len(batch[0]) for batch in batches]))

    def conclude(self, hardware: str) -> History:
        """Put the best weights back, rounded as they will be saved, and say what they score."""
        recipe, state = self.recipe, self.state
        rounded = [weight.astype(SAVED_AS) for weight in self.kept_weights]
        recipe.set_weights(by_layer(rounded, recipe.get_weights()))
        loss, accuracy = self.measure_validation()
        figures = [
            Figure(name="loss", value=loss, data="the validation data"),
            Figure(name="accuracy", value=accuracy, data="the validation data"),
            *recipe.final_figures(),
        ]
        return recipe.history.model_copy(
            update={
                "hardware": hardware,
                "parameters": sum(weight.size for weight in rounded),
                "kept_step": state.curve[state.kept].step,
                "curve": state.curve,
                "figures": figures,
            }
        )

    def _tick(self, loss: float) -> None:
        plan, state = self.plan, self.state
        if not math.isfinite(loss):
            raise TrainingError(DIVERGED)
        if self._started is None:  # the first steps mostly build the graph, so they are free
            self._started = self._clock() - state.seconds
        state.seconds = self._agree(self._clock() - self._started)
        before, self._progress = self._progress, plan.progress(state.step, state.seconds)
        self.watcher.stepped(state.step, self._progress, loss)

        stop = self.watcher.wants_stop()
        due = int(self._progress * plan.validations) > int(before * plan.validations)
        # Early on, also whenever the steps have doubled: a small corpus is soon learned.
        if due or stop or not state.curve or state.step >= 2 * state.curve[-1].step:
            self._validate()
        out_of_patience = 0 < plan.patience < len(state.curve) - state.kept
        self.finished = stop or out_of_patience or self._progress >= 1

        overdue = state.seconds - self._last_saved > CHECKPOINT_SECONDS
        if self._save and (due or overdue) and not (stop or out_of_patience):
            self._save((state, self.kept_weights))
            self._last_saved = state.seconds

    def _validate(self) -> None:
        state = self.state
        loss, accuracy = np.mean(self._recent, axis=0)
        self._recent.clear()
        validation_loss, validation_accuracy = self.measure_validation()
        point = Point(
            step=state.step,
            seconds=round(state.seconds, 1),
            loss=loss,
            accuracy=accuracy,
            validation_loss=self._agree(validation_loss),
            validation_accuracy=validation_accuracy,
            **self.recipe.findings(),
        )
        best = state.curve[state.kept].validation_loss if state.curve else math.inf
        if self.plan.plain or point.validation_loss < best:
            state.kept, self.kept_weights = len(state.curve), in_a_row(self.recipe.get_weights())
        state.curve.append(point)
        self.watcher.validated(point)
