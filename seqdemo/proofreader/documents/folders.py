"""Which files in a folder are documents. Patterns are as in a .gitignore, and in `--exclude`."""

import fnmatch
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from seqdemo.proofreader.documents.formats import EXTENSIONS, refusal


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


def _any_of(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs.split())), re.IGNORECASE)


# Hidden things, Office's lock files, and what was installed or generated.
_NOT_ENTERED = _any_of(
    ".* ~$* node_modules bower_components site-packages __pycache__ __MACOSX CMakeFiles "
    "*.egg-info *.dist-info"
)
# They have a document's extension, or none, but programs read them, or their wording is fixed.
_NOT_PROSE = _any_of(
    "CMakeLists.txt CMakeCache.txt conanfile.txt meson_options.txt compile_flags.txt "
    "*requirements*.txt *constraints*.txt runtime.txt packages.txt apt.txt entry_points.txt "
    "robots.txt ads.txt app-ads.txt security.txt *sums.txt vocab.txt merges.txt *stopwords*.txt "
    "package.json composer.json deno.json [jt]sconfig*.json vocab*.json tokenizer*.json "
    "*.lock *[-.]lock.json npm-shrinkwrap.json go.mod go.sum "
    "Gemfile Rakefile Pipfile Procfile Jenkinsfile Vagrantfile Containerfile CODEOWNERS "
    "LICEN[CS]E LICEN[CS]E.* LICEN[CS]E-*.txt COPYING COPYING.*"
)


def walk(
    folder: Path, is_excluded: Callable[[Path, bool], bool], on_error: Callable[[OSError], None]
) -> Iterator[Path]:
    """Its files in order of name, but for those that git ignores. `is_excluded(path, is_folder)`.

    Links are not followed: they could lead out of the folder, or to one file twice.
    """

    def files(folder: Path, real: Path, ignores: list[Patterns] | None) -> Iterator[Path]:
        try:
            ignores = _ignores_in(real, _ignores_above(real) if ignores is None else ignores)
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            on_error(error)
            return
        for entry in entries:
            path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
            if _NOT_ENTERED.match(entry.name) or verdict(ignores, real / entry.name, is_folder):
                continue
            if is_folder and not is_excluded(path, True):
                yield from files(path, real / entry.name, ignores)
            elif entry.is_file(follow_symlinks=False) and not is_excluded(path, False):
                yield path

    return files(folder, folder.resolve(), None)


def is_document(path: Path, format: str | None) -> bool:
    """An unknown extension could be anything, so it counts only if the user named the format."""
    if is_not_prose(path):
        return False
    known = EXTENSIONS.get(path.suffix.lower())
    if format is None:
        return known is not None
    return known == format or (known is None and refusal(path.name) is None)


def is_not_prose(path: Path) -> bool:
    is_for_pip = path.suffix == ".txt" and path.parent.name == "requirements"
    return is_for_pip or bool(_NOT_PROSE.match(path.name))


def repository_of(folder: Path) -> Path | None:
    """The top of the git repository that holds `folder`, which is absolute."""
    return next(filter(_is_repository, [folder, *folder.parents]), None)


def _is_repository(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def _ignores_above(folder: Path) -> list[Patterns]:
    top = repository_of(folder)
    ignores: list[Patterns] = []
    if top:
        for name in folder.relative_to(top).parts:
            ignores = _ignores_in(top, ignores)
            top /= name
            if verdict(ignores, top, True):
                ignores = []  # the user asked for what is in an ignored folder
    return ignores


def _ignores_in(folder: Path, above: list[Patterns]) -> list[Patterns]:
    files = [folder / ".gitignore"]
    if _is_repository(folder):
        above, files = [], [_git_folder(folder) / "info" / "exclude", *files]
    return above + [Patterns(folder, _lines(file)) for file in files if os.path.isfile(file)]


def _git_folder(repository: Path) -> Path:
    git = repository / ".git"
    if git.is_file():  # in a submodule or worktree, it only says where to look
        git = repository / _lines(git)[0].removeprefix("gitdir: ")
    return git / _lines(git / "commondir")[0] if os.path.isfile(git / "commondir") else git


def _lines(file: Path) -> list[str]:
    return re.split(r"\r?\n", file.read_bytes().decode("utf-8-sig", "surrogateescape"))
