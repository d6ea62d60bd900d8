"""Adding to a project's word list. Where it has none, one is made, and named in its settings."""

import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from seqdemo.cli.space.options import check_of
from seqdemo.cli.space.settings import SettingsTree
from seqdemo.errors import InputError
from seqdemo.proofreader.documents.formats import refusal
from seqdemo.proofreader.documents.git import repository_of
from seqdemo.proofreader.documents.prose import LINE_END
from seqdemo.proofreader.documents.saving import write_atomically
from seqdemo.textfiles import BOM, decode

NEW_LIST = "seqdemo-words.txt"
SETTING = f'words = "{NEW_LIST}"'
_OUR_TABLE = re.compile(r"^[\ufeff \t]*\[ *tool *\. *seqdemo *\].*?(?=\r?$)", re.MULTILINE)


def keep(entry: str, document: Path, workspace: Path | None) -> None:
    folder, settings = document.parent.resolve(), SettingsTree(check_of(document)).of(document)
    outermost = settings.files[0].path if settings.files else None
    in_workspace = workspace if workspace and folder.is_relative_to(workspace) else folder
    top = repository_of(folder) or (outermost.parent if outermost else in_workspace)
    if settings.options.words:
        _edit(settings.options.words, top, entry, _with_line)
        return
    # A new seqdemo.toml would hide the settings of a pyproject.toml beside it.
    file = outermost or top / "seqdemo.toml"
    _edit(file.parent / NEW_LIST, top, entry, _with_line)
    _edit(file, top, SETTING, _with_line if file.stem == "seqdemo" else _with_line_in_table)


def _edit(path: Path, top: Path, line: str, add: Callable[[str, str], str]) -> None:
    """Only add to the file, in its own encoding, or else leave it to the user."""
    by_hand = InputError("Add the line “{line}” to {name} by hand.", line=line, name=path)
    # Settings and links may come with a stranger's repository, and could point anywhere.
    real = Path(os.path.realpath(path))
    is_inside = real.is_relative_to(top) and ".git" not in real.relative_to(top).parts
    if not is_inside or (refusal(real.name) and line != SETTING):
        raise by_hand
    old = path.read_bytes() if path.exists() else None
    told = "utf-8" if path.suffix == ".toml" else None
    text, encoding = decode(old or b"", path.name, told)
    new_text = add(text, line)
    new = new_text.encode(encoding, "replace")
    is_exact = text.encode(encoding, "replace") == (old or b"")
    if not is_exact or line not in new_text or decode(new, path.name, told)[0] != new_text:
        raise by_hand
    write_atomically(path, new, only_over=() if old is None else (old,))


def _line_end(text: str) -> str:
    return [*LINE_END.findall(text), "\n"][0]


def _with_line(text: str, line: str) -> str:
    lines = text.removeprefix(BOM).splitlines()
    if line in lines:
        return text
    is_open = lines and not text.endswith(("\r", "\n"))
    return text + (_line_end(text) if is_open else "") + line + _line_end(text)


def _with_line_in_table(text: str, line: str) -> str:
    """TOML has other ways to write a table. With those, the text stays as it is."""
    new = _OUR_TABLE.sub(lambda header: header[0] + _line_end(text) + line, text, count=1)
    return new if "words" in tomllib.loads(new.removeprefix(BOM))["tool"]["seqdemo"] else text
