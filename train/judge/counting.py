"""Make the judge's lexicon from a corpus and a dictionary."""

from collections.abc import Iterable

import numpy as np

from seqdemo.models.spacing.tags import LINE_END, split_tags, to_codes
from seqdemo.proofreader.deciding.dictionary import Dictionary
from seqdemo.proofreader.deciding.lexicon import (
    BEGINNING,
    HEADWORD,
    LEVELS,
    PAIR,
    WORD,
    Lexicon,
    Strings,
)
from seqdemo.proofreader.gaps.layout import is_korean

LEAST_COUNTS = {WORD: 5, BEGINNING: 14, PAIR: 12}  # rarer strings are left out


def count_lexicon(blocks: Iterable[str], dictionary: Dictionary) -> Lexicon:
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
    return Lexicon(np.unique(np.concatenate(entries)))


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
