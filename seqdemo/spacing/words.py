"""A user's own words: names and terms that must be spaced in one way."""

from collections.abc import Iterable
from pathlib import Path

import ahocorasick
import numpy as np

from seqdemo.spacing.layout import Layout, compose
from seqdemo.spacing.tags import split_tags, to_text
from seqdemo.textfiles import read_text


class WordList:
    """An entry without spaces is never split. An entry with spaces is spaced exactly so inside."""

    def __init__(self, entries: str | Iterable[str]) -> None:
        """`entries` is a list, or a text with one entry a line."""
        # Aho-Corasick finds all entries in one pass, however many there are.
        self._matcher = ahocorasick.Automaton()
        for entry in entries.splitlines() if isinstance(entries, str) else entries:
            characters, tags = split_tags(" ".join(compose(entry)[0].split()))
            if len(characters) > 1:
                self._matcher.add_word(characters, tags[:-1])
        self._matcher.make_automaton()

    @classmethod
    def read(cls, path: str | Path) -> "WordList":
        return cls(read_text(path))

    def apply(self, layout: Layout, wanted: np.ndarray) -> np.ndarray:
        """Set `wanted` inside each occurrence. Returns the gaps that were set."""
        decided = np.zeros(len(layout), bool)
        if not len(self._matcher):
            return decided
        starts_word = np.append(True, wanted | layout.typed | layout.ends_line)
        matches = list(self._matcher.iter(to_text(layout.codes)))
        # Where entries overlap the longer one wins, so it is written last.
        for last, tags in sorted(matches, key=lambda match: len(match[1])):
            inside = slice(last - len(tags), last)
            # 가방 is not in "아버지가 방에": it would begin inside a word and cross a typed space.
            by_accident = not starts_word[inside.start] and (layout.typed[inside] & ~tags).any()
            if not by_accident and not layout.ends_line[inside].any():
                wanted[inside], decided[inside] = tags, True
        return decided
