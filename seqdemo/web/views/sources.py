"""The code behind a stage of the drawing, and the tutorials. Both travel inside the view."""

import base64
import functools
import inspect
import textwrap
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from seqdemo.store.package import PACKAGE, tutorial_files


class Source(NamedTuple):
    name: str
    path: str  # from the repository's root. A visitor shouldn't learn where that lies
    first_line: int
    lines: list[str]

    @property
    def as_link(self) -> str:
        text = "\n".join([*self.lines, ""])
        return "data:text/x-python;base64," + base64.b64encode(text.encode()).decode()


def source_of(function: Any) -> Source:
    return _read(getattr(function, "__code__", function))


@functools.cache
def _read(code: CodeType) -> Source:
    file, root = Path(code.co_filename).resolve(), PACKAGE.resolve().parent
    path = file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name
    lines, first = inspect.getsourcelines(code)
    return Source(code.co_qualname, path, first, textwrap.dedent("".join(lines)).splitlines())


@functools.cache
def tutorial(name: str) -> Source:
    """It has no lines where only the package is installed, without its repository."""
    path = f"train/tutorials/{name}.py"
    file = tutorial_files().get(path)
    return Source(name, path, 1, file.read_text("utf-8").splitlines() if file else [])
