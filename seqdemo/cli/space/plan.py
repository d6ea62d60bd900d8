"""Which files a run reads, and where it writes. All refusals come before any writing."""

import os
import re
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from seqdemo.cli.space.options import STDIN, is_stdout, prints_result
from seqdemo.cli.space.settings import Settings, SettingsTree, settings_file_in
from seqdemo.errors import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents.folders import (
    Pattern,
    files_around,
    is_document,
    is_not_prose,
    verdict,
    walk,
)
from seqdemo.proofreader.documents.git import repository_of
from seqdemo.proofreader.documents.saving import check_extension, identity


class Job(NamedTuple):
    path: Path
    named: Path  # what the user named: the file itself, or a folder above it
    settings: Settings

    @property
    def name(self) -> str:
        return _name(self.path)

    @property
    def real_path(self) -> str:
        return os.path.realpath(self.path)

    @property
    def is_named(self) -> bool:
        return self.path == self.named


class Plan:
    def __init__(self, args: Namespace, tree: SettingsTree) -> None:
        self._args, self._tree = args, tree
        self.is_many = len(args.files) > 1 or os.path.isdir(args.files[0])
        # Whoever asks for one file's result must get it. pre-commit and `*.txt` name files blindly.
        self.wants_one_result = not self.is_many and bool(prints_result(args) or args.output)
        self.skipped: list[Path] = []  # files that aren't documents
        self.passed_over: dict[Path, str] = {}  # named ones that are not to be read, with why
        self.unreadable: list[OSError] = []  # folders
        self._check_options()
        self.jobs = self._find_jobs()
        self.targets = self._find_targets()

    def _check_options(self) -> None:
        args = self._args
        if prints_result(args) and self.is_many:
            raise InputError(
                "For a folder or several documents, use -o FOLDER, --in-place, --diff or --check."
            )
        if args.in_place and STDIN in args.files:
            raise InputError("--in-place needs a file or folder.")
        if args.unwrap and (args.json or args.report or (args.check and not args.diff)):
            raise InputError("To see what --unwrap changes, use --diff.")
        if (args.column or args.all_columns) and not self.is_many:
            format = documents.format_of(str(args.files[0]), args.format)
            if not documents.FORMATS[format].has_columns:
                raise InputError(
                    "{name} is read as {format}, which has no columns. Use --format csv, say.",
                    name=_name(args.files[0]),
                    format=format,
                )

    def _find_jobs(self) -> list[Job]:
        args = self._args
        excluded = Excluded(args.exclude or [], args.files, self._tree)
        output = identity(Path(args.output)) if args.output else None

        def is_left_out(path: Path, is_folder: bool) -> bool:
            return excluded.itself(path, is_folder) or (is_folder and identity(path) == output)

        jobs: dict[str, Job] = {}  # by real path, so that no file is done twice
        for named in args.files:
            may_pass = not self.wants_one_result and named != STDIN and os.path.exists(named)
            if may_pass and excluded.with_its_folders(named):
                self.passed_over[named] = "it is excluded"
            elif os.path.isdir(named):
                for path in walk(named, is_left_out, self.unreadable.append):
                    if not is_document(path, args.format):
                        self.skipped.append(path)
                    elif not is_stdout(path):
                        job = Job(path, named, self._tree.of(path))
                        jobs.setdefault(os.path.realpath(path), job)
            elif may_pass and is_not_prose(named) and not args.format:
                self.passed_over[named] = "such a file is not prose; --format reads it all the same"
            else:
                jobs[os.path.realpath(named)] = Job(named, named, self._tree.of(named))

        for words in self._word_lists(jobs.values()) if not self.wants_one_result else ():
            if job_of_words := jobs.pop(os.path.realpath(words), None):
                if job_of_words.is_named:
                    self.passed_over[job_of_words.path] = "it is a word list"
                else:
                    self.skipped.append(job_of_words.path)
        return list(jobs.values())

    def _word_lists(self, jobs: Iterable[Job]) -> set[Path]:
        """They say how things are spaced, if not in this run, then elsewhere in its repository."""
        files = [file for settings in {job.settings for job in jobs} for file in settings.files]
        named = [path for path in self._args.files if path != STDIN]
        if not self._args.no_settings:
            # Outside a repository, settings mark a project's top. But a home is too much to search.
            tops = {file.path.parent for file in files} - {Path.home(), *Path.home().parents}
            around = files_around([*named, *tops], "*.toml")
            for folder in {path.parent for path in around}:
                with suppress(InputError, OSError):  # only a run that obeys the file reports it
                    files += filter(None, [settings_file_in(folder)])
        return {self._args.words, *(file.options.words for file in files)} - {None}

    def _find_targets(self) -> dict[Job, Path]:
        args = self._args
        if not args.output:
            return {job: job.path for job in self.jobs if args.in_place}
        output = Path(args.output)
        if not (self.is_many or output.is_dir() or args.output.endswith(("/", os.sep))):
            [job] = self.jobs
            targets = {job: output}
            check_extension(output, documents.format_of(job.name, args.format), job.name)
        elif STDIN in args.files or (output.exists() and not output.is_dir()):
            raise InputError("-o takes a file for stdin, and a folder for several files.")
        else:
            targets = {job: output / self._place_in_output(job) for job in self.jobs}
        self._check_overwriting(targets)
        return targets

    def _place_in_output(self, job: Job) -> Path:
        if job.is_named:
            return Path(job.path.name)
        top = job.named.resolve().name if len(self._args.files) > 1 else ""
        return top / job.path.relative_to(job.named)

    def _check_overwriting(self, targets: dict[Job, Path]) -> None:
        """A result may replace its own source, but no other input, and no other result."""
        sources = [job.path for job in self.jobs if job.path != STDIN]
        inputs = {identity(path): path for path in [*sources, *self.skipped, *self.passed_over]}
        aids = {identity(path): path for path in self._aids()}
        owners: dict[object, Job] = {}
        for job, target in targets.items():
            key = identity(target)
            if key in aids:
                raise _overwriting(job, aids[key])
            if key in inputs and key != identity(job.path):
                raise _overwriting(job, inputs[key])
            if owners.setdefault(key, job) != job:
                raise _overwriting(job, f"the result for {owners[key].name}")

    def _aids(self) -> list[Path]:
        """The files that say how the others are spaced."""
        paths = []
        for settings in {job.settings for job in self.jobs}:
            words, model = settings.options.words, settings.options.model
            paths += [file.path for file in settings.files] + ([words] if words else [])
            paths += Path(model).glob("*") if model else []
        return paths


def _overwriting(job: Job, other: object) -> InputError:
    return InputError("The result for {name} would overwrite {other}.", name=job.name, other=other)


def _name(path: Path) -> str:
    return "stdin" if path == STDIN else str(path)


class Excluded:
    def __init__(self, globs: list[str], named: Iterable[Path], tree: SettingsTree) -> None:
        """A glob counts from the current folder, and from each folder that the user named."""
        self._tree, here = tree, Path.cwd()
        self._by_file: dict[Path, list[Pattern]] = {}
        tops = {here} | {
            path if os.path.isdir(path) else path.parent
            for path in map(_absolute, named)
            if os.path.isdir(path) or not path.is_relative_to(here)
        }
        self._given = []
        for glob in globs:
            leads_out = ".." in Path(glob.removeprefix("!")).parts
            self._given += [_pattern(top, glob) for top in ([here] if leads_out else sorted(tops))]
            if os.path.isabs(glob.removeprefix("!")):
                self._given.append(_pattern(Path(here.anchor), glob))

    def itself(self, path: Path, is_folder: bool) -> bool:
        """For a walk, which has asked about the folders above already."""
        given = self._by_command_line(path, is_folder)
        return self._by_settings(path, is_folder) if given is None else given

    def with_its_folders(self, path: Path) -> bool:
        path = _absolute(path)
        top = repository_of(path)
        for step in [*reversed(path.parents), path]:
            is_folder = os.path.isdir(step)
            if top and top.is_relative_to(step):  # settings outside a repository have no say in it
                if self._by_command_line(step, is_folder):
                    return True
            elif self.itself(step, is_folder):
                return True
        return False

    def _by_command_line(self, path: Path, is_folder: bool) -> bool | None:
        if not self._given:
            return None
        as_named = verdict(self._given, _absolute(path), is_folder)
        if as_named is None:  # a link may lie on the way to it
            return verdict(self._given, Path(os.path.realpath(path)), is_folder)
        return as_named

    def _by_settings(self, path: Path, is_folder: bool) -> bool:
        folder = Path(os.path.realpath(path.parent))
        files = self._tree.in_folder(folder).files
        for file in files:
            if file.path not in self._by_file:
                globs = file.options.exclude or []
                self._by_file[file.path] = [_pattern(file.path.parent, glob) for glob in globs]
        layers = [pattern for file in files for pattern in self._by_file[file.path]]
        return bool(verdict(layers, folder / path.name, is_folder))


def _pattern(folder: Path, glob: str) -> Pattern:
    """To git, ./old, ../old and app/[id] would match nothing. But shells complete names so."""
    sign, name = "!" * glob.startswith("!"), glob.removeprefix("!").replace(os.sep, "/")
    path = folder / name.lstrip("/")
    is_absolute = folder == folder.parent
    if is_absolute or {".", ".."} & set(name.split("/")) or "//" in name:
        path = Path(os.path.realpath(path))
        folder = next((above for above in path.parents if folder.is_relative_to(above)), path)
        name = "/" + path.relative_to(folder).as_posix() + "/" * name.endswith("/")
    if os.path.lexists(path):
        name = name.replace("[", r"\[")
    try:
        return Pattern(folder, sign + name)
    except (ValueError, re.error):
        raise InputError("exclude: {glob!r} is not a valid pattern.", glob=glob) from None


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
