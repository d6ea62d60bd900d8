"""What a network sees at each position: the character, and the pair and triple around it.

A pair or triple that is common in the corpus has its own embedding. These tables hold most of what
the model knows about words, and looking a row up costs next to nothing.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from seqdemo.models.spacing.tags import CODE, LINE_END, to_codes, to_text
from seqdemo.store.folder import ModelFolder

UNKNOWN_ID = 0
TABLES = ("characters", "pairs", "triples")
_BASE = 2**21  # above any code point, yet three digits in this base fit in 64 bits


def gram_keys(codes: np.ndarray) -> list[np.ndarray]:
    """For position i along the last axis: (i), (i, i+1) and (i-1, i, i+1), each as one number."""
    is_digit = (codes >= ord("0")) & (codes <= ord("9"))
    here = np.where(is_digit, ord("0"), codes)  # all digits are spaced alike
    here[(codes == ord("`")) | (codes == ord(CODE))] = ord("t")  # and code like an English word
    edge = np.full_like(here[..., :1], LINE_END)
    before = np.concatenate([edge, here[..., :-1]], axis=-1)
    after = np.concatenate([here[..., 1:], edge], axis=-1)
    return [_key(here), _key(here, after), _key(before, here, after)]


def _key(*codes: np.ndarray) -> np.ndarray:
    """Read code points as the digits of one number, which NumPy can sort and search."""
    key = codes[0].astype(np.int64)  # by name: in a browser, the default integer has 32 bits
    for code in codes[1:]:
        key = key * _BASE + code
    return key


def _gram(key: int, length: int) -> str:
    return to_text(np.array([key // _BASE**place % _BASE for place in reversed(range(length))]))


def _check_grams(grams: list[list[str]]) -> list[list[str]]:
    if [set(map(len, known)) for known in grams] not in ([{1}, {2}, {3}], [{1}, set(), set()]):
        raise ValueError("expected lists of characters, pairs and triples")
    return grams


Grams = Annotated[list[list[str]], AfterValidator(_check_grams)]


class Features:
    def __init__(self, grams: Sequence[Sequence[str]]) -> None:
        """`grams` lists the known characters, pairs and triples, each in code point order.

        For a network that reads no pairs and triples, those two lists are empty.
        """
        self.grams = grams
        self._known_keys = [
            _key(*to_codes("".join(known)).reshape(-1, length).T)
            for length, known in enumerate(grams, 1)
        ]

    @classmethod
    def load(cls, folder: ModelFolder) -> "Features":
        return cls(folder.vocabulary(Grams))

    @classmethod
    def count(cls, codes: np.ndarray, limits: Sequence[int]) -> "Features":
        """Keep the commonest of each length in `codes`, a sample of the corpus."""
        grams = []
        for length, (keys, limit) in enumerate(zip(gram_keys(codes), limits, strict=True), 1):
            distinct, counts = np.unique(keys, return_counts=True)
            often_enough = max(1, (counts > 2).sum())
            commonest = distinct[np.argsort(-counts, kind="stable")][: min(limit, often_enough)]
            grams.append([_gram(key, length) for key in sorted(commonest.tolist())])
        return cls(grams)

    def with_characters(self, more: Sequence[str]) -> "Features":
        return Features([sorted({*self.grams[0], *more}), *self.grams[1:]])

    @property
    def sizes(self) -> list[int]:
        return [len(known) + 1 for known in self.grams]

    def ids(self, codes: np.ndarray) -> np.ndarray:
        """The ids of the character, the pair and the triple, along a new last axis."""
        ids = np.full((codes.size, len(TABLES)), UNKNOWN_ID, np.int32)
        for column, known, keys in zip(ids.T, self._known_keys, gram_keys(codes), strict=True):
            if not len(known):
                continue
            order = np.argsort(keys, axis=None)  # in order, the searches stay within the cache
            wanted = keys.ravel()[order]
            found = np.searchsorted(known, wanted).clip(max=len(known) - 1)
            column[order] = np.where(known[found] == wanted, found + 1, UNKNOWN_ID)
        return ids.reshape(*codes.shape, len(TABLES))
