"""The settings for each file: those of the folders above it, and over them the command line's.

A folder's are in seqdemo.toml, or under [tool.seqdemo] in pyproject.toml. That file may come
with a stranger's repository, so it can't have a file written or a model downloaded.
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, NoReturn

from seqdemo.cli.space.options import SETTINGS, SPACER_SETTINGS, add_options
from seqdemo.errors import InputError
from seqdemo.proofreader.deciding.words import WordList
from seqdemo.proofreader.spacer import Spacer
from seqdemo.store.find import BUNDLED
from seqdemo.terminal import note
from seqdemo.textfiles import check_encoding, read_text

_TYPES = {bool: "true or false", float: "a number", str: "a string", list: "a list of strings"}


class SettingsFile(NamedTuple):
    path: Path
    options: Namespace  # as if they had been given on the command line


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message.replace("argument --", ""))


def settings_file_in(folder: Path) -> SettingsFile | None:
    for path in (folder / "seqdemo.toml", folder / "pyproject.toml"):
        # Most projects' pyproject.toml is none of our business, even if it is malformed.
        if os.path.isfile(path) and (path.stem == "seqdemo" or b"seqdemo" in path.read_bytes()):
            try:
                if (table := _table(path)) is not None:
                    return SettingsFile(path, _options(table, folder))
            except ValueError as error:  # ours, or tomllib's
                raise InputError("{path}: {cause}", path=path, cause=error) from None
    return None


def _table(path: Path) -> dict[str, Any] | None:
    import tomllib

    table: Any = tomllib.loads(read_text(path, "utf-8"))
    if path.stem == "pyproject":
        tools = table.get("tool")
        table = tools.get("seqdemo") if isinstance(tools, dict) else None
    if not isinstance(table, dict | None):
        raise InputError("tool.seqdemo must be a table.")
    return table


def _options(table: dict[str, Any], folder: Path) -> Namespace:
    """The command's own parser checks the values, so both take the same ones."""
    parser = _Parser()
    add_options(parser)
    options = parser.parse_args([word for item in table.items() for word in _as_arguments(*item)])
    # `false` and `[]` can't be said in arguments, but they too overrule a file further up.
    for key, value in table.items():
        if value is False or value == []:
            setattr(options, key.replace("-", "_"), value)
    _check(options)
    if options.words:
        options.words = _beside(folder, table["words"])
        if not os.path.isfile(options.words):
            raise InputError("words: there is no file {name}.", name=options.words)
    if options.model is not None and options.model not in BUNDLED:
        options.model = _beside(folder, options.model)  # a Path is never taken for a Hub repo
        if not os.path.isdir(options.model):
            raise InputError(
                "model: there is no folder {name}. A Hub repo can be named only with --model.",
                name=options.model,
            )
    return options


def _check(options: Namespace) -> None:
    options.encoding = options.encoding and check_encoding(options.encoding)
    if options.keep_spaces and options.reset_spaces:
        raise InputError("Typed spaces can be kept or reset, but not both.")


def _as_arguments(key: str, value: object) -> Iterator[str]:
    if key not in SETTINGS:
        raise InputError(
            "{key!r} can't be set here. The settings are: {keys}.",
            key=key,
            keys=", ".join(sorted(SETTINGS)),
        )
    if not _is_of_type(value, SETTINGS[key]):
        raise InputError("{key} must be {type}.", key=key, type=_TYPES[SETTINGS[key]])
    if value is True:
        yield f"--{key}"
    elif value is not False:
        yield from (f"--{key}={item}" for item in (value if isinstance(value, list) else [value]))


def _is_of_type(value: object, kind: type) -> bool:
    if isinstance(value, list) and not all(isinstance(item, str) for item in value):
        return False
    return type(value) is kind or (kind is float and type(value) is int)


def _beside(folder: Path, name: str) -> Path:
    if PureWindowsPath(name).anchor:  # //host/share would be on the network
        raise InputError("{name} must be a path from this file's folder.", name=name)
    return folder / name


class Settings:
    """An option that is None here wasn't set anywhere."""

    def __init__(self, args: Namespace, files: tuple[SettingsFile, ...] = ()) -> None:
        self.files = files  # the outermost first
        self.options = Namespace(**{_name(key): None for key in SETTINGS})
        for layer in [*(file.options for file in files), args]:
            if layer.column or layer.all_columns:  # the two are one choice
                self.options.column = self.options.all_columns = None
            if layer.keep_spaces or layer.reset_spaces:  # and so are these
                self.options.keep_spaces = self.options.reset_spaces = None
            vars(self.options).update(_given(layer, SETTINGS))

    @cached_property
    def for_spacer(self) -> dict[str, Any]:
        words = self.options.words and WordList.read(self.options.words)
        return _given(self.options, SPACER_SETTINGS) | {"words": words}

    @property
    def for_reader(self) -> dict[str, Any]:
        """Options of `documents.read`."""
        given = _given(self.options, ["encoding", "all-columns"])
        return given | {"columns": self.options.column or ()}


class SettingsTree:
    """Each settings file is read once, and each model loaded once."""

    def __init__(self, args: Namespace) -> None:
        _check(args)
        self._args, self._of_command_line = args, Settings(args)
        self._by_folder: dict[Path, Settings] = {}
        self.spacer = cache(self._load_spacer)

    def _load_spacer(self, model: str | Path | None) -> Spacer:
        spacer = Spacer.load(model)
        if not (spacer.is_korean or self._args.reset_spaces):
            note("Lines that have a space, or may be one word, stay unless --reset-spaces is set.")
        return spacer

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


def _given(options: Namespace, keys: Iterable[str]) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in map(_name, keys)}
    return {name: value for name, value in values.items() if value is not None}


def _name(key: str) -> str:
    return key.replace("-", "_")
