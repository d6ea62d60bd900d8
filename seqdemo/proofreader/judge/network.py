"""The judge's network, which reads one gap. It answers two questions, the second from the first.

1. What kind of gap is this? It reads the characters and spaces around, and the lexicon. It doesn't
   see the gap's own space: the kind is the same whether or not the writer got it right.
2. Does a space belong here? It also reads what was typed, and what the spacer thinks.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from seqdemo.models.layers import Shapes, Weights, dense, relu
from seqdemo.models.spacing.features import TABLES
from seqdemo.proofreader.judge.lexicon import EVIDENCE, LONGEST
from seqdemo.proofreader.judge.typing_clues import CLUES
from seqdemo.proofreader.kinds import LABELS
from seqdemo.store.folder import Settings, between

REACH = 6  # characters on each side of the gap
FACTS = 2 * LONGEST + EVIDENCE  # the spaces around the gap, and what the lexicon says


class JudgeSettings(Settings):
    character_embedding: Annotated[int, between(1, 256)] = 24
    gram_embedding: Annotated[int, between(1, 256)] = 12
    units: Annotated[int, between(1, 1024)] = 160

    @property
    def widths(self) -> tuple[int, int, int]:
        return self.character_embedding, self.gram_embedding, self.gram_embedding

    def shapes(self, vocabulary_sizes: Sequence[int]) -> Shapes:
        def layer(inputs: int, outputs: int) -> list[tuple[int, ...]]:
            return [(inputs, outputs), (outputs,)]

        tables = zip(TABLES, vocabulary_sizes, self.widths, strict=True)
        return {
            **{name: [(size, width)] for name, size, width in tables},
            "first": layer(2 * REACH * sum(self.widths) + FACTS, self.units),
            "second": layer(self.units, self.units),
            "kind_logits": layer(self.units, len(LABELS)),
            "third": layer(self.units + FACTS + CLUES, self.units),
            "fourth": layer(self.units, self.units // 2),
            "space_logits": layer(self.units // 2, 1),
        }


def read_gap(ids: np.ndarray, facts: np.ndarray, weights: Weights) -> np.ndarray:
    """What both answers are made from."""
    embedded = [weights[name][0].take(ids[..., n], axis=0) for n, name in enumerate(TABLES)]
    x = np.hstack([*(rows.reshape(len(ids), -1) for rows in embedded), facts])
    return relu(dense(relu(dense(x, *weights["first"])), *weights["second"]))


def kind_logits(reading: np.ndarray, weights: Weights) -> np.ndarray:
    return dense(reading, *weights["kind_logits"])


def space_logits(
    reading: np.ndarray, facts: np.ndarray, clues: np.ndarray, weights: Weights
) -> np.ndarray:
    x = relu(dense(np.hstack([reading, facts, clues]), *weights["third"]))
    return dense(relu(dense(x, *weights["fourth"])), *weights["space_logits"])[:, 0]
