"""Which gaps the network may not decide."""

import numpy as np
import regex

from seqdemo.spacing.addresses import find_addresses
from seqdemo.spacing.layout import Layout
from seqdemo.spacing.tags import to_codes

# From the first to the last letter or digit of a stretch without Hangul or spaces:
# 3.14, 1,250,000, 12:30, S-Oil, iPhone15, f(a,b). A leading dot belongs to it in .env and the like.
_FOREIGN = r"[^\s가-힣ㄱ-ㅣ]"
_FOREIGN_WORD = regex.compile(
    rf"(?:\.(?=[a-z]))?(?={_FOREIGN})\w(?:(?:(?!\w){_FOREIGN})*+(?={_FOREIGN})\w)*+"
)
_COLOUR_CODE = regex.compile(r"\x1b\[[0-9;]*m")  # in logs from a terminal
_CLOSERS = to_codes(".,!?:;)]}>\"'’”…%」』》〉")
_OPENERS = to_codes("([{<\"'‘“「『《〈")
_JOINERS = to_codes("_@\\")  # these only occur inside names


def is_korean(codes: np.ndarray) -> np.ndarray:
    syllable = (codes >= ord("가")) & (codes <= ord("힣"))
    return syllable | ((codes >= ord("ㄱ")) & (codes <= ord("ㅣ")))


def locked_gaps(layout: Layout) -> np.ndarray:
    """Gaps that stay as typed, whatever the network or a word list says."""
    korean = is_korean(layout.codes)
    starts, ends = layout.lines.T
    line_has_korean = np.repeat(np.logical_or.reduceat(korean, starts), ends - starts)
    addresses = find_addresses(layout.view)
    last_and_before_first = np.searchsorted(layout.at, np.ravel(addresses).astype(np.int64)) - 1
    beside_address = np.zeros(len(layout), bool)
    beside_address[last_and_before_first] = True
    # Without its space, a loose piece of decomposed Hangul would fuse with its neighbour.
    loose = ((layout.codes >> 8) == 0x11) | ((layout.codes >> 7) == 0xD780 >> 7) & ~korean
    loose |= (layout.codes >> 5) == 0xA960 >> 5
    return (
        ~layout.is_plain
        | ~line_has_korean
        | layout.gaps_within(addresses)
        | (layout.typed & (~_either_side(korean) | beside_address | _either_side(loose)))
    )


def solid_gaps(layout: Layout) -> np.ndarray:
    """Gaps to which the network may not add a space. A word list may."""
    codes = layout.codes
    words = [word.span() for word in _FOREIGN_WORD.finditer(layout.view)]
    words += [(code.start() - 1, code.end() + 1) for code in _COLOUR_CODE.finditer(layout.view)]
    # Away from Hangul, only punctuation makes room for a space: 했다."|그는, not C|++ or $|5.
    at_punctuation = np.isin(codes, _CLOSERS) | np.roll(np.isin(codes, _OPENERS), -1)
    return (
        layout.gaps_within(words)
        | ~(_either_side(is_korean(codes)) | at_punctuation)
        | (codes == np.roll(codes, -1)) & ~is_korean(codes) & ~np.isin(codes, to_codes("\"'"))
        | np.isin(codes, _JOINERS)
        | np.roll(codes == ord("_"), -1)
    )


def _either_side(marked: np.ndarray) -> np.ndarray:
    return marked | np.roll(marked, -1)
