"""Which gaps the network may not decide. Each function marks gaps; gap i follows character i."""

import re

import numpy as np

from seqdemo.spacing.addresses import find_addresses
from seqdemo.spacing.layout import Layout, is_korean, is_one_of
from seqdemo.spacing.markup import find_markup

# From the first to the last letter or digit of a stretch without Hangul or spaces:
# 3.14, 1,250,000, 12:30, S-Oil, iPhone15, f(a,b). A leading dot belongs to it in .env and the like.
_LETTER, _SIGN = r"[^\W가-힣ㄱ-ㅣ]", r"[^\w\s]"
_FOREIGN_WORD = re.compile(rf"(?:\.(?=[a-z]))?{_LETTER}(?:{_SIGN}*+{_LETTER})++")
_CLOSERS = ".,!?:;)]}>\"'’”…%」』》〉"
_OPENERS = "([{<\"'‘“「『《〈"
_JOINERS = "_@\\"  # these only occur inside names
_LOOSE_JAMO = [(0x1100, 0x11FF), (0xA960, 0xA97F), (0xD7B0, 0xD7FF)]


def locked_gaps(layout: Layout, expects_space: np.ndarray) -> np.ndarray:
    """Gaps that stay as typed, whatever the network or a word list says."""
    korean = is_korean(layout.codes)
    markup = find_markup(layout.view)
    addresses = addresses_in(layout, expects_space)

    foreign = ~_either_side(korean) & ~_in_letterspaced_lines(layout, expects_space)
    keeps_its_space = (
        foreign | layout.gaps_beside(addresses) | _either_side(_is_loose(layout.codes))
    )
    return (
        ~layout.is_plain  # a line end, a column gap, or another kind of space
        | ~layout.in_lines_with(korean)
        | layout.gaps_within(addresses + markup)
        | layout.gaps_beside(markup)
        | (layout.typed & keeps_its_space)
    )


def addresses_in(layout: Layout, expects_space: np.ndarray) -> list[tuple[int, int]]:
    word_ends = np.zeros(len(layout.view) + 1, bool)
    word_ends[layout.at[expects_space] + 1] = True
    return find_addresses(layout.view, word_ends)


def solid_gaps(layout: Layout) -> np.ndarray:
    """Gaps to which the network may not add a space. A word list may."""
    codes = layout.codes
    following, korean = np.roll(codes, -1), is_korean(codes)
    in_foreign_word = layout.gaps_within([w.span() for w in _FOREIGN_WORD.finditer(layout.view)])
    # Away from Hangul, only punctuation makes room for a space: 했다."|그는, not C|++ or $|5.
    has_room = _either_side(korean) | is_one_of(codes, _CLOSERS) | is_one_of(following, _OPENERS)
    in_row_of_signs = (codes == following) & ~korean & ~is_one_of(codes, "\"'")
    at_joiner = is_one_of(codes, _JOINERS) | (following == ord("_"))
    return (in_foreign_word | ~has_room | in_row_of_signs | at_joiner) & ~layout.typed


def _in_letterspaced_lines(layout: Layout, expects_space: np.ndarray) -> np.ndarray:
    """OCR can put a space after every character. Then those in 3 5 0 명 mean nothing either."""
    has_joined_pair = layout.in_lines_with(~layout.typed & ~layout.ends_line)
    korean = is_korean(layout.codes)
    splits_word = layout.typed & ~expects_space & korean & np.roll(korean, -1)
    # It takes several split words, or the list 월 화 수 1 2 3 would pass for such a line.
    starts, ends = layout.lines.T
    splits = np.repeat(np.add.reduceat(splits_word, starts, dtype=np.int32), ends - starts)
    return ~has_joined_pair & (splits >= 3)


def _is_loose(codes: np.ndarray) -> np.ndarray:
    """A stray piece of decomposed Hangul. Without its space it would fuse with its neighbour."""
    return np.any([(first <= codes) & (codes <= last) for first, last in _LOOSE_JAMO], axis=0)


def _either_side(marked: np.ndarray) -> np.ndarray:
    return marked | np.roll(marked, -1)
