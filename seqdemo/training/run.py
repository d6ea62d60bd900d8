"""A training run from start to end: claim the folder, build the network, learn, save."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import filelock

from seqdemo.errors import TrainingError, writing_to
from seqdemo.store.history import Figure, History
from seqdemo.store.save import SAVED_AS, check_destination, save_model
from seqdemo.training.checkpoint import Checkpoint, checkpoint_path
from seqdemo.training.devices import Devices
from seqdemo.training.loop import learn
from seqdemo.training.monitor import Monitor, Watcher
from seqdemo.training.recipe import Plan, Recipe
from seqdemo.training.runtime import keras, standard_settings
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
            optimizer = plan.optimizer()
            optimizer.build(recipe.network.trainable_variables)
        checkpoint = Checkpoint(plan, recipe, recipe.network.variables + optimizer.variables)
        monitor = Monitor(recipe, plan, devices, checkpoint, watcher)
        watcher.started(recipe)
        learn(recipe, optimizer, plan, devices, monitor)
        if not devices.is_chief:
            return None

        watcher.finishing()
        history = _measure_kept_weights(recipe, monitor)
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


def _measure_kept_weights(recipe: Recipe, monitor: Monitor) -> History:
    """Put the best weights back, rounded as they will be saved, and say what they score."""
    recipe.network.set_weights([weight.astype(SAVED_AS) for weight in monitor.kept_weights])
    loss, accuracy = monitor.measure_validation()
    figures = [
        Figure(name="loss", value=loss, data="the validation data"),
        Figure(name="accuracy", value=accuracy, data="the validation data"),
        *recipe.final_figures(),
    ]
    state = monitor.state
    return recipe.history.model_copy(
        update={
            "hardware": monitor.devices.hardware,
            "parameters": recipe.network.count_params(),
            "kept_step": state.curve[state.kept].step,
            "curve": state.curve,
            "figures": figures,
        }
    )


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
