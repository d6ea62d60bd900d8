"""How often a corpus has the pieces beside a gap, joined and apart, and whether a dictionary does.

Millions of strings would take too much room, so the table keeps one 32-bit number for each: its
hash, with its count in the lowest bits. About one look-up in 200 finds another string's count.
"""

from collections.abc import Iterable

import numpy as np

from seqdemo.models.spacing.tags import LINE_END, split_tags, to_codes
from seqdemo.proofreader.judge.dictionary import Dictionary
from seqdemo.proofreader.layout import is_korean

# What a string is looked up as. A pair is a word and the beginning of the next one, and it adds the
# first one's length to PAIR.
WORD, BEGINNING, HEADWORD, PAIR = range(4)
LONGEST = 8  # syllables of a piece that are read
LEVELS = 16  # a count is kept as its number of binary digits
LEAST_COUNTS = {WORD: 5, BEGINNING: 14, PAIR: 12}  # rarer strings are left out
EVIDENCE = 31  # numbers for each gap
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

    @classmethod
    def count(cls, blocks: Iterable[str], dictionary: Dictionary) -> "Lexicon":
        """`blocks` hold whole lines of well spaced text."""
        found: dict[int, list[np.ndarray]] = {role: [] for role in LEAST_COUNTS}
        for block in blocks:
            for role, keys in _keys_in(block):
                found[role].append(keys)
        entries = [_headword_keys(dictionary) + np.uint32(LEVELS // 2)]
        for role, least in LEAST_COUNTS.items():
            keys, counts = np.unique(np.concatenate(found.pop(role)), return_counts=True)
            levels = np.minimum(np.log2(counts) + 1, LEVELS - 1).astype(np.uint32)
            entries.append((keys + levels)[counts >= least])
        return cls(np.unique(np.concatenate(entries)))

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


def _keys_in(block: str) -> Iterable[tuple[int, np.ndarray]]:
    characters, spaces = split_tags(f"\n{block}\n")
    codes = to_codes(characters)
    korean, strings = is_korean(codes), Strings(codes)
    joined = korean & np.roll(korean, -1) & ~spaces
    starts, ends = (
        np.flatnonzero(korean & ~np.roll(joined, 1)),
        np.flatnonzero(korean & ~joined) + 1,
    )
    lengths = ends - starts
    # The 를 of API를 is no word.
    is_word = spaces[starts - 1] | (codes[starts - 1] == LINE_END)
    yield WORD, strings.keys(WORD, starts, ends)[is_word]
    for length in range(2, 6):
        fits = starts[is_word & (lengths >= length)]
        yield BEGINNING, strings.keys(BEGINNING, fits, fits + length)
    for length in (1, 2):
        firsts = np.flatnonzero((ends[:-1] == starts[1:]) & (lengths[1:] >= length))
        yield PAIR, strings.keys(PAIR + lengths[firsts], starts[firsts], ends[firsts] + length)


def _headword_keys(dictionary: Dictionary) -> np.ndarray:
    forms = list(dictionary.headwords)
    bounds = np.cumsum([0, *map(len, forms)])
    return Strings(to_codes("".join(forms))).keys(HEADWORD, bounds[:-1], bounds[1:])
