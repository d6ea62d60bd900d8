"""loop.py without Keras: draw a batch, run it forwards and backwards, step against the gradient."""

from collections.abc import Iterator

import numpy as np

from seqdemo.training.adam import Adam
from seqdemo.training.monitor import Monitor
from seqdemo.training.plan import Plan
from seqdemo.training.recipe import Batch, Recipe, Weights


def learn(recipe: Recipe, optimizer: Adam, plan: Plan, monitor: Monitor) -> Iterator[None]:
    """It pauses after each step, so that a browser can hear a Stop."""
    while not monitor.finished:
        rng = plan.rng_for(monitor.state.step)
        loss, accuracy, gradients = differentiate(recipe, recipe.batch(rng, plan.batch_size), rng)
        rate, number = plan.rate_at(monitor.progress_after_step()), monitor.state.step + 1
        recipe.set_weights(optimizer.step(recipe.get_weights(), gradients, rate, number))
        monitor.record(loss, accuracy)  # now and then, it validates
        yield


def differentiate(
    recipe: Recipe, batch: Batch, rng: np.random.Generator | None
) -> tuple[float, float, Weights]:
    """The loss, the accuracy, and the gradient of the loss by each weight."""
    probabilities, backward = recipe.forward(batch, rng)
    if recipe.is_tagger:
        d_logits = binary_cross_entropy_backward(probabilities, *batch[1:])
    else:
        d_logits = cross_entropy_backward(probabilities, batch[-1])
    return *_mark(recipe, probabilities, batch), backward(d_logits)


def measure(recipe: Recipe, batch: Batch) -> tuple[float, float]:
    """The loss and the accuracy, without dropout."""
    probabilities, _ = recipe.forward(batch, None)
    return _mark(recipe, probabilities, batch)


def _mark(recipe: Recipe, probabilities: np.ndarray, batch: Batch) -> tuple[float, float]:
    if recipe.is_tagger:
        _, tags, scored = batch
        accuracy = np.average((probabilities[..., 0] > 0.5) == tags, weights=scored[..., 0])
        return binary_cross_entropy(probabilities, tags, scored), float(accuracy)
    answers = batch[-1]
    is_right = probabilities.argmax(axis=-1) == answers
    accuracy = np.mean(is_right.all(axis=1) if recipe.whole_answers else is_right)
    return cross_entropy(probabilities, answers), float(accuracy)


def cross_entropy(probabilities: np.ndarray, answers: np.ndarray) -> float:
    """How surprised the network is by the right answers, on average."""
    given = np.take_along_axis(probabilities, answers[..., None], axis=-1)
    return float(-np.log(np.maximum(given, np.finfo(np.float32).tiny)).mean())


def cross_entropy_backward(probabilities: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """By the logits, through their softmax: the probabilities given, less the right ones."""
    should = answers[..., None] == np.arange(probabilities.shape[-1])
    return (probabilities - should) / answers.size


def binary_cross_entropy(probabilities: np.ndarray, tags: np.ndarray, scored: np.ndarray) -> float:
    """The same surprise, where each probability is that of a yes, and only some are scored."""
    given = np.where(tags[..., None], probabilities, 1 - probabilities)
    surprise = -np.log(np.maximum(given, np.finfo(given.dtype).epsneg))  # 1 - p is no finer
    return float(np.average(surprise, weights=scored))


def binary_cross_entropy_backward(
    probabilities: np.ndarray, tags: np.ndarray, scored: np.ndarray
) -> np.ndarray:
    """By the logits, through their sigmoid: again the probability given, less the right one."""
    return (probabilities - tags[..., None]).astype(np.float32) * scored / scored.sum()
