"""A small training without Keras, a slice of time at a time: the static site's worker.py."""

import io
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from seqdemo.store.history import Point
from seqdemo.store.save import model_files
from seqdemo.training import numpy_loop
from seqdemo.training.adam import Adam
from seqdemo.training.monitor import Monitor, Progress, Saved, Watcher
from seqdemo.training.recipe import by_layer, in_a_row
from seqdemo.web.training.experiment import TEXT_FILE, Experiment, Report, go_on_from
from seqdemo.web.training.job import model_in, zipped_model

SLICE_SECONDS = 0.1
FROZEN_SECONDS, FROZEN_STEPS = 5, 10  # a pause that is longer than both is no work of ours
HARDWARE = "NumPy in a web browser, on one core"


@dataclass
class News:
    reports: list[str] = field(default_factory=list)  # each is a Report, as JSON
    checkpoint: bytes | None = None  # comes with each new report but the last
    archive: bytes | None = None  # the model, which comes with the last


class SlicedTraining(Watcher):
    def __init__(
        self,
        name: str,
        experiment: Experiment,
        minutes: float,
        text: str,
        checkpoint: bytes = b"",
        parent: bytes = b"",  # the zipped model that it trains more
    ) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, TEXT_FILE).write_bytes(text.encode())
            make_recipe, plan = experiment.prepare(Path(folder), minutes)
            self.name, self.recipe = name, make_recipe()
        self.recipe.begin(plan.starting_rng())
        if parent:
            go_on_from(model_in(parent), self.recipe)
        self.optimizer = Adam(self.recipe.get_weights(), plan.weight_decay)
        self.monitor = Monitor(
            self.recipe,
            plan,
            self,
            measure=lambda *batch: numpy_loop.measure(self.recipe, batch),
            resumed=self._restore(checkpoint) if checkpoint else None,
            clock=AwakeClock(),
            steps_per_tick=1,  # a step can take seconds here
        )
        self._steps = numpy_loop.learn(self.recipe, self.optimizer, plan, self.monitor)
        self._news, self._stop = News(), False

    @np.errstate(all="ignore")  # the Monitor sees for itself when the numbers overflow
    def advance(self, stop: bool = False) -> News:
        """Train for a moment. With `stop`, end after one more step."""
        self._news, self._stop = News(), stop
        until = time.monotonic() + SLICE_SECONDS
        for _ in self._steps:
            if self.monitor.finished:
                break
            if self._news.reports:
                return News(self._news.reports, self._checkpoint())
            if time.monotonic() > until:
                return self._news
        return self._finish()

    def validated(self, point: Point) -> None:
        self._news.reports.append(Report(**point.model_dump()).model_dump_json())

    def wants_stop(self) -> bool:
        return self._stop

    def _finish(self) -> News:
        recipe, history = self.recipe, self.monitor.conclude(HARDWARE)
        files = model_files(self.name, history=history, **recipe.parts())
        last = Report.of_saved(history, recipe).model_dump_json()
        return News([*self._news.reports, last], archive=zipped_model(self.name, files))

    def _checkpoint(self) -> bytes:
        """Four rows of arrays that are as long as each other, and how far the run has got."""
        adam, monitor, packed = self.optimizer, self.monitor, io.BytesIO()
        weights = in_a_row(self.recipe.get_weights())
        arrays = [*weights, *adam.means, *adam.squares, *monitor.kept_weights]
        np.savez(packed, *arrays, np.frombuffer(monitor.state.model_dump_json().encode(), np.uint8))
        return packed.getvalue()

    def _restore(self, checkpoint: bytes) -> Saved:
        *arrays, progress = np.load(io.BytesIO(checkpoint)).values()
        count, adam = len(self.optimizer.means), self.optimizer
        weights, adam.means, adam.squares, kept = (arrays[n * count :][:count] for n in range(4))
        self.recipe.set_weights(by_layer(weights, self.recipe.get_weights()))
        return Progress.model_validate_json(progress.tobytes()), kept


class AwakeClock:
    """A browser freezes a page that is left, or whose phone is locked. That is no training time."""

    def __init__(self) -> None:
        self._seconds, self._last_read = 0.0, time.monotonic()
        self._longest_work = 0.0

    def __call__(self) -> float:
        before, self._last_read = self._last_read, time.monotonic()
        passed = self._last_read - before
        # It is first read after one step, which tells how slow this network is on this device.
        self._longest_work = self._longest_work or max(FROZEN_SECONDS, FROZEN_STEPS * passed)
        self._seconds += min(passed, self._longest_work)
        return self._seconds
