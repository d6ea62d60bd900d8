"""Which gaps the network may not decide. Each array marks gaps; gap i follows character i."""

import re

import numpy as np

from seqdemo.models.spacing.tags import CODE
from seqdemo.proofreader.gaps.layout import Layout, is_korean, is_one_of
from seqdemo.proofreader.gaps.markup import find_markup
from seqdemo.proofreader.gaps.names import Span, find_names
from seqdemo.proofreader.gaps.prose_gaps import prose_gaps, rows_of_syllables

SEVERAL = 3  # split words, which show that the text around them is sloppy
UNSPACED = 8  # so many syllables without a space are no single word

# From the first to the last letter or digit of a stretch without Hangul or spaces:
# 3.14, 1,250,000, 12:30, S-Oil, iPhone15, f(a,b). A leading dot belongs to it in .env and the like.
_LETTER, _SIGN = r"[^\W가-힣ㄱ-ㅣ]", r"[^\w\s]"
_FOREIGN_WORD = re.compile(rf"(?:\.(?=[a-z]))?{_LETTER}(?:{_SIGN}*+{_LETTER})++")
_CLOSERS = ".,!?:;)]}>\"'’”…%」』》〉"
_OPENERS = "([{<\"'‘“「『《〈"
_JOINERS = "_@\\"  # these only occur inside names
_LOOSE_JAMO = [(0x1100, 0x11FF), (0xA960, 0xA97F), (0xD7B0, 0xD7FF)]


class Rules:
    """`expects_space` is the spacer's view, and `in_question` where it would change the text."""

    def __init__(
        self, layout: Layout, expects_space: np.ndarray, in_question: np.ndarray, reset: bool
    ) -> None:
        korean, everywhere = is_korean(layout.codes), np.arange(len(layout))
        spaces, syllables = layout.nearby_sums(np.stack([layout.typed, korean]), everywhere)
        rows = rows_of_syllables(layout, in_question)
        letterspaced = _in_letterspaced_lines(layout, expects_space, rows)
        # Nobody tried to space this text, so the spacer decides alone.
        self.is_unspaced = letterspaced | ((spaces == 0) & (syllables >= UNSPACED))
        # These stay as typed, whatever the network or a word list says.
        markup = find_markup(layout.view)
        names = names_in(layout, expects_space, markup)
        self.locked = ~layout.in_lines_with(korean) | layout.gaps_within(names + markup)
        self.locked |= _beside_markup(layout, markup)
        # Where spaces are reset, a wide gap can shrink to one space, whatever follows here.
        self.narrows = (layout.surplus > 0) & ~self.locked if reset else np.zeros(len(layout), bool)
        self.locked |= ~(layout.is_plain | self.narrows)  # a line end, a column, a special space
        is_foreign = ~_either_side(korean) & ~letterspaced
        would_fuse = layout.gaps_beside(names) | _either_side(_is_loose(layout.codes))
        self.locked |= layout.typed & (is_foreign | would_fuse)
        # These only a word list may change.
        self.guarded = _solid_gaps(layout)
        if rows.any() and not reset:  # among split words, a few lone syllables are only more pieces
            splits = in_question & layout.typed & korean & np.roll(korean, -1) & ~rows
            in_pieces = layout.nearby_sums(splits, everywhere) >= SEVERAL
            self.guarded |= rows & ~letterspaced & ~in_pieces
        if not self.is_unspaced.all():
            self.guarded |= ~(self.is_unspaced | prose_gaps(layout))
        self.is_unspaced |= reset  # but the spaces beside signs are still the writer's layout


def _beside_markup(layout: Layout, markup: list[Span]) -> np.ndarray:
    """Inline code is a word of its sentence, so a particle joins it. But only a document's reader
    knows whether its format allows that: reStructuredText needs the space after a backtick.
    """
    backtick, before_korean = layout.codes == ord("`"), np.roll(is_korean(layout.codes), -1)
    after_code = ((layout.codes == ord(CODE)) | backtick) & before_korean
    return (layout.gaps_beside(markup) & ~after_code) | (backtick & layout.typed)


def names_in(layout: Layout, expects_space: np.ndarray, markup: list[Span]) -> list[Span]:
    word_ends = np.zeros(len(layout.view) + 1, bool)
    word_ends[layout.at[expects_space] + 1] = True
    return find_names(layout.view, word_ends, markup)


def _solid_gaps(layout: Layout) -> np.ndarray:
    """Gaps to which the network may not add a space, even in unspaced text."""
    codes = layout.codes
    following, korean = np.roll(codes, -1), is_korean(codes)
    in_foreign_word = layout.gaps_within([w.span() for w in _FOREIGN_WORD.finditer(layout.view)])
    # Away from Hangul, only punctuation makes room for a space: 했다."|그는, not C|++ or $|5.
    has_room = _either_side(korean) | is_one_of(codes, _CLOSERS) | is_one_of(following, _OPENERS)
    in_row_of_signs = (codes == following) & ~korean & ~is_one_of(codes, "\"'")
    at_joiner = is_one_of(codes, _JOINERS) | (following == ord("_"))
    return (in_foreign_word | ~has_room | in_row_of_signs | at_joiner) & ~layout.typed


def _in_letterspaced_lines(
    layout: Layout, expects_space: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """OCR can put a space after every character. Then those in 3 5 0 명 mean nothing either."""
    has_joined_pair = layout.in_lines_with(~layout.typed & ~layout.ends_line)
    korean = is_korean(layout.codes)
    splits_word = layout.typed & ~expects_space & korean & np.roll(korean, -1)
    # It takes several split words, and more than a row such as 월 화 수 1 2 3.
    splits = layout.line_sums(splits_word)
    return ~has_joined_pair & (splits >= SEVERAL) & layout.in_lines_with(splits_word & ~rows)


def _is_loose(codes: np.ndarray) -> np.ndarray:
    """A stray piece of decomposed Hangul. Without its space it would fuse with its neighbour."""
    return np.any([(first <= codes) & (codes <= last) for first, last in _LOOSE_JAMO], axis=0)


def _either_side(marked: np.ndarray) -> np.ndarray:
    return marked | np.roll(marked, -1)
