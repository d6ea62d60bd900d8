"""Numbers as pictures: heat maps, a histogram's bars, and the lines of a training curve."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import png

from seqdemo.store.history import Point

# Each colour is lighter than the one before, so the scale reads without colour vision too.
SCALE = np.array([(20, 28, 58), (22, 100, 120), (70, 170, 150), (250, 235, 170)])
DISTANCES = (0, 1, 10, 100, 1000)  # where each bar of the error histogram begins


def heat_map(values: np.ndarray, low: float, high: float) -> str:
    """A PNG with a pixel for each value, as a data URI."""
    stops = np.linspace(low, high, len(SCALE))
    pixels = np.stack([np.interp(values, stops, channel) for channel in SCALE.T], axis=-1)
    file = io.BytesIO()
    png.from_array(pixels.astype(np.uint8).reshape(len(values), -1), "RGB").write(file)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def error_map(errors: np.ndarray) -> str:
    """Right answers are darkest, and wrong ones get lighter with their distance."""
    return heat_map(np.where(errors, 1 + np.log10(np.abs(errors).clip(1)), 0)[::-1], 0, 4)


def distance_shares(errors: np.ndarray) -> list[float]:
    counts, _ = np.histogram(np.abs(errors), [*DISTANCES, np.inf])
    return (counts / errors.size).tolist()


@dataclass(frozen=True)
class Curve:
    """SVG points in a 100 × 100 box. Loss falls over orders of magnitude, so its scale is log."""

    training: str
    validation: str
    low: float
    high: float


def curve(points: Sequence[Point]) -> Curve:
    losses = np.log(np.array([(p.loss, p.validation_loss) for p in points]).clip(1e-9))
    low, high = losses.min(), losses.max()
    heights = 98 - 96 * (losses - low) / (high - low or 1)
    across = [100 * point.step / (points[-1].step or 1) for point in points]
    lines = (
        " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, ys, strict=True)) for ys in heights.T
    )
    return Curve(next(lines), next(lines), float(np.exp(low)), float(np.exp(high)))
