"""The settings for each file: those of the folders above it, and over them the command line's."""

import os
from argparse import Namespace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from seqdemo.cli.space.options import SETTINGS, SPACER_SETTINGS
from seqdemo.cli.space.settings_file import SettingsFile, settings_file_in
from seqdemo.proofreader.spacer import Spacer
from seqdemo.proofreader.words import WordList
from seqdemo.textfiles import check_encoding


class Settings:
    """An option that is None here wasn't set anywhere."""

    def __init__(self, args: Namespace, files: tuple[SettingsFile, ...] = ()) -> None:
        self.files = files  # the outermost first
        self.options = Namespace(**{_name(key): None for key in SETTINGS})
        for layer in [*(file.options for file in files), args]:
            if layer.column or layer.all_columns:  # the two are one choice
                self.options.column = self.options.all_columns = None
            vars(self.options).update(_given(layer, SETTINGS))

    @cached_property
    def for_spacer(self) -> dict[str, Any]:
        words = self.options.words and WordList.read(self.options.words)
        return _given(self.options, SPACER_SETTINGS) | {"words": words}


class SettingsTree:
    """Each settings file is read once, and each model loaded once."""

    def __init__(self, args: Namespace) -> None:
        args.encoding = args.encoding and check_encoding(args.encoding)
        self._args, self._of_command_line = args, Settings(args)
        self._by_folder: dict[Path, Settings] = {}
        self.spacer = cache(Spacer.load)

    def of(self, file: Path) -> Settings:
        """Stdin counts as a file in the current folder."""
        return self.in_folder(Path(os.path.realpath(file.parent)))

    def in_folder(self, folder: Path) -> Settings:
        """`folder` is a real path. The search for settings ends at the top of its repository."""
        if self._args.no_settings:
            return self._of_command_line
        if folder not in self._by_folder:
            is_top = folder == folder.parent or os.path.exists(folder / ".git")
            settings = self._of_command_line if is_top else self.in_folder(folder.parent)
            if file := settings_file_in(folder):
                settings = Settings(self._args, (*settings.files, file))
            self._by_folder[folder] = settings
        return self._by_folder[folder]


def _given(options: Namespace, keys: dict[str, Any]) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in map(_name, keys)}
    return {name: value for name, value in values.items() if value is not None}


def _name(key: str) -> str:
    return key.replace("-", "_")
