"""Patterns as a .gitignore has them, which is also the form of `--exclude`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern


class Patterns:
    """They apply to what lies below `folder`. All paths here are absolute."""

    def __init__(self, folder: Path, lines: Iterable[str]) -> None:
        self._prefix = _spelling(folder).removesuffix("/") + "/"
        self._patterns: list[tuple[GitIgnoreSpecPattern, bool]] = []
        for line in lines:
            only_folders = line.rstrip(" ").endswith("/")
            text = normalize("NFC", line.rstrip(" ")[:-1] if only_folders else line)
            with suppress(ValueError):  # in git too, a malformed pattern matches nothing
                self._patterns.append((GitIgnoreSpecPattern(text), only_folders))

    def verdict(self, path: Path, is_folder: bool) -> bool | None:
        """Whether `path` is left out, by the last pattern that names it. None if none does."""
        name = _spelling(path)
        if not name.startswith(self._prefix):
            return None
        for pattern, only_folders in reversed(self._patterns):
            if pattern.include is None or (only_folders and not is_folder):
                continue
            # A match with a group is for a folder above, which has had a verdict of its own.
            found = pattern.match_file(name.removeprefix(self._prefix))
            if found and found.match.lastindex is None:
                return pattern.include
        return None


def verdict(layers: Sequence[Patterns], path: Path, is_folder: bool) -> bool | None:
    """A later layer overrules an earlier one."""
    verdicts = (layer.verdict(path, is_folder) for layer in reversed(layers))
    return next((one for one in verdicts if one is not None), None)


def _spelling(path: Path) -> str:
    return normalize("NFC", path.as_posix())  # a Mac may store Hangul names as single letters
