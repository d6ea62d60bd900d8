"""What the network sees at each position: the character, and the pair and triple around it.

A pair or triple that is common in the corpus has its own embedding. These tables hold most of what
the model knows about words, and looking a row up costs next to nothing.
"""

from collections.abc import Sequence

import numpy as np

from seqdemo.spacing.tags import LINE_END, to_codes, to_text

UNKNOWN_ID = 0
ORDERS = (1, 2, 3)
_BITS = 21  # enough for any code point, so three of them fit in one 64-bit key


def gram_keys(codes: np.ndarray) -> list[np.ndarray]:
    """For position i along the last axis: (i), (i, i+1) and (i-1, i, i+1), each as one number."""
    here = np.where((codes >= ord("0")) & (codes <= ord("9")), ord("0"), codes).astype(np.int64)
    edge = np.full_like(here[..., :1], LINE_END)
    before = np.concatenate([edge, here[..., :-1]], axis=-1)
    pair = here << _BITS | np.concatenate([here[..., 1:], edge], axis=-1)
    return [here, pair, before << 2 * _BITS | pair]


class Features:
    def __init__(self, grams: Sequence[Sequence[str]]) -> None:
        """`grams` lists the known characters, pairs and triples, each in code point order."""
        self.grams = grams
        self._tables = [
            to_codes("".join(known)).reshape(-1, order) @ (1 << _BITS * np.arange(order)[::-1])
            for order, known in zip(ORDERS, grams, strict=True)
        ]

    @classmethod
    def count(cls, codes: np.ndarray, limits: Sequence[int]) -> "Features":
        """Keep the commonest of each order in `codes`, a sample of the corpus."""
        grams = []
        for order, keys, limit in zip(ORDERS, gram_keys(codes), limits, strict=True):
            distinct, counts = np.unique(keys, return_counts=True)
            commonest = np.argsort(-counts, kind="stable")[: min(limit, max(1, (counts > 2).sum()))]
            parts = np.sort(distinct[commonest])[:, None] >> _BITS * np.arange(order)[::-1]
            text = to_text(parts & (1 << _BITS) - 1)
            grams.append([text[i : i + order] for i in range(0, len(text), order)])
        return cls(grams)

    @property
    def sizes(self) -> list[int]:
        return [len(table) + 1 for table in self._tables]

    def ids(self, codes: np.ndarray) -> np.ndarray:
        """The ids of the three orders, along a new last axis."""
        columns = []
        for table, keys in zip(self._tables, gram_keys(codes), strict=True):
            found = np.searchsorted(table, keys).clip(max=len(table) - 1)
            columns.append(np.where(table[found] == keys, found + 1, UNKNOWN_ID))
        return np.stack(columns, axis=-1).astype(np.int32)
