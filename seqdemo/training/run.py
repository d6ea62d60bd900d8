"""A training run from start to end: claim the folder, build the network, learn, save."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import filelock

from seqdemo.errors import TrainingError, writing_to
from seqdemo.store.history import History
from seqdemo.store.save import check_destination, save_model
from seqdemo.training.adam import LONGEST_GRADIENT, SQUARES_KEPT
from seqdemo.training.checkpoint import Checkpoint
from seqdemo.training.devices import find_devices
from seqdemo.training.loop import learn
from seqdemo.training.monitor import Monitor, Watcher
from seqdemo.training.muon import Muon
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Recipe
from seqdemo.training.runtime import keras, standard_settings
from seqdemo.training.two_forms import check_forms


def train(
    make_recipe: Callable[[], Recipe], plan: Plan, watcher: Watcher | None = None
) -> History | None:
    """Train and save a model. Of several machines only the first saves; the others return None."""
    devices = find_devices()
    if plan.batch_size % devices.count:
        raise TrainingError(f"The batch size must be a multiple of {devices.count} devices.")
    if watcher is None or not devices.is_chief:  # only one machine writes logs
        watcher = Watcher()
    with standard_settings(), _claim_output(plan) if devices.is_chief else nullcontext():
        keras.utils.set_random_seed(plan.seed)
        with devices.mirrored():
            recipe = make_recipe()
            recipe.network = recipe.keras_form()
            with devices.exact_products():
                check_forms(recipe)
            recipe.begin(plan.starting_rng())
            optimizer = optimizer_for(plan)
            optimizer.build(recipe.network.trainable_variables)
        checkpoint = Checkpoint(plan, recipe, recipe.network.variables + optimizer.variables)
        monitor = Monitor(
            recipe,
            plan,
            watcher,
            measure=devices.compile(
                lambda batch: recipe.measure(batch, False), recipe.network, recipe.validation[0]
            ),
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
        plot = watcher.plot(history.curve)
        save_model(plan.out, history=history, plot=plot, overwrite=plan.overwrite, **recipe.parts())
        checkpoint.path.unlink(missing_ok=True)
        return history


def optimizer_for(plan: Plan) -> keras.Optimizer:
    if plan.plain:
        return keras.optimizers.Adam(plan.learning_rate)
    if plan.muon:
        optimizer = Muon(plan.learning_rate, plan.weight_decay)
    else:
        optimizer = keras.optimizers.Adam(
            plan.learning_rate,
            beta_2=SQUARES_KEPT,
            weight_decay=plan.weight_decay or None,
            clipnorm=LONGEST_GRADIENT,
        )
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta", "scale"])
    return optimizer


@contextmanager
def _claim_output(plan: Plan) -> Iterator[None]:
    """Find out now, not after hours, whether this run may write to its folder."""
    check_destination(plan.out, overwrite=plan.overwrite)
    with writing_to(plan.workspace):
        plan.workspace.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(plan.workspace / "lock").acquire(blocking=False)
    except filelock.Timeout:
        raise TrainingError(f"Another training is writing to {plan.out}.") from None
    with lock:
        unfinished = plan.checkpoint.exists()
        if plan.resume and not unfinished:
            raise TrainingError(f"There is no checkpoint to resume in {plan.workspace}.")
        if unfinished and not (plan.resume or plan.overwrite):
            raise TrainingError(
                f"{plan.workspace} holds an unfinished run. "
                "Pass --resume to go on with it, or --overwrite to start again."
            )
        yield
