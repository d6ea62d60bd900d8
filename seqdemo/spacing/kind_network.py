"""A small network that tells what kind of gap lies between two characters.

It reads a few characters to either side, with their spaces, but not the space in the gap itself:
the kind is the same whether or not the writer got it right. It runs only on gaps in question, and
serves any spacer.
"""

from functools import cache
from typing import Annotated

import numpy as np

from seqdemo.layers import Shapes, dense, relu, softmax
from seqdemo.spacing.features import TABLES, Features
from seqdemo.spacing.kinds import LABELS
from seqdemo.spacing.tags import LINE_END
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder, Settings, between

REACH = 6  # characters on each side of the gap
BATCH_SIZE = 2048


class KindSettings(Settings):
    character_embedding: Annotated[int, between(1, 256)] = 24
    gram_embedding: Annotated[int, between(1, 256)] = 12
    units: Annotated[int, between(1, 1024)] = 192

    @property
    def widths(self) -> tuple[int, int, int]:
        return self.character_embedding, self.gram_embedding, self.gram_embedding

    def shapes(self, vocabulary_sizes: list[int]) -> Shapes:
        tables = zip(TABLES, vocabulary_sizes, self.widths, strict=True)
        inputs = 2 * REACH * (sum(self.widths) + 1)
        return {
            **{name: [(size, width)] for name, size, width in tables},
            "first": [(inputs, self.units), (self.units,)],
            "second": [(self.units, self.units), (self.units,)],
            "logits": [(self.units, len(LABELS)), (len(LABELS),)],
        }


def surroundings(
    codes: np.ndarray, spaces: np.ndarray, ends_line: np.ndarray, gaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A row for each of `gaps`: the characters around it, and whether a space follows each."""
    places = gaps[:, None] + np.arange(1 - REACH, REACH + 1)
    # Wrapping round does no harm: the text's last character always ends a line.
    ends = ends_line.take(places, mode="wrap")
    lines_before = np.cumsum(ends, axis=1) - ends
    in_line = lines_before == lines_before[:, [REACH - 1]]
    near_codes = np.where(in_line, codes.take(places, mode="wrap"), LINE_END)
    near_spaces = in_line & spaces.take(places, mode="wrap")
    near_spaces[:, REACH - 1] = False  # the gap itself
    return near_codes, near_spaces.astype(np.float32)


class KindNetwork:
    def __init__(self, folder: ModelFolder) -> None:
        self.features = Features.load(folder)
        self.weights = folder.weights(folder.settings(KindSettings).shapes(self.features.sizes))

    def logits(self, ids: np.ndarray, spaces: np.ndarray) -> np.ndarray:
        embedded = [self.weights[name][0][ids[..., n]] for n, name in enumerate(TABLES)]
        x = np.concatenate([*embedded, spaces[..., None]], axis=-1).reshape(len(ids), -1)
        x = relu(dense(x, *self.weights["first"]))
        x = relu(dense(x, *self.weights["second"]))
        return dense(x, *self.weights["logits"])

    def chances(
        self, codes: np.ndarray, spaces: np.ndarray, ends_line: np.ndarray, gaps: np.ndarray
    ) -> np.ndarray:
        """A row for each of `gaps`, with the chance of each of LABELS."""
        rows = np.empty((len(gaps), len(LABELS)), np.float32)
        for start in range(0, len(gaps), BATCH_SIZE):
            batch = slice(start, start + BATCH_SIZE)
            near_codes, near_spaces = surroundings(codes, spaces, ends_line, gaps[batch])
            rows[batch] = softmax(self.logits(self.features.ids(near_codes), near_spaces))
        return rows


@cache
def kind_network() -> KindNetwork:
    """The bundled one, loaded when it is first needed."""
    return KindNetwork(open_model("gap-kinds", "kinds"))
