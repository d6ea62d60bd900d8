"""The training run that every recipe shares."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import filelock
import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.store.history import Figure, History, Point
from seqdemo.store.save import SAVED_AS, check_destination, save_model
from seqdemo.tasks import with_usage
from seqdemo.training.checkpoint import Checkpoint, Progress, checkpoint_path
from seqdemo.training.recipe import Plan, Recipe
from seqdemo.training.runtime import keras, traced
from seqdemo.training.steps import Steps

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


def train(
    make_recipe: Callable[[], Recipe], plan: Plan, watcher: Watcher | None = None
) -> History | None:
    """Train and save a model. Of several machines only the first saves; the others return None."""
    steps = Steps()
    with _claim_output(plan) if steps.is_chief else nullcontext():
        keras.utils.set_random_seed(plan.seed)
        with steps.strategy.scope():  # variables made here are mirrored on every device
            recipe = make_recipe()
            optimizer = plan.optimizer()
            optimizer.build(recipe.network.trainable_variables)
        watcher = watcher if steps.is_chief else None  # only one machine writes logs
        run = _Run(recipe, optimizer, plan, steps, watcher or Watcher())
        run.loop()
        return run.save() if steps.is_chief else None


class _Run:
    def __init__(
        self, recipe: Recipe, optimizer: keras.Optimizer, plan: Plan, steps: Steps, watcher: Watcher
    ) -> None:
        self.recipe, self.plan, self.steps, self.watcher = recipe, plan, steps, watcher
        self.checkpoint = Checkpoint(plan, recipe, recipe.network.variables + optimizer.variables)
        self.state, self.kept_weights = Progress(), list[np.ndarray]()
        if plan.resume:
            self.state, self.kept_weights = self.checkpoint.restore()
        self.measure = traced(lambda *batch: recipe.measure(batch, False), *recipe.batch_specs())
        steps.start(recipe, optimizer, plan, self.state.step)

    def loop(self) -> None:
        plan, state = self.plan, self.state
        self.watcher.started(self.recipe)
        started: float | None = None
        last_saved = state.seconds
        recent: list[np.ndarray] = []
        progress = plan.progress(state.step, state.seconds)
        while progress < 1:
            upcoming = range(state.step + 1, min(state.step + STEPS_PER_TICK, plan.steps) + 1)
            rates = [plan.rate_at(plan.progress(step, state.seconds)) for step in upcoming]
            recent.extend(self.steps.run(rates))
            if not np.isfinite(recent[-1]).all():
                raise TrainingError("The loss is no longer a number. Lower the learning rate.")
            if started is None:  # the first steps mostly build the graph, so they are free
                started = time.monotonic() - state.seconds
            state.step = upcoming[-1]
            state.seconds = self.steps.agree(time.monotonic() - started)
            before, progress = progress, plan.progress(state.step, state.seconds)
            self.watcher.stepped(state.step, progress, float(recent[-1][0]))

            stop = self.watcher.wants_stop()
            due = math.floor(progress * plan.validations) > math.floor(before * plan.validations)
            # Early on, also whenever the steps have doubled: a small corpus is soon learned.
            if due or stop or not state.curve or state.step >= 2 * state.curve[-1].step:
                self._validate(*np.mean(recent, axis=0))
                recent.clear()
            if stop or 0 < plan.patience < len(state.curve) - state.kept:
                break
            if self.steps.is_chief and (due or state.seconds - last_saved > CHECKPOINT_SECONDS):
                self.checkpoint.save(state, self.kept_weights)
                last_saved = state.seconds

    def _validate(self, loss: float, accuracy: float) -> None:
        state = self.state
        validation_loss, validation_accuracy = self._measure_validation()
        point = Point(
            step=state.step,
            seconds=round(state.seconds, 1),
            loss=loss,
            accuracy=accuracy,
            validation_loss=self.steps.agree(validation_loss),
            validation_accuracy=validation_accuracy,
            sample=self.recipe.sample(),
        )
        best = state.curve[state.kept].validation_loss if state.curve else math.inf
        if self.plan.plain or point.validation_loss < best:
            state.kept, self.kept_weights = len(state.curve), self.recipe.network.get_weights()
        state.curve.append(point)
        self.watcher.validated(point)

    def _measure_validation(self) -> list[float]:
        batches = self.recipe.validation
        rows = [self.measure(*batch) for batch in batches]
        return list(np.average(rows, axis=0, weights=[len(batch[0]) for batch in batches]))

    def save(self) -> History:
        recipe, state = self.recipe, self.state
        self.watcher.finishing()
        recipe.network.set_weights([w.astype(SAVED_AS) for w in self.kept_weights])
        loss, accuracy = self._measure_validation()
        figures = [
            Figure(name="loss", value=loss, data="the validation data"),
            Figure(name="accuracy", value=accuracy, data="the validation data"),
            *recipe.final_figures(),
        ]
        history = with_usage(recipe.history, recipe.task).model_copy(
            update={
                "hardware": self.steps.hardware,
                "parameters": recipe.network.count_params(),
                "kept_step": state.curve[state.kept].step,
                "curve": state.curve,
                "figures": figures,
            }
        )
        save_model(
            self.plan.out,
            task=recipe.task,
            settings=recipe.settings,
            network=recipe.network,
            vocabulary=recipe.vocabulary,
            history=history,
            plot=self.watcher.plot(state.curve),
            overwrite=self.plan.overwrite,
        )
        self.checkpoint.path.unlink(missing_ok=True)
        return history


@contextmanager
def _claim_output(plan: Plan) -> Iterator[None]:
    """Find out now, not after hours, whether this run may write to its folder."""
    check_destination(plan.out, overwrite=plan.overwrite)
    plan.workspace.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(plan.workspace / "lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise TrainingError(f"Another training is writing to {plan.out}.") from None
    try:
        unfinished = checkpoint_path(plan).exists()
        if plan.resume and not unfinished:
            raise TrainingError(f"There is no checkpoint to resume in {plan.workspace}.")
        if unfinished and not (plan.resume or plan.overwrite):
            raise TrainingError(
                f"{plan.workspace} holds an unfinished run. "
                "Pass --resume to go on with it, or --overwrite to start again."
            )
        yield
    finally:
        lock.release()
