"""What `--exclude` and the settings' `exclude` leave out. They add up; the command line wins."""

import os
from collections.abc import Iterable
from pathlib import Path

from seqdemo.cli.space.settings import SettingsTree
from seqdemo.proofreader.documents.folders import repository_of
from seqdemo.proofreader.documents.patterns import Patterns, verdict


class Excluded:
    def __init__(self, globs: list[str], named: Iterable[Path], tree: SettingsTree) -> None:
        """A glob counts from the current folder, and from each folder that the user named."""
        self._tree, here = tree, Path.cwd()
        self._by_file: dict[Path, Patterns] = {}
        tops = {here} | {
            path if os.path.isdir(path) else path.parent
            for path in map(_absolute, named)
            if os.path.isdir(path) or not path.is_relative_to(here)
        }
        self._given = [_patterns(top, globs) for top in sorted(tops) if globs]
        self._given += [_patterns(Path(here.anchor), filter(os.path.isabs, globs))]

    def itself(self, path: Path, is_folder: bool) -> bool:
        """For a walk, which has asked about the folders above already."""
        given = verdict(self._given, _absolute(path), is_folder)
        return self._by_settings(path, is_folder) if given is None else given

    def with_its_folders(self, path: Path) -> bool:
        path = _absolute(path)
        top = repository_of(path)
        for step in [*reversed(path.parents), path]:
            is_folder = os.path.isdir(step)
            if top and top.is_relative_to(step):  # settings outside a repository have no say in it
                if verdict(self._given, step, is_folder):
                    return True
            elif self.itself(step, is_folder):
                return True
        return False

    def _by_settings(self, path: Path, is_folder: bool) -> bool:
        folder = Path(os.path.realpath(path.parent))
        files = self._tree.in_folder(folder).files
        for file in files:
            if file.path not in self._by_file:
                self._by_file[file.path] = _patterns(file.path.parent, file.options.exclude or [])
        layers = [self._by_file[file.path] for file in files]
        return bool(verdict(layers, folder / path.name, is_folder))


def _patterns(folder: Path, globs: Iterable[str]) -> Patterns:
    # To git, ./old would match nothing. Shells complete names in that form.
    return Patterns(folder, (glob[1:] if glob.startswith("./") else glob for glob in globs))


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
