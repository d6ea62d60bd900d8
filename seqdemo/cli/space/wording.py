"""How the reports name a place and put a change."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from seqdemo.languages import translate
from seqdemo.proofreader.documents.document import LeftAlone
from seqdemo.proofreader.documents.git import repository_of
from seqdemo.proofreader.documents.prose import CODE, OPAQUE, spliced
from seqdemo.proofreader.files import FileChange, SpacedFile

_BLANKS = [*map(chr, range(32)), "\u00a0"]
_BLANK = re.compile(r"\s")
_SHOWN = str.maketrans({OPAQUE: "…", CODE: "…"} | dict.fromkeys(_BLANKS, " "))


def shown(prose: str) -> str:
    return prose.translate(_SHOWN)


def by_word(result: SpacedFile) -> Iterator[list[FileChange]]:
    """The changes in each typed word. They are one finding, so that it shows the word all fixed."""
    text, word = result.document.text, list[FileChange]()
    for change in result.changes:
        if word:
            last = word[-1]
            is_apart = _BLANK.search(text, last.position + last.removed, change.position)
            if is_apart or change.line != last.line:
                yield word
                word = []
        word.append(change)
    if word:
        yield word


def correction(result: SpacedFile, word: list[FileChange]) -> str:
    text, first, last = result.document.text, word[0], word[-1]
    start, end = first.position, last.position + last.removed
    edits = ((one.position, one.position + one.removed, "" if one.removed else " ") for one in word)
    old, new = text[start:end], spliced(text, edits, start, end)
    return shown(f"{first.before}{old}{last.after} → {first.before}{new}{last.after}")


def message(result: SpacedFile, word: list[FileChange], *, with_kinds: bool = False) -> str:
    """The correction, and each of its reasons once."""
    reasons = (
        f"[{change.kind}] {change.explanation}"
        if with_kinds and change.kind
        else change.explanation
        for change in word
    )
    return "  ".join([correction(result, word), *filter(None, dict.fromkeys(reasons))]).rstrip()


def location(name: str, line: int | None, column: int | None, place: str) -> str:
    """In the form that editors and CI services link to its place."""
    # GitHub's runner would take a line that begins with :: for a command.
    name = f"./{name}" if name.lstrip().startswith("::") else name
    return f"{name}:{line}:{column}" if line else f"{name}: {place}"


def left_alone_note(result: SpacedFile, left: LeftAlone) -> str:
    where = location(result.name, left.place.line, left.place.column, str(left.place))
    what = translate("“{text}” is left as it is.", result.language, text=shown(left.text))
    return f"note: {where}: {what} {left.reason}"


def path_in_repository(result: SpacedFile) -> Path:
    """CI services look for a file from the top of the repository, wherever the command ran."""
    top = _repository(Path.cwd())
    if top and result.origin:
        path = Path(os.path.realpath(result.origin.path))
        if path.is_relative_to(top):
            return path.relative_to(top)
    return Path(result.name)


_repository = cache(repository_of)
