"""What a run prints on stdout, a class a form. Each yields text as the files are done."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from seqdemo.cli.space.diff import diff
from seqdemo.cli.space.wording import correction, location, message, path_in_repository, shown
from seqdemo.proofreader.documents.document import Document
from seqdemo.proofreader.files import FileChange, SpacedFile
from seqdemo.terminal import as_text

# As GitHub's runner unescapes a workflow command's message, and its properties.
_IN_MESSAGE = {ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n"}
_IN_PROPERTY = {ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n:,"}


class Report:
    """As it stands, it prints nothing."""

    def start(self) -> Iterable[str]:
        return ()

    def file(self, original: Document, result: SpacedFile) -> Iterable[str]:
        return ()

    def error(self, cause: str) -> Iterable[str]:
        """Stderr has it already."""
        return ()

    def end(self) -> Iterable[str]:
        return ()


class Findings(Report):
    def file(self, original: Document, result: SpacedFile) -> Iterator[str]:
        for change in result.changes:
            where = location(result.name, change.line, change.column, change.place)
            kind = f"[{change.kind}] " if change.kind else ""
            line = f"{where}: {correction(change)}  {kind}{change.explanation}"
            yield as_text(line.rstrip()) + "\n"


class Diff(Report):
    def file(self, original: Document, result: SpacedFile) -> Iterator[str]:
        return diff(original, result)


class Annotations(Report):
    """Workflow commands, which GitHub Actions shows beside the lines of a pull request."""

    def __init__(self, level: str) -> None:
        self._level = level

    def file(self, original: Document, result: SpacedFile) -> Iterator[str]:
        name = path_in_repository(result).as_posix()
        for change in result.changes:
            title = f"seqdemo: {change.kind or 'spacing'}"
            properties = {"file": name, "line": change.line, "col": change.column, "title": title}
            yield _command(self._level, properties, message(change))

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

    def file(self, original: Document, result: SpacedFile) -> Iterator[str]:
        return self.items(_record(result.name, change) for change in result.changes)

    def items(self, items: Iterable[object]) -> Iterator[str]:
        for item in items:
            yield f"{',' * self._has_items}\n{as_json(item)}"
            self._has_items = True

    def end(self) -> Iterator[str]:
        yield "\n]\n" if self._has_items else "]\n"


def as_json(value: object) -> str:
    return as_text(json.dumps(value, ensure_ascii=False))  # whose escapes are JSON's too


def _record(name: str, change: FileChange) -> dict[str, Any]:
    return {
        "file": name,
        "place": change.place,
        "line": change.line,
        "column": change.column,
        "action": "remove" if change.removed else "add",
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
