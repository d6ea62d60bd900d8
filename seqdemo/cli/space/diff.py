"""What `seqdemo space --diff` prints."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from seqdemo.cli.space.wording import shown
from seqdemo.proofreader.documents.document import Document, TextDocument
from seqdemo.proofreader.documents.prose import spliced
from seqdemo.proofreader.files import SpacedFile
from seqdemo.terminal import as_text

CONTEXT = 3  # lines
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def diff(original: Document, result: SpacedFile) -> Iterator[str]:
    if not result.changed:
        return
    name = _quoted(result.name)
    yield f"--- {name}\n+++ {name}\n"
    if isinstance(original, TextDocument):
        new = result.data.decode(original.encoding)
        yield from _hunks(_LINE.findall(original.source), _LINE.findall(new))
    else:
        yield from _passages(result)


def _quoted(name: str) -> str:
    """As git and patch read a name with a line end or the like in it."""
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda match: f"\\{ord(match[0]):03o}", name)
    return f'"{escaped}"' if re.search(r'[\x00-\x1f\x7f"]', name) else name


def _passages(result: SpacedFile) -> Iterator[str]:
    """A zipped file has no lines to compare, so each changed passage stands under its place."""
    text, edits = result.document.text, result.spaced.edits[result.made]
    ends = [match.start() for match in re.finditer(r"\n|\Z", text)]
    passages = np.searchsorted(ends, edits[:, 0]).tolist()
    rows = zip(passages, edits.tolist(), result.document.places(edits), strict=True)
    for passage, group in groupby(rows, key=lambda row: row[0]):
        _, own, places = zip(*group, strict=True)
        start, end = ends[passage - 1] + 1, ends[passage]
        new = spliced(text, ((at, at + n, "" if n else " ") for at, n in own), start, end)
        lines = [f"@@ {places[0]} @@", f"-{shown(text[start:end])}", f"+{shown(new)}"]
        yield from (f"{as_text(line)}\n" for line in lines)


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """A unified diff. difflib would take quadratic time to find what `_groups` knows."""
    groups = list(_groups(old, new))
    changed = [old[a] != new[b] for a, b in groups]
    is_shown = [any(changed[max(i - CONTEXT, 0) : i + CONTEXT + 1]) for i in range(len(groups))]
    for in_hunk, members in groupby(range(len(groups)), key=is_shown.__getitem__):
        if not in_hunk:
            continue
        numbers = list(members)
        (a, b), (last_a, last_b) = groups[numbers[0]], groups[numbers[-1]]
        old_count, new_count = last_a.stop - a.start, last_b.stop - b.start
        yield f"@@ -{a.start + 1},{old_count} +{b.start + 1},{new_count} @@\n"
        for differs, run in groupby(numbers, key=changed.__getitem__):
            olds, news = zip(*(groups[i] for i in run), strict=True)
            yield from _marked("-" if differs else " ", old[olds[0].start : olds[-1].stop])
            yield from _marked("+", new[news[0].start : news[-1].stop] if differs else [])


def _groups(old: list[str], new: list[str]) -> Iterator[tuple[slice, slice]]:
    """Each new line, with the old lines that it was made from: several, if they were unwrapped."""
    end = 0
    for number, line in enumerate(new):
        start, end = end, end + 1
        if len(old) > len(new):
            missing = _ink(line) - _ink(old[start])
            while missing > 0:
                missing, end = missing - _ink(old[end]), end + 1
        yield slice(start, end), slice(number, number + 1)


def _ink(line: str) -> int:
    return sum(map(len, line.split()))


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")
