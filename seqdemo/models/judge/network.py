"""The judge's network, which reads one gap. It answers two questions, the second from the first.

1. What kind of gap is this? It reads the characters and spaces around, and the lexicon. It doesn't
   see the gap's own space: the kind is the same whether or not the writer got it right.
2. Does a space belong here? It also reads what was typed, and what the spacer thinks.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import BaseModel

from seqdemo.models.layers import Shapes, Weights, dense, relu
from seqdemo.models.spacing.features import TABLES, Grams
from seqdemo.store.folder import Settings, between

REACH = 6  # characters on each side of the gap
LONGEST = 8  # syllables on each side that the lexicon is asked about
EVIDENCE = 31  # numbers that the lexicon answers with
FACTS = 2 * LONGEST + EVIDENCE  # the spaces around the gap, and that evidence
CLUES = 19  # numbers on the typing and on the spacer's logits
KINDS = 16  # of gap


class JudgeVocabulary(BaseModel):
    grams: Grams
    words: str  # the dictionary's, with spaces between
    verbs: str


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
            "kind_logits": layer(self.units, KINDS),
            "third": layer(self.units + FACTS + CLUES, self.units),
            "fourth": layer(self.units, self.units // 2),
            "space_logits": layer(self.units // 2, 1),
        }


def read_gap(ids: np.ndarray, facts: np.ndarray, weights: Weights) -> np.ndarray:
    """What both answers are made from."""
    # ids: [gaps, 2 * REACH, 3], for each character, its pair and its triple
    embedded = [weights[name][0].take(ids[..., n], axis=0) for n, name in enumerate(TABLES)]
    x = np.hstack([*(rows.reshape(len(ids), -1) for rows in embedded), facts])  # [gaps, inputs]
    x = relu(dense(x, *weights["first"]))  # [gaps, units]
    return relu(dense(x, *weights["second"]))  # [gaps, units]


def kind_logits(reading: np.ndarray, weights: Weights) -> np.ndarray:
    return dense(reading, *weights["kind_logits"])  # [gaps, KINDS]


def space_logits(
    reading: np.ndarray, facts: np.ndarray, clues: np.ndarray, weights: Weights
) -> np.ndarray:
    x = relu(dense(np.hstack([reading, facts, clues]), *weights["third"]))  # [gaps, units]
    x = relu(dense(x, *weights["fourth"]))  # [gaps, units / 2]
    return dense(x, *weights["space_logits"])[:, 0]  # [gaps]
