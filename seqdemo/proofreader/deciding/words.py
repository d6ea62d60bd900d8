"""A user's own words: names and terms that must be spaced in one way."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from seqdemo.errors import InputError
from seqdemo.models.spacing.features import gram_keys
from seqdemo.models.spacing.tags import split_tags, to_codes, to_text
from seqdemo.proofreader.deciding.judge import Text, judge
from seqdemo.proofreader.gaps import kinds
from seqdemo.proofreader.gaps.layout import Layout, compose, is_korean

# A name or term ends at a space, or before one of these: 이수|는, but not 이 사|람.
_AFTER_WORD = [kinds.LABELS.index(kind) for kind in (kinds.PARTICLE, kinds.SUFFIX)]
# How likely a match of two characters must be to be a word. Each further character makes an
# accident ten times as rare.
NEEDED = 0.1
_FILE_NAME = re.compile(r"[^\n]*\.(txt|csv|tsv|list|dic)", re.IGNORECASE)
# Not the comma in 1,000. Where that is the decimal sign, Excel saves CSV with semicolons.
_BETWEEN_ENTRIES = re.compile(r"[\r\n\t;；，、]|(?<!\d),|,(?!\d{3}(?!\d))")


def entries_in(text: str) -> list[str]:
    """The names and terms in a list, each once. A spreadsheet puts quotes around some."""
    found = (entry.strip().strip('"').strip() for entry in _BETWEEN_ENTRIES.split(text))
    return list(dict.fromkeys(filter(None, found)))


class WordList:
    """An entry without spaces is never split. An entry with spaces is spaced exactly so inside."""

    def __init__(self, entries: str | Iterable[str]) -> None:
        """`entries` is a list, or a text with line ends, commas or semicolons between them."""
        if isinstance(entries, str):  # a whole line counts too, as an entry may have a comma in it
            entries = dict.fromkeys([*entries_in(entries), *entries.splitlines()])
        self._inner_spaces: dict[str, np.ndarray] = {}  # by an entry's characters
        self._lengths: dict[str, set[int]] = {}  # of the entries that begin with a pair
        for entry in entries:
            if not isinstance(entry, str):
                raise InputError("A word list holds text, not {type}.", type=type(entry).__name__)
            characters, tags = split_tags(" ".join(compose(entry)[0].split()))
            if len(characters) > 1:
                self._inner_spaces[characters] = tags[:-1]
                self._lengths.setdefault(characters[:2], set()).add(len(characters))
        self._first_pairs = gram_keys(to_codes("".join(self._lengths)))[1][::2]

    @classmethod
    def read(cls, path: str | Path) -> "WordList":
        from seqdemo.textfiles import read_text

        text, is_table = read_text(path), Path(path).suffix.lower() in (".csv", ".tsv")
        return cls(entries_in(text) if is_table else text)

    @classmethod
    def of(cls, words: object) -> "WordList":
        """From whatever was given as `words=`."""
        if isinstance(words, WordList):
            return words
        if isinstance(words, Path):
            return cls.read(words)
        # Never opened: the text may be a stranger's, who mustn't get to name our files.
        if isinstance(words, str) and _FILE_NAME.fullmatch(words):
            raise InputError(
                "{words!r} looks like a file's name. To read it, pass WordList.read({words!r}).",
                words=words,
            )
        if not isinstance(words, Iterable):
            raise InputError("A word list holds text, not {type}.", type=type(words).__name__)
        return cls(words)

    def apply(
        self, layout: Layout, chances: np.ndarray, wanted: np.ndarray, korean: bool = True
    ) -> np.ndarray:
        """Set `wanted` inside each entry, where it stands as a word. Returns the gaps set.

        은하 is not in 오늘은하늘이, where no word begins at 은. Nor is 이사 in 이 사과.
        """
        decided = np.zeros(len(layout), bool)
        matches = list(self._matches(layout))
        if not matches:
            return decided
        starts, lengths = np.array([(start, len(spaces) + 1) for start, spaces in matches]).T
        lasts = starts + lengths - 1
        letter = is_korean(layout.codes) if korean else layout.is_letter_or_digit
        at_edge = layout.ends_line | ~(letter & np.roll(letter, -1))
        space_follows = np.where(at_edge | layout.typed, 1, chances)
        particle_follows = np.zeros(len(matches))
        if korean:
            latin = (layout.codes < 128) & layout.is_letter_or_digit  # key값 is not in monkey 값
            space_follows[latin & np.roll(latin, -1) & ~layout.typed & ~layout.ends_line] = 0
            after = judge().kinds(Text(layout.codes, wanted, layout.ends_line), lasts)
            particle_follows = after[:, _AFTER_WORD].sum(axis=1)
        begins, ends = space_follows[starts - 1], np.maximum(space_follows[lasts], particle_follows)
        is_word = begins * ends > NEEDED ** (lengths - 1.0)
        # Where entries overlap the longer one wins, so it is written last.
        for n in sorted(np.flatnonzero(is_word), key=lambda n: lengths[n]):
            inside, spaces = slice(starts[n], lasts[n]), matches[n][1]
            # To undo a space that the writer typed, the word must surely stand here.
            is_doubtful = begins[n] * ends[n] < 0.5 and (layout.typed[inside] & ~spaces).any()
            if not is_doubtful and not layout.ends_line[inside].any():
                wanted[inside], decided[inside] = spaces, True
        return decided

    def _matches(self, layout: Layout) -> Iterator[tuple[int, np.ndarray]]:
        """Each place where an entry's characters stand, with the spaces that it wants inside."""
        characters = to_text(layout.codes)
        candidates = np.flatnonzero(np.isin(gram_keys(layout.codes)[1], self._first_pairs))
        for start in candidates.tolist():
            for length in self._lengths.get(characters[start : start + 2], ()):
                spaces = self._inner_spaces.get(characters[start : start + length])
                if spaces is not None:
                    yield start, spaces
