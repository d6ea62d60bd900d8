"""The gaps that may change in text that has spaces. All others are taken for the writer's layout.

No list of what isn't prose is ever complete: ==, !=, ♪ and □ each have spacing of their own. So
this lists what is: a gap between letters or digits, and a few beside a sentence's own signs.
"""

import re
from string import digits

import numpy as np

from seqdemo.models.spacing.tags import CODE, to_text
from seqdemo.proofreader.gaps.layout import Layout, is_one_of, is_syllable

_STOPS = ".,?!"
_CLOSERS = f")]’”」』》〉%`{CODE}"
_STRAIGHT_QUOTES = "\"'"
# Particles and endings. A row of labels seldom has one, and a sentence in pieces has several.
_PAST = "".join(map(chr, range(ord("갔"), ord("힣"), 28)))  # all that end in ㅆ
_GRAMMAR = re.compile(f"[은는이을를에의도로와과고서요니습째씩들쯤뿐만할한된될해{_PAST}]")
# A stop that is a word of its sentence: 소수점은 . 또는, 쉼표 , 로. It matches from the gap before.
_SPOKEN_OF = re.compile(
    r"""(?<=[은는이을를와과의표점]) \s+.
      | \s+. \s+ (?:[은는을를와과가로의에만]|으로|에서|입니다|이다|또는|혹은|및)(?![가-힣])
      | (?<![다요까죠오네]) \s+ [.?!] [^\S\r\n\t]+ \S
      | \s+, \s+ (?:기호|문자|연산자|대신)""",
    re.VERBOSE,
)
_LONGEST_ROW = 12


def prose_gaps(layout: Layout) -> np.ndarray:
    codes, typed = layout.codes, layout.typed
    syllable, letter = is_syllable(codes), layout.is_letter_or_digit
    stands_apart = np.roll(typed | layout.ends_line, 1)  # from the character before
    closing_quote = _closing_quotes(layout)
    opening_quote = is_one_of(codes, "‘“" + _STRAIGHT_QUOTES) & ~closing_quote
    closer = (is_one_of(codes, _CLOSERS) | closing_quote) & ~stands_apart
    closer &= np.roll(codes, 1) != ord("=")  # title="|제목, whatever the quotes before it
    closer |= codes == ord(CODE)
    ends_phrase, stop = syllable | closer, is_one_of(codes, _STOPS)

    between_letters = letter & np.roll(letter, -1)
    after_closer = closer & np.roll(syllable, -1)  # "정말"|마음에, `count`|를
    begins_quote = opening_quote & np.roll(syllable, -1) & ~typed & ~layout.ends_line
    before_quote = syllable & np.roll(begins_quote, -1) & ~typed
    begins_phrase = syllable | is_one_of(codes, digits) | begins_quote
    after_stop = stop & np.roll(ends_phrase, 1) & ~stands_apart
    after_stop &= np.roll(begins_phrase, -1) & ~typed
    before_stop = ends_phrase & np.roll(stop & (typed | layout.ends_line), -1) & typed
    for gap in np.flatnonzero(before_stop).tolist():
        before_stop[gap] = not _SPOKEN_OF.match(layout.view, layout.at[gap] + 1)
    return between_letters | after_closer | before_quote | after_stop | before_stop


def rows_of_syllables(layout: Layout, in_question: np.ndarray) -> np.ndarray:
    """The gaps in and before 월 화 수, or a form's 년 월 일, where any of them is in question."""
    codes, rows = layout.codes, np.zeros(len(layout), bool)
    letter = layout.is_letter_or_digit
    ends_word = layout.typed | layout.ends_line | ~letter | ~np.roll(letter, -1)
    single = is_syllable(codes) & ends_word & np.roll(ends_word, 1)
    linked = single & np.roll(single, -1) & layout.typed
    firsts, lasts = (np.flatnonzero(np.diff(linked, prepend=False))[n::2] for n in (0, 1))
    asked = np.append(0, np.cumsum(in_question))
    matters = asked[lasts] > asked[np.maximum(firsts - 1, 0)]
    for first, last in zip(firsts[matters].tolist(), lasts[matters].tolist(), strict=True):
        before = "" if layout.ends_line[first - 1] else to_text(codes[max(first - 2, 0) : first])
        after = "" if layout.ends_line[last] else chr(codes[last + 1])
        if _is_row(before, to_text(codes[first : last + 1]), after):
            rows[max(first - 1, 0) : last] = True
    return rows


def _is_row(before: str, syllables: str, after: str) -> bool:
    grammar = len(_GRAMMAR.findall(syllables, 0 if before[-1:].isalpha() else 1))
    if len(syllables) > _LONGEST_ROW or syllables[0] in "이그저" or syllables[-1] == "요":
        return False
    fills_field = not before[-1:].isalnum() and not after.isalnum() and after not in tuple(_STOPS)
    if fills_field:
        return grammar <= (len(syllables) > 2)  # 금 은 동
    if len(syllables) > 3 and not _GRAMMAR.match(syllables[-1]):
        return grammar <= 1  # 동 서 남 북
    follows_date = before[:1].isdecimal() and before[-1] in "년월일시"
    return not grammar and (len(syllables) > 2 or (follows_date and syllables[0] in "월일시분"))


def _closing_quotes(layout: Layout) -> np.ndarray:
    """Every second straight quote of a line."""
    closing = np.zeros(len(layout), bool)
    for quote in _STRAIGHT_QUOTES:
        places = np.flatnonzero(layout.codes == ord(quote))
        lines = np.searchsorted(layout.lines[:, 1], places, side="right")
        nth_in_line = np.arange(len(places)) - np.searchsorted(lines, lines)
        closing[places[nth_in_line % 2 == 1]] = True
    return closing
