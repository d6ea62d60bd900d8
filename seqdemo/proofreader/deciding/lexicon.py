"""How often a corpus has the pieces beside a gap, joined and apart, and whether a dictionary does.

Millions of strings would take too much room, so the table keeps one 32-bit number for each: its
hash, with its count in the lowest bits. About one look-up in 200 finds another string's count.
"""

import numpy as np

from seqdemo.models.judge.network import LONGEST
from seqdemo.proofreader.gaps.layout import is_korean

# What a string is looked up as. A pair is a word and the beginning of the next one, and it adds the
# first one's length to PAIR.
WORD, BEGINNING, HEADWORD, PAIR = range(4)
LEVELS = 16  # a count is kept as its number of binary digits
_BASE, _STIR = 0x9E3779B97F4A7C15, np.uint64(0xBF58476D1CE4E5B9)  # any large odd numbers


class Strings:
    """Hashes any stretch of `codes` in a few steps, from running sums along all of it."""

    def __init__(self, codes: np.ndarray) -> None:
        def powers(base: int) -> np.ndarray:
            return np.full(len(codes) + 1, base, np.uint64).cumprod()  # modulo 2**64

        terms = np.insert(codes, 0, 0).astype(np.uint64) * powers(_BASE)
        self._sums, self._shifts = terms.cumsum(), powers(pow(_BASE, -1, 2**64))

    def keys(self, role: int | np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        hashes = (self._sums[end] - self._sums[start]) * self._shifts[start]
        stirred = (hashes + np.asarray(role, np.uint64)) * _STIR
        return (stirred >> np.uint64(36)).astype(np.uint32) * np.uint32(LEVELS)


class Lexicon:
    def __init__(self, table: np.ndarray) -> None:
        self.table = table  # sorted

    def evidence(self, codes: np.ndarray, spaces: np.ndarray) -> np.ndarray:
        """From rows with a gap in the middle of each, a row of EVIDENCE numbers."""
        before, after = piece_lengths(codes, spaces)
        gap = np.arange(len(codes)) * codes.shape[1] + codes.shape[1] // 2
        start, end = gap - before, gap + after

        def ahead(syllables: int) -> np.ndarray:
            return np.minimum(gap + syllables, end)

        def behind(syllables: int) -> np.ndarray:
            return np.maximum(gap - syllables, start)

        beyond = np.minimum(end + 2, gap + LONGEST)  # into the word after the next piece
        asked = [
            *((WORD, *span) for span in [(start, gap), (gap, end), (start, end)]),
            *((WORD, *span) for span in [(behind(2), gap), (gap, ahead(2)), (behind(2), end)]),
            (BEGINNING, start, gap),
            *((BEGINNING, start, ahead(n)) for n in (1, 2, 3)),
            *((BEGINNING, gap, ahead(n)) for n in (2, 3)),
            *((PAIR + before, start, ahead(n)) for n in (1, 2)),
            *((PAIR + np.minimum(before, n), behind(n), ahead(2)) for n in (1, 2)),
            *((PAIR + end - first, first, beyond) for first in (start, gap)),
            *((HEADWORD, start, ahead(n)) for n in (0, 1, 2, 3, 4)),
            *((HEADWORD, gap, ahead(n)) for n in (2, 3)),
            *((HEADWORD, behind(n), ahead(m)) for n in (1, 2) for m in (1, 2)),
        ]
        strings = Strings(codes.ravel())
        levels = self._levels(np.stack([strings.keys(*one) for one in asked], axis=1))
        return np.column_stack([levels, before, after]).astype(np.float32) / LONGEST

    def _levels(self, keys: np.ndarray) -> np.ndarray:
        order = np.argsort(keys, axis=None)  # in order, the searches stay within the cache
        wanted, levels = keys.ravel()[order], np.empty(keys.size, np.uint32)
        levels[order] = self.table.take(np.searchsorted(self.table, wanted), mode="clip") - wanted
        return np.where(levels < LEVELS, levels, 0).reshape(keys.shape)


def piece_lengths(codes: np.ndarray, spaces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The syllables from each row's middle gap back to a space or sign, and on to one."""
    middle, korean = codes.shape[1] // 2, is_korean(codes)
    spaced = spaces > 0
    before = (korean & ~spaced)[:, middle - 1 :: -1]
    after = korean[:, middle:] & ~spaced[:, middle - 1 : -1]
    return before.cumprod(axis=1).sum(axis=1), after.cumprod(axis=1).sum(axis=1)
