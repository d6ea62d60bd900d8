"""Which files in a folder are documents. Patterns are as in a .gitignore, and in `--exclude`."""

import fnmatch
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from seqdemo.proofreader.documents.formats import EXTENSIONS, refusal
from seqdemo.proofreader.documents.git import git, git_names, is_repository, repository_of


class Pattern:
    """It applies to what lies below `folder`. All paths here are absolute."""

    def __init__(self, folder: Path, line: str) -> None:
        """Raises ValueError or re.error if the line is malformed."""
        # A browser trains a spacer through this module, and has neither folders nor pathspec.
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        self._prefix = spelling(folder).removesuffix("/") + "/"
        self._only_folders = line.rstrip(" ").endswith("/")
        text = line.rstrip(" ")[:-1] if self._only_folders else line
        self.glob = GitIgnoreSpecPattern(normalize("NFC", text))

    def names(self, name: str, is_folder: bool) -> bool:
        if not name.startswith(self._prefix) or (self._only_folders and not is_folder):
            return False
        # A match with a group is for a folder above, which has had a verdict of its own.
        found = self.glob.match_file(name.removeprefix(self._prefix))
        return found is not None and found.match.lastindex is None


def verdict(patterns: Sequence[Pattern], path: Path, is_folder: bool) -> bool | None:
    """Whether `path` is left out, by the last pattern that names it. None if none does."""
    name = spelling(path)
    return next((p.glob.include for p in reversed(patterns) if p.names(name, is_folder)), None)


def spelling(path: Path) -> str:
    return normalize("NFC", path.as_posix())  # a Mac may store Hangul names as single letters


def _any_of(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs.split())), re.IGNORECASE)


# Office's lock files, and what was installed or generated.
_NOT_OURS = (
    ".git .hg .svn ~$* node_modules bower_components site-packages __pycache__ __MACOSX "
    "CMakeFiles *.egg-info *.dist-info"
)
_INSTALLED, _HIDDEN_OR_INSTALLED = _any_of(_NOT_OURS), _any_of(f".* {_NOT_OURS}")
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


def files_around(paths: Iterable[Path], name: str = "*") -> Iterator[Path]:
    """The files so named, hidden ones too, in the repositories that hold these paths.

    Outside a repository, they are those in the folders among the paths.
    """
    real = {Path(os.path.realpath(path)) for path in paths}
    repository = cache(repository_of)
    for top in {repository(path if os.path.isdir(path) else path.parent) or path for path in real}:
        if is_repository(top):
            listing = git_names(top, "ls-files", "-co", "--exclude-standard", "--", f"*{name}")
            own = (one for one in listing if not any(map(_INSTALLED.match, one.split("/"))))
            yield from (top / one for one in own)
        elif os.path.isdir(top):
            yield from (one for one in walk(top, not_entered=_INSTALLED) if one.match(name))


def walk(
    folder: Path,
    is_excluded: Callable[[Path, bool], bool] = lambda path, is_folder: False,
    on_error: Callable[[OSError], None] = lambda error: None,
    not_entered: re.Pattern[str] = _HIDDEN_OR_INSTALLED,
) -> Iterator[Path]:
    """Its files in order of name, but for those that git ignores.

    Links are not followed: they could lead out of the folder, or to one file twice.
    """

    def files(folder: Path, real: Path, ignored: _Ignored | None) -> Iterator[Path]:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            ignored = _ignored_in(real, ignored)
        except OSError as error:
            on_error(error)
            return
        for entry in entries:
            path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
            if not_entered.match(entry.name) or ignored.has(real / entry.name, is_folder):
                continue
            if is_folder and not is_excluded(path, True):
                yield from files(path, real / entry.name, ignored)
            elif entry.is_file(follow_symlinks=False) and not is_excluded(path, False):
                yield path

    return files(folder, folder.resolve(), None)


class _Ignored(NamedTuple):
    """Only git knows which files are tracked, so patterns serve only outside a repository."""

    by_git: frozenset[str] | None = None
    patterns: tuple[Pattern, ...] = ()

    def has(self, path: Path, is_folder: bool) -> bool:
        if self.by_git is None:
            return bool(verdict(self.patterns, path, is_folder))
        return spelling(path) in self.by_git


def _ignored_in(folder: Path, above: _Ignored | None) -> _Ignored:
    """`above` is None for the folder that the user named."""
    if is_repository(folder) or (above is None and repository_of(folder)):
        if not is_repository(folder) and git(folder, "check-ignore", "--no-index", "."):
            return _Ignored()  # the user asked for what is in an ignored folder
        names = git_names(folder, "ls-files", "-oi", "--directory", "--exclude-standard")
        return _Ignored(frozenset(spelling(folder / name) for name in names))
    ignored, file = above or _Ignored(), folder / ".gitignore"
    if ignored.by_git is None and os.path.isfile(file):
        for line in re.split(r"\r?\n", file.read_bytes().decode("utf-8-sig", "surrogateescape")):
            with suppress(ValueError, re.error):  # in git too, such a pattern matches nothing
                ignored = _Ignored(patterns=(*ignored.patterns, Pattern(folder, line)))
    return ignored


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
