"""How the reports name a place and put a change."""

import os
from functools import cache
from pathlib import Path

from seqdemo.languages import translate
from seqdemo.proofreader.documents.document import LeftAlone
from seqdemo.proofreader.documents.git import repository_of
from seqdemo.proofreader.documents.prose import CODE, OPAQUE
from seqdemo.proofreader.files import FileChange, SpacedFile

_BLANKS = [*map(chr, range(32)), "\u00a0"]
_SHOWN = str.maketrans({OPAQUE: "…", CODE: "…"} | dict.fromkeys(_BLANKS, " "))


def shown(prose: str) -> str:
    return prose.translate(_SHOWN)


def correction(change: FileChange) -> str:
    before, after = shown(change.before), shown(change.after)
    old, new = (" " * change.removed, "") if change.removed else ("", " ")
    return f"{before}{old}{after} → {before}{new}{after}"


def message(change: FileChange) -> str:
    """For a report that has fields of its own for the file, the line and the kind."""
    place = "" if change.line else f"{change.place}: "
    return f"{place}{correction(change)}  {change.explanation}".rstrip()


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
