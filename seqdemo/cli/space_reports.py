"""What `seqdemo space` prints for --check, --json and --diff."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import numpy as np

from seqdemo.documents.document import Document, TextDocument
from seqdemo.documents.prose import OPAQUE, spliced
from seqdemo.spacing.files import SpacedFile, explanation

CONTEXT = 3  # lines of a diff
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_SHOWN = str.maketrans({OPAQUE: "…", "\u00a0": " "} | dict.fromkeys(map(chr, range(32)), " "))

Records = Iterable[dict[str, Any]]


def findings(result: SpacedFile) -> Iterator[str]:
    """A line for each change, in the form that editors and CI services link to its place."""
    for change in result.changes:
        place = f"{change.line}:{change.column}" if change.line else f" {change.place}"
        before, after = change.before.translate(_SHOWN), change.after.translate(_SHOWN)
        old, new = (" " * change.removed, "") if change.removed else ("", " ")
        why = " ".join(filter(None, [change.kind and f"[{change.kind}]", explanation(change)]))
        line = f"{result.name}:{place}: {before}{old}{after} → {before}{new}{after}  {why}"
        yield line.rstrip() + "\n"


def records(result: SpacedFile) -> Records:
    for change in result.changes:
        yield {
            "file": result.name,
            "place": change.place,
            "line": change.line,
            "column": change.column,
            "action": "remove" if change.removed else "add",
            "before": change.before.translate(_SHOWN),
            "after": change.after.translate(_SHOWN),
            "confidence": round(change.confidence, 4),
            "kind": change.kind,
            "reason": change.reason,
            "example": change.example,
            "article": change.article,
            "decided_by": change.decided_by,
        }


@contextmanager
def json_array(wanted: bool) -> Iterator[Callable[[Records], None]]:
    """Print one array for all files, an item a line, as the items come."""
    separator = "["

    def print_items(items: Records) -> None:
        nonlocal separator
        for item in items:
            print(separator, json.dumps(item, ensure_ascii=False), sep="\n", end="")
            separator = ","

    yield print_items
    if wanted:
        print("[]" if separator == "[" else "\n]")


def diff(original: Document, result: SpacedFile) -> Iterator[str]:
    if not result.changed:
        return
    yield f"--- {result.name}\n+++ {result.name}\n"
    if isinstance(original, TextDocument):
        new = result.data.decode(original.encoding)
        yield from _hunks(_LINE.findall(original.source), _LINE.findall(new))
    else:
        yield from _passages(result)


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
        yield f"@@ {places[0]} @@\n-{text[start:end].translate(_SHOWN)}\n+{new.translate(_SHOWN)}\n"


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """A unified diff. difflib would take quadratic time to find what `_groups` knows."""
    groups = list(_groups(old, new))
    changed = [old[a] != new[b] for a, b in groups]
    is_shown = [any(changed[max(i - CONTEXT, 0) : i + CONTEXT + 1]) for i in range(len(groups))]
    for shown, members in groupby(range(len(groups)), key=is_shown.__getitem__):
        if not shown:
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
