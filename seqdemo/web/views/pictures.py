"""Numbers as pictures: heat maps, and a histogram's bars."""

import base64
import io

import numpy as np
import png

# Each colour is lighter than the one before, so the scale reads without colour vision too.
SCALE = np.array([(20, 28, 58), (22, 100, 120), (70, 170, 150), (250, 235, 170)])
SHADES = 7  # on each side of 0
SIGNED = [
    (*((217, 125, 26) if shade < 0 else (20, 158, 146)), 255 * abs(shade) // SHADES)
    for shade in range(-SHADES, SHADES + 1)
]
DISTANCES = (0, 1, 10, 100, 1000)  # where each bar of the error histogram begins


def heat_map(values: np.ndarray, low: float, high: float) -> str:
    """A PNG with a pixel for each value, as a data URI."""
    stops = np.linspace(low, high, len(SCALE))
    pixels = np.stack([np.interp(values, stops, channel) for channel in SCALE.T], axis=-1)
    return _as_uri(png.from_array(pixels.astype(np.uint8).reshape(len(values), -1), "RGB"))


def signed_map(values: np.ndarray) -> str:
    """The same for values from -1 to 1. It is clear at 0, so it suits both themes."""
    levels = (values * SHADES + SHADES).round().astype(np.uint8)
    return _as_uri(png.Image(levels, {"size": levels.shape[::-1], "palette": SIGNED}))


def _as_uri(image: png.Image) -> str:
    image.write(file := io.BytesIO())
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def error_map(errors: np.ndarray) -> str:
    """Right answers are darkest, and wrong ones get lighter with their distance."""
    return heat_map(np.where(errors, 1 + np.log10(np.abs(errors).clip(1)), 0)[::-1], 0, 4)


def distance_shares(errors: np.ndarray) -> list[float]:
    counts, _ = np.histogram(np.abs(errors), [*DISTANCES, np.inf])
    return (counts / errors.size).tolist()
