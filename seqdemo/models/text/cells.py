"""Find cells that follow something a reader can see, such as the place in a line."""

import re
from collections.abc import Callable

from seqdemo.models.gates import telling_cells
from seqdemo.models.text.results import Activity
from seqdemo.store.history import Cell

# Each looks at the current line, up to and including a token, and at the whole line.
FEATURES: dict[str, Callable[[str, str], float]] = {
    "place in the line": lambda so_far, line: len(so_far),
    "speaker's name": lambda so_far, line: line.endswith(":\n") and line.isupper(),
    "place in the word": lambda so_far, line: len(re.split(r"\W", so_far[-50:])[-1]),
    "inside a question": lambda so_far, line: line.endswith("?\n"),
    "punctuation": lambda so_far, line: so_far.endswith(tuple(",.;:!?")),
}


def find_telling_cells(activity: Activity) -> list[Cell]:
    """For each feature, the cell whose output correlates with it most."""
    text, end = "".join(activity.pieces) + "\n", 0
    values: dict[str, list[float]] = {name: [] for name in FEATURES}
    for piece in activity.pieces:
        end += len(piece)
        start = text.rfind("\n", 0, end) + 1
        so_far, line = text[start:end], text[start : text.find("\n", end) + 1]
        for name, feature in FEATURES.items():
            values[name].append(feature(so_far, line))
    return telling_cells(activity.outputs, values)
