"""Plots of training: a line for each run, on a scale that they share."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from seqdemo.store.history import Point

MAX_TICKS = 6
LABEL_WIDTH, LABEL_HEIGHT = 8, 11  # in hundredths of a plot on a phone
FLOOR = 1e-20  # a log scale has no place for 0
F1_TICKS = [0.8, 0.85, 0.9, 0.95, 1], [0.6, 0.7, 0.8, 0.9, 1], [0, 0.25, 0.5, 0.75, 1]


@dataclass(frozen=True)
class Line:
    run: int
    style: str  # "chosen", "dashed" or ""
    points: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Plot:
    """Its lines and ticks are in a 100 × 100 box, measured from the top left as in SVG."""

    lines: list[Line]
    ticks: list[tuple[float, float]]  # a value, and its place on the upright axis
    right: float  # the value at the right edge
    floor: float  # smaller values are drawn as this one. It is -1 if there are none

    @property
    def labels(self) -> list[tuple[int, float, float]]:
        """Each run's number at the end of its line, or further along if another is there."""
        placed: list[tuple[int, float, float]] = []
        for line in self.lines:
            if line.style != "dashed":
                free = (
                    (x, y)
                    for x, y in reversed(line.points)
                    if all(
                        abs(x - u) > LABEL_WIDTH or abs(y - v) > LABEL_HEIGHT for _, u, v in placed
                    )
                )
                placed.append((line.run, *next(free, line.points[-1])))
        return placed


def losses(curves: Mapping[int, Sequence[Point]], chosen: int) -> Plot | None:
    """Each run's validation loss, by the run's number, and the chosen one's training loss."""
    training = Line(chosen, "dashed", [(point.step, point.loss) for point in curves[chosen]])
    validation = {run: [(p.step, p.validation_loss) for p in curves[run]] for run in curves}
    return plot([training, *lines_of(validation, chosen)])


def f1(curves: Mapping[int, Sequence[Point]], chosen: int) -> Plot | None:
    """Each spacer's F1, on the closest scale that shows where they all end up."""
    points = {run: [(p.step, p.f1) for p in curves[run] if p.f1 is not None] for run in curves}
    lines = [line for line in lines_of(points, chosen) if line.points]
    if not lines:
        return None
    lowest = min(line.points[-1][1] for line in lines)
    return _placed(lines, next((it for it in F1_TICKS if it[1] < lowest), F1_TICKS[-1]), float)


def lines_of(points: Mapping[int, Sequence[tuple[float, float]]], chosen: int) -> list[Line]:
    return [Line(run, "chosen" if run == chosen else "", points[run]) for run in points]


def plot(lines: Sequence[Line]) -> Plot | None:
    lines = [it for it in lines if it.points and all(math.isfinite(y) for _, y in it.points)]
    if not lines:
        return None
    values = [y for line in lines for _, y in line.points]
    return _placed(lines, _ticks(max(min(values), FLOOR), max(*values, FLOOR)), math.log)


def _placed(lines: Sequence[Line], ticks: Sequence[float], scale: Callable[[float], float]) -> Plot:
    low, high = scale(ticks[0]), scale(ticks[-1])
    right = max(line.points[-1][0] for line in lines) or 1

    def down(value: float) -> float:
        return round(100 * (high - scale(max(value, ticks[0]))) / (high - low), 1)

    placed = [
        Line(line.run, line.style, [(round(100 * x / right, 1), down(y)) for x, y in line.points])
        for line in lines
    ]
    floor = ticks[0] if any(y < ticks[0] for line in lines for _, y in line.points) else -1
    return Plot(placed, [(tick, down(tick)) for tick in ticks], right, floor)


def _ticks(low: float, high: float) -> list[float]:
    """Round values that enclose `low` and `high`: the finest steps of which few enough do."""
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    for leading in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3)):
        marks = [digits * 10.0**power for power in range(first - 1, last + 2) for digits in leading]
        below, above = max(m for m in marks if m <= low), min(m for m in marks if m > high)
        if len(ticks := [m for m in marks if below <= m <= above]) <= MAX_TICKS:
            return ticks
    step = math.ceil((last - first) / (MAX_TICKS - 2))
    # Multiples of the step, so that 1 is among them.
    return [10.0 ** (step * n) for n in range(first // step, math.ceil(last / step) + 1)]
