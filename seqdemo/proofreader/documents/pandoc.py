"""The blocks of Pandoc, Quarto and R Markdown that CommonMark would misread."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

_MARGIN = r"^[ \t>]*+"  # a table may stand in a list or a quote
_GRID_TABLE = re.compile(rf"{_MARGIN}\+[-=:]++[-=:+]*+ *+\n(?:{_MARGIN}[+|].*+\n?)++", re.M)
# Dashes that mark out the columns, with a row right below them.
_COLUMNS = re.compile(rf"{_MARGIN}(?=.*--)-++(?: ++-++)++ *+\n(?![ \t>]*+$)", re.M)
_BORDER = rf"{_MARGIN}--[- ]*+$"
_TOP = re.compile(rf"(?::::.*\n)*+{_BORDER}", re.M)
_BOTTOM = re.compile(rf"{_BORDER}(?=\n[ \t>]*+(?:$|:::)|\Z)", re.M)
_BLANK_LINE = re.compile(rf"{_MARGIN}$", re.M)
_CHUNK_HEADER = re.compile(r"(?<=```\{).*`.*\}(?=[ \t]*$)", re.M)
_IN_BRACKETS = re.compile(r"\[(?<!\[\[)([^\[\]\n]++)\](?![(\[])")


def aligned_tables(
    source: str, start: int, end: int, code_blocks: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Those in which a cell is known by its column, so that a space would move text out of it."""
    text = source[start:end].replace("\r\n", " \n").replace("\r", "\n")  # of the same length
    if "+-" in text or "+:" in text or "+=" in text:
        yield from ((start + it.start(), start + it.end()) for it in _GRID_TABLE.finditer(text))
    if "- " not in text or not (found := list(_COLUMNS.finditer(text))):
        return
    blanks = [-1, *(line.end() for line in _BLANK_LINE.finditer(text)), len(text)]
    bottoms = [line.end() for line in _BOTTOM.finditer(text)]
    for columns in found:
        code = bisect_right(code_blocks, (start + columns.start(), end))
        if code and start + columns.start() < code_blocks[code - 1][1]:
            continue
        below = bisect_left(blanks, columns.start())
        first, last = blanks[below - 1] + 1, blanks[below]
        # Between a border above and one below, blank lines only part the rows.
        bottom = bisect_left(bottoms, columns.end())
        if _TOP.match(text, first) and bottom < len(bottoms):
            last = bottoms[bottom]
        yield start + first, start + last


def with_plain_chunk_headers(text: str) -> str:
    """knitr allows backticks in ```{r, fig.cap="`x`"}. To CommonMark, that would open no code."""
    return _CHUNK_HEADER.sub(lambda header: header[0].replace("`", "'"), text)


def heading_references(source: str, headings: list[str]) -> list[re.Match[str]]:
    """A heading's words in brackets are a link to it."""
    titles = {heading.partition("{")[0].strip().lower() for heading in headings}
    return [found for found in _IN_BRACKETS.finditer(source) if found[1].lower() in titles]
