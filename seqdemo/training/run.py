"""A training run from start to end: claim the folder, build the network, learn, save."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import filelock

from seqdemo.errors import TrainingError, writing_to
from seqdemo.store.history import History
from seqdemo.store.save import check_destination, save_model
from seqdemo.training.checkpoint import Checkpoint, checkpoint_path
from seqdemo.training.devices import Devices
from seqdemo.training.loop import learn
from seqdemo.training.monitor import Monitor, Watcher
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Recipe, optimizer_for
from seqdemo.training.runtime import keras, standard_settings, traced
from seqdemo.training.two_forms import check_forms


def train(
    make_recipe: Callable[[], Recipe], plan: Plan, watcher: Watcher | None = None
) -> History | None:
    """Train and save a model. Of several machines only the first saves; the others return None."""
    devices = Devices()
    if plan.batch_size % devices.count:
        raise TrainingError(f"The batch size must be a multiple of {devices.count} devices.")
    if watcher is None or not devices.is_chief:  # only one machine writes logs
        watcher = Watcher()
    with standard_settings(), _claim_output(plan) if devices.is_chief else nullcontext():
        keras.utils.set_random_seed(plan.seed)
        with devices.strategy.scope():  # variables made here are mirrored on every device
            recipe = make_recipe()
            if forms := recipe.forms():
                check_forms(recipe.network, forms)
            recipe.begin(plan.starting_rng())
            optimizer = optimizer_for(plan)
            optimizer.build(recipe.network.trainable_variables)
        checkpoint = Checkpoint(plan, recipe, recipe.network.variables + optimizer.variables)
        monitor = Monitor(
            recipe,
            plan,
            watcher,
            measure=traced(lambda *batch: recipe.measure(batch, False), *recipe.batch_specs()),
            save=checkpoint.save if devices.is_chief else None,
            resumed=checkpoint.restore() if plan.resume else None,
            agree=devices.agree,
        )
        watcher.started(recipe)
        learn(recipe, optimizer, plan, devices, monitor)
        if not devices.is_chief:
            return None

        watcher.finishing()
        history = monitor.conclude(devices.hardware)
        save_model(
            plan.out,
            task=recipe.task,
            settings=recipe.settings,
            network=recipe.network,
            vocabulary=recipe.vocabulary,
            table=recipe.table,
            history=history,
            plot=watcher.plot(history.curve),
            overwrite=plan.overwrite,
        )
        checkpoint.path.unlink(missing_ok=True)
        return history


@contextmanager
def _claim_output(plan: Plan) -> Iterator[None]:
    """Find out now, not after hours, whether this run may write to its folder."""
    check_destination(plan.out, overwrite=plan.overwrite)
    with writing_to(plan.workspace):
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
