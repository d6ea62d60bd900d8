"""Join the lines that a PDF or OCR broke at the page's edge. Korean breaks inside words too."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from unicodedata import east_asian_width

import numpy as np

from seqdemo.models.layers import sigmoid
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import DEFAULT_THRESHOLD
from seqdemo.proofreader.deciding.judge import judge
from seqdemo.proofreader.gaps.layout import Layout
from seqdemo.proofreader.gaps.names import find_names

MIN_WIDTH = 30  # in Latin letters; a narrower block is a list or a poem
FULL = 0.7  # a line that fills less of its block's width was ended on purpose
UNLIKELY = 0.02
HABITS = {(2, 2): 1.0, (2, 1): 0.5, (1, 2): 0.5}  # a weight, by the characters before and after
LONGEST_NAME = 2_000
_LINE = re.compile(r"([^\r\n]*)(\r\n?|\n|\Z)")
_BEGINS_ITEM = re.compile(
    r"\s*(?:[•●○◦▪■□▶▷◆◇※①-⑳㉠-㉻]|[-*+·ㅇ>]\s|\(?(?:\d{1,2}|[a-z가나다라마바사])\)\s"
    r"|(?:\d{1,2}(?:\.\d{1,2})*|[IVXⅠ-Ⅻ]+|[가나라마바])\.\s|제 ?\d+ ?[편장절조](?:\s|\(|$))"
)
_STANDS_ALONE = re.compile(r"\s*(?:#{1,6}\s|\||```|[-=_*]{3,}\s*$)|.*\S\t")  # headings, tables
_ITEM_AFTER_NA = re.compile(r"\s*다\.\s")
# Only Korean and Chinese break inside a word. Other words and numbers are moved down whole.
_WHOLE = r"[^\W\u1100-\u11ff\u2e80-\ud7ff]"
_NEEDS_SPACE = re.compile(
    rf"""{_WHOLE}[;!?)%]? \n \(?{_WHOLE} | (?!\d){_WHOLE}[,.:] \n \(?{_WHOLE} | \d, \n \d
       | [가-힣][.,?!] \n \.?\w  # after a sentence or clause
       | [a-z]/ \n [가-힣]       # or it would become part of the URL""",
    re.VERBOSE,
)
# But a number with signs inside, or an address, is cut wherever the line ends.
_NUMBER = re.compile(
    r"""(?<![\d,.:-])
        (?: [1-9]\d{0,2} (?:,\d{3})+ (?:\.\d+)?                       # 1,250,000
          | (?:0\d{1,3}|\+\d{1,3}-\d{1,2}) [-.] \d{3,4} [-.] \d{4}     # 010-1234-5678
          | 1\d{3}-\d{4} | \d{4}-\d\d-\d\d | \d\d?(?::\d\d)+ | \d+(?:\.\d+)+(?!\.) )
        (?!\d|[,.:-]\d)""",
    re.VERBOSE,
)
_LIST_OF_NUMBERS = re.compile(r"\d+,[1-9]\d\d,?")  # 120, 350
_NEW_ADDRESS = re.compile(r"https?:|www\.|[A-Za-z]:\\|[\w.+-]+@")
_MORE_ADDRESS = re.compile(r"\S*[\\/_=&?#%@][\w%]|\S*\w\.[a-z]{2}|[a-z0-9.:/-][!-~]*+(?! [A-Za-z])")


def unwrap(text: str, tagger: Tagger) -> str:
    paragraphs = _paragraphs([(line[1], line[2]) for line in _LINE.finditer(text)])
    joined = []
    for start in range(0, len(paragraphs), 400):  # a few at a time, to bound the memory
        joined += _join(paragraphs[start : start + 400], tagger)
    return "".join(joined)


def _paragraphs(lines: list[tuple[str, str]]) -> list[list[tuple[str, str]]]:
    """Group (line, its line end) pairs."""
    paragraphs: list[list[tuple[str, str]]] = []
    for _, group in groupby(lines, lambda line: bool(line[0].strip())):
        block = list(group)
        widths = [_width(line) for line, _ in block]
        # Some programs wrap by width, and others by the count of characters.
        is_full = _are_full(widths) | _are_full([len(line.rstrip()) for line, _ in block])
        for n, line in enumerate(block):
            is_broken = n > 0 and is_full[n - 1] and widths[n - 1] >= MIN_WIDTH
            if not (is_broken and _continues(paragraphs[-1], line[0])):
                paragraphs.append([])
            paragraphs[-1].append(line)
    return paragraphs


def _are_full(sizes: list[int]) -> np.ndarray:
    # The upper quartile: one overlong line, such as a URL, must not set the measure.
    return np.array(sizes) >= FULL * sorted(sizes)[len(sizes) * 3 // 4]


def _continues(paragraph: list[tuple[str, str]], line: str) -> bool:
    first, last = paragraph[0][0], paragraph[-1][0]
    if _STANDS_ALONE.match(last) or _STANDS_ALONE.match(line):
        return False
    # 다. is a list's third mark, but more often the end of the sentence above.
    if _BEGINS_ITEM.match(line) or (_ITEM_AFTER_NA.match(line) and first.lstrip()[:2] == "나."):
        return False
    starts_indented = _indent(line) > _indent(last) + 1
    return not starts_indented or bool(_BEGINS_ITEM.match(first))  # an item's text hangs


def _join(paragraphs: list[list[tuple[str, str]]], tagger: Tagger) -> list[str]:
    """The network reads each paragraph whole, with the typed spaces beside each break known."""
    breaks, solid = [], ""
    for paragraph in (p for p in paragraphs if len(p) > 1):
        for line, _ in paragraph[:-1]:
            solid += line.strip()
            breaks.append(len(solid))
        solid += paragraph[-1][0].strip() + "\n"
    chances = iter(_chances_at(Layout(solid), np.array(breaks, np.int64), tagger))

    joined = []
    for paragraph in paragraphs:
        lines = [line for line, _ in paragraph]
        spaces = _breaks_with_space(lines, [next(chances) for _ in lines[1:]])
        pieces = lines[:1]
        for line, has_space in zip(lines[1:], spaces, strict=True):
            pieces[-1] = pieces[-1].rstrip()
            pieces += [" " if has_space else "", line.lstrip()]
        joined.append("".join(pieces) + paragraph[-1][1])
    return joined


def _breaks_with_space(lines: list[str], chances: list[float]) -> Iterator[bool]:
    """The network decides each break of a paragraph, helped by the way it was wrapped."""
    pairs = list(pairwise(lines))
    at_edge = [above.endswith(" ") or _indent(below) == 1 for above, below in pairs]
    # A space left at a line's edge tells something only if other lines have none.
    edges_tell = any(at_edge) and not all(at_edge)
    between_words = len(chances) > 3 and min(chances) > UNLIKELY
    for (above, below), chance, has_space in zip(pairs, chances, at_edge, strict=True):
        if edges_tell:
            threshold = UNLIKELY if has_space else 1 - UNLIKELY
        else:
            threshold = UNLIKELY if between_words else DEFAULT_THRESHOLD
        above, below = above.rstrip(), below.lstrip()
        if not (edges_tell and has_space) and _is_cut_in_two(above, below):
            yield False
        else:
            yield chance > threshold or bool(_NEEDS_SPACE.search(f"{above[-2:]}\n{below[:2]}"))


def _is_cut_in_two(above: str, below: str) -> bool:
    """Whether the break lies inside a number, a URL, an e-mail address or a path."""
    left, right = above.split()[-1][-LONGEST_NAME:], below.split()[0][:LONGEST_NAME]
    joined, at = left + right, len(left)
    for number in _NUMBER.finditer(joined):
        if number.start() < at < number.end():
            halves = joined[number.start() : at], joined[at : number.end()]
            is_list = left[-1] == "," and _LIST_OF_NUMBERS.fullmatch(joined)
            return not (is_list or all(map(_is_number, halves)))  # 표 1, and then 2,500원
    names = find_names(f" {joined}", np.zeros(len(joined) + 2, bool), [])
    start = next((start - 1 for start, end in names if start - 1 < at < end - 1), None)
    if start is None or not _MORE_ADDRESS.match(below):
        return False
    # One that begins below would swallow the word above.
    is_begun = re.search(r"[\\/_@]|www\.|[A-Za-z0-9][.-]$", left) or re.fullmatch(
        "[a-z]{1,5}:?|[A-Z]:", left
    )
    is_new = _NEW_ADDRESS.match(right) and (left[-1] not in "._-" or "@" not in right)
    return bool(is_begun and not is_new)


def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) or (text.isdecimal() and text[0] != "0")


def _chances_at(layout: Layout, positions: np.ndarray, tagger: Tagger) -> list[float]:
    """The chance of a space at each position, by the spacer, the judge and the gaps around."""
    if not len(positions) or not len(layout) or not tagger.settings.is_korean:
        return [1.0] * len(positions)  # other languages break between words
    gaps = np.searchsorted(layout.positions, positions).clip(max=len(layout) - 2)
    logits = tagger.logits(layout.codes, layout.lines)
    chances = judge().weigh(layout, logits, gaps, lost=True)[0]
    return sigmoid(np.log(chances / (1 - chances)) + _habits_at(layout, gaps)).tolist()


def _habits_at(layout: Layout, gaps: np.ndarray) -> np.ndarray:
    """Logits for a space, by how the text spaces the same characters elsewhere.

    Most breaks that go wrong lie where both spacings are right, and a writer keeps to one.
    """
    is_seen, logits = ~layout.ends_line, np.zeros(len(gaps))
    is_seen[gaps] = False
    for (before, after), weight in HABITS.items():
        keys = np.zeros(len(layout), np.uint64)
        for step in range(1 - before, after + 1):
            keys = keys * np.uint64(65_537) + np.roll(layout.codes, -step).astype(np.uint64)
        distinct, which = np.unique(keys, return_inverse=True)
        apart, joined = (
            np.bincount(which[is_seen & spaced], minlength=len(distinct))[which[gaps]]
            for spaced in (layout.typed, ~layout.typed)
        )
        logits += weight * np.log((apart + 0.5) / (joined + 0.5))
    return logits


def _width(line: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in line.rstrip())


def _indent(line: str) -> int:
    return _width(line) - _width(line.lstrip())
