"""loop.py without Keras: draw a batch, run it forwards and backwards, step against the gradient."""

from collections.abc import Iterator

import numpy as np

from seqdemo.training.adam import Adam
from seqdemo.training.course import Batch, NumpyCourse, Weights
from seqdemo.training.monitor import Monitor
from seqdemo.training.plan import Plan


def learn(course: NumpyCourse, optimizer: Adam, plan: Plan, monitor: Monitor) -> Iterator[None]:
    """It pauses after each step, so that a browser can hear a Stop."""
    while not monitor.finished:
        rng = plan.rng_for(monitor.state.step)
        loss, accuracy, gradients = differentiate(course, course.batch(rng, plan.batch_size), rng)
        rate, number = plan.rate_at(monitor.progress_after_step()), monitor.state.step + 1
        course.set_weights(optimizer.step(course.get_weights(), gradients, rate, number))
        monitor.record(loss, accuracy)  # now and then, it validates
        yield


def differentiate(
    course: NumpyCourse, batch: Batch, rng: np.random.Generator | None
) -> tuple[float, float, Weights]:
    """The loss, the accuracy, and the gradient of the loss by each weight."""
    odds, backward = course.forward(batch, rng)
    return *_mark(course, odds, batch[1]), backward(cross_entropy_backward(odds, batch[1]))


def measure(course: NumpyCourse, batch: Batch) -> tuple[float, float]:
    """The loss and the accuracy, without dropout."""
    odds, _ = course.forward(batch, None)
    return _mark(course, odds, batch[1])


def _mark(course: NumpyCourse, odds: np.ndarray, answers: np.ndarray) -> tuple[float, float]:
    return cross_entropy(odds, answers), course.accuracy(odds.argmax(axis=-1) == answers)


def cross_entropy(odds: np.ndarray, answers: np.ndarray) -> float:
    """How surprised the network is by the right answers, on average."""
    given = np.take_along_axis(odds, answers[..., None], axis=-1)
    return float(-np.log(np.maximum(given, np.finfo(np.float32).tiny)).mean())


def cross_entropy_backward(odds: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """By the logits, through their softmax: the odds that it gave, less those that it should."""
    should = answers[..., None] == np.arange(odds.shape[-1])
    return (odds - should) / answers.size
