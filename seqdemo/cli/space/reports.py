"""What a run prints on stdout, a class a form. Each yields text as the files are done."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from seqdemo.cli.space.wording import by_word, location, message, path_in_repository, shown
from seqdemo.proofreader.documents.document import TextDocument
from seqdemo.proofreader.documents.prose import spliced
from seqdemo.proofreader.files import FileChange, SpacedFile
from seqdemo.terminal import as_text

# As GitHub's runner unescapes a workflow command's message, and its properties.
_IN_MESSAGE = {ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n"}
_IN_PROPERTY = {ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n:,"}

CONTEXT = 3  # lines
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Report:
    """As it stands, it prints nothing."""

    def start(self) -> Iterable[str]:
        return ()

    def file(self, result: SpacedFile) -> Iterable[str]:
        return ()

    def error(self, cause: str) -> Iterable[str]:
        """Stderr has it already."""
        return ()

    def end(self) -> Iterable[str]:
        return ()


class Findings(Report):
    def file(self, result: SpacedFile) -> Iterator[str]:
        for word in by_word(result):
            where = location(result.name, word[0].line, word[0].column, word[0].place)
            yield as_text(f"{where}: {message(result, word, with_kinds=True)}") + "\n"


class Annotations(Report):
    """Workflow commands, which GitHub Actions shows beside the lines of a pull request."""

    def __init__(self, level: str) -> None:
        self._level = level

    def file(self, result: SpacedFile) -> Iterator[str]:
        name = path_in_repository(result).as_posix()
        for word in by_word(result):
            first = word[0]
            title = f"seqdemo: {first.kind or 'spacing'}"
            properties = {"file": name, "line": first.line, "col": first.column, "title": title}
            # GitHub shows only ten of a step's annotations, and its log hides their properties.
            where = location(name, first.line, first.column, first.place)
            yield _command(self._level, properties, f"{where}: {message(result, word)}")

    def error(self, cause: str) -> Iterator[str]:
        yield _command("error", {"title": "seqdemo"}, cause)


def _command(name: str, properties: dict[str, Any], text: str) -> str:
    listed = ",".join(
        f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items() if value
    )
    return as_text(f"::{name} {listed}::{text.translate(_IN_MESSAGE)}") + "\n"


class Json(Report):
    """One array for all files, an item a line."""

    def __init__(self) -> None:
        self._has_items = False

    def start(self) -> Iterator[str]:
        yield "["

    def file(self, result: SpacedFile) -> Iterator[str]:
        yield from self.items(_record(result.name, one) for one in result.changes)
        # With actions of their own, so that no reader takes one for a change to make.
        yield from self.items(_record(result.name, one, "suggest-") for one in result.suggestions)

    def items(self, items: Iterable[object]) -> Iterator[str]:
        for item in items:
            yield f"{',' * self._has_items}\n{as_json(item)}"
            self._has_items = True

    def end(self) -> Iterator[str]:
        yield "\n]\n" if self._has_items else "]\n"


def as_json(value: object) -> str:
    return as_text(json.dumps(value, ensure_ascii=False))  # whose escapes are JSON's too


def _record(name: str, change: FileChange, prefix: str = "") -> dict[str, Any]:
    return {
        "file": name,
        "place": change.place,
        "line": change.line,
        "column": change.column,
        "action": prefix + ("remove" if change.removed else "add"),
        "removed": change.removed,
        "before": shown(change.before),
        "after": shown(change.after),
        "confidence": round(change.confidence, 4),
        "kind": change.kind,
        "reason": change.reason,
        "example": change.example,
        "article": change.article,
        "word": change.word,
        "decided_by": change.decided_by,
    }


class Diff(Report):
    def file(self, result: SpacedFile) -> Iterator[str]:
        if not result.changed:
            return
        name, original = _quoted(result.name), result.original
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
