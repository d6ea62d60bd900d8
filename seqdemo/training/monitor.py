"""What happens between training steps: the clock, validation, checkpoints, and when to stop."""

import math
import time

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.store.history import Point
from seqdemo.training.checkpoint import Checkpoint, Progress
from seqdemo.training.devices import Devices
from seqdemo.training.recipe import Plan, Recipe
from seqdemo.training.runtime import Tensor, traced

STEPS_PER_TICK = 10  # between two looks at the clock
CHECKPOINT_SECONDS = 60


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
        self, recipe: Recipe, plan: Plan, devices: Devices, checkpoint: Checkpoint, watcher: Watcher
    ) -> None:
        self.recipe, self.plan, self.devices = recipe, plan, devices
        self.checkpoint, self.watcher = checkpoint, watcher
        self.state, self.kept_weights = checkpoint.restore() if plan.resume else (Progress(), [])
        self._progress = plan.progress(self.state.step, self.state.seconds)
        self.finished = self._progress >= 1
        self._started: float | None = None
        self._last_saved = self.state.seconds
        self._recent: list[tuple[Tensor, Tensor]] = []  # the steps since the last validation
        self._measure = traced(lambda *batch: recipe.measure(batch, False), *recipe.batch_specs())

    def progress_after_step(self) -> float:
        return self.plan.progress(self.state.step + 1, self.state.seconds)

    def record(self, loss: Tensor, accuracy: Tensor) -> None:
        self.state.step += 1
        self._recent.append((loss, accuracy))  # not read yet: that would make a GPU wait
        if self.state.step % STEPS_PER_TICK == 0 or self.state.step == self.plan.steps:
            self._tick(float(loss))

    def measure_validation(self) -> list[float]:
        """The mean loss and the accuracy."""
        batches = self.recipe.validation
        rows = [self._measure(*batch) for batch in batches]
        return list(np.average(rows, axis=0, weights=[len(batch[0]) for batch in batches]))

    def _tick(self, loss: float) -> None:
        plan, state = self.plan, self.state
        if not math.isfinite(loss):
            raise TrainingError("The loss is no longer a number. Lower the learning rate.")
        if self._started is None:  # the first steps mostly build the graph, so they are free
            self._started = time.monotonic() - state.seconds
        state.seconds = self.devices.agree(time.monotonic() - self._started)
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
        if self.devices.is_chief and (due or overdue) and not (stop or out_of_patience):
            self.checkpoint.save(state, self.kept_weights)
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
            validation_loss=self.devices.agree(validation_loss),
            validation_accuracy=validation_accuracy,
            sample=self.recipe.sample(),
        )
        best = state.curve[state.kept].validation_loss if state.curve else math.inf
        if self.plan.plain or point.validation_loss < best:
            state.kept, self.kept_weights = len(state.curve), self.recipe.network.get_weights()
        state.curve.append(point)
        self.watcher.validated(point)
