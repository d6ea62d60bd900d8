"""Find LSTM cells that follow something a reader can see, such as the place in a line."""

from collections.abc import Callable

import numpy as np
import regex

from seqdemo.store.history import Cell
from seqdemo.text.results import Activity

# Each looks at the current line, up to and including a token, and at the whole line.
FEATURES: dict[str, Callable[[str, str], float]] = {
    "place in the line": lambda so_far, line: len(so_far),
    "speaker's name": lambda so_far, line: line.endswith(":\n") and line.isupper(),
    "place in the word": lambda so_far, line: len(regex.search(r"(?r)\w*$", so_far)[0]),
    "inside a question": lambda so_far, line: line.endswith("?\n"),
    "punctuation": lambda so_far, line: so_far.endswith(tuple(",.;:!?")),
}
MIN_CORRELATION = 0.4  # below this, nobody would see the pattern


def find_telling_cells(activity: Activity) -> list[Cell]:
    """For each feature, the cell whose output correlates with it most."""
    text, end, places = "".join(activity.pieces) + "\n", 0, []
    for piece in activity.pieces:
        end += len(piece)
        start = text.rfind("\n", 0, end) + 1
        places.append((text[start:end], text[start : text.find("\n", end) + 1]))
    outputs = _standardised(activity.outputs, axis=1)
    cells = []
    for name, feature in FEATURES.items():
        values = _standardised(np.array([feature(*place) for place in places], np.float32), axis=0)
        correlations = values @ outputs / len(values)
        layer, unit = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
        best = round(float(correlations[layer, unit]), 3)
        if abs(best) >= MIN_CORRELATION:
            cells.append(Cell(follows=name, layer=int(layer), unit=int(unit), correlation=best))
    return cells


def _standardised(values: np.ndarray, axis: int) -> np.ndarray:
    centred = values - values.mean(axis, keepdims=True)
    return centred / (centred.std(axis, keepdims=True) + 1e-9)
