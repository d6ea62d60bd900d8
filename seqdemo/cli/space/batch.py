"""`seqdemo space` on whole files and folders. A bad file is reported, and the rest go on."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from tqdm import tqdm

from seqdemo.cli.space.changed import Changed
from seqdemo.cli.space.options import STDIN, prints_result
from seqdemo.cli.space.plan import Job, Plan
from seqdemo.cli.space.reports import Annotations, Diff, Findings, Json, Report
from seqdemo.cli.space.sarif import Sarif
from seqdemo.cli.space.settings import SettingsTree
from seqdemo.cli.space.wording import left_alone_note
from seqdemo.errors import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents import links
from seqdemo.proofreader.documents.columns import Columns
from seqdemo.proofreader.documents.folders import files_around, is_not_prose
from seqdemo.proofreader.documents.saving import ZIPPED
from seqdemo.proofreader.files import Origin, SpacedFile, space_document
from seqdemo.terminal import as_text, cause_of, discard, note


class Batch:
    def __init__(self, args: Namespace) -> None:
        self.args, self.tree = args, SettingsTree(args)
        self.plan = Plan(args, self.tree)
        self.report = choose_report(args)
        self.linked = Linked(self.plan.jobs)
        self.changed = None
        if args.changed is not None:
            self.changed = Changed(args.changed, args.files, self.plan.jobs)
        self.counts: Counter[str] = Counter()
        self.skipped = [*self.plan.skipped, *self.plan.passed_over]
        self.columns_seen: set[str] = set()
        self.folders_read: set[Path] = set()

    def run(self) -> int:
        """Returns the exit status."""
        # A bad word list or model ends the run, and had better do so before a report has begun.
        for settings in {job.settings for job in self.plan.jobs}:
            _ = settings.for_spacer, self.tree.spacer(settings.options.model)
        self._print(self.report.start())
        for path, why in self.plan.passed_over.items():
            _tell(f"skipped: {path}: {why}.")
        for error in self.plan.unreadable:
            self._failed(str(cause_of(error)))
        for job in tqdm(self.plan.jobs, unit="file", delay=2, leave=False, disable=None):
            self._try(job)
        self._check_all_was_found()
        self._print(self.report.end())
        self._sum_up()
        if self.counts["errors"]:
            return 2 if self.args.check else 1
        return int(self.args.check and self.counts["changed"] > 0)

    def _try(self, job: Job) -> None:
        needs_copy = self.args.output or prints_result(self.args)
        if self.changed and self.changed.is_same(job) and not needs_copy:
            self.counts.update(same=1)
            self.folders_read.update(Path(job.real_path).parents)
            return
        try:
            format = documents.format_of(job.name, self.args.format)
            if self.args.track_changes and format != "docx" and not job.is_named:
                self.skipped.append(job.path)  # its changes could not be rejected
                return
            if self.args.skip_unchosen and _lacks_columns(job, format):
                self.skipped.append(job.path)  # unread, as it may be JSON with comments
                return
            result = self._read_and_space(job, format)
            self._save(job, result)
        except documents.NoColumnError as error:
            # A column in the settings is meant for the files that have it.
            is_from_settings = job.settings.options.column and not self.args.column
            may_lack = is_from_settings and not self.plan.wants_one_result
            if job.is_named and not (may_lack or self.args.skip_unchosen):
                self._failed(str(error), job)
            else:
                _tell(f"skipped: {error}")
                self.skipped.append(job.path)
        except InputError as error:
            self._failed(str(error), job)
        except OSError as error:
            self._failed(f"{error.filename or job.name}: {error.strerror}", job)
        except MemoryError as error:
            self._failed(f"{job.name}: {cause_of(error)}", job)
        else:
            self._done(job, result)

    def _read_and_space(self, job: Job, format: str) -> SpacedFile:
        if prints_result(self.args) and format in ZIPPED and sys.stdout.isatty():
            raise InputError("{name} can't be shown here. Use -o FILE or --diff.", name=job.name)
        origin = None if job.path == STDIN else Origin.read(job.path)
        data = origin.data if origin else sys.stdin.buffer.read()
        result = self._space(job, format, data, frozenset())
        # Only now, so that a check that finds nothing needn't read the whole repository.
        has_findings = result.changed or (self.args.json and result.suggestions)
        if origin and has_findings and (linked := self.linked.headings(job, format)):
            result = self._space(job, format, data, linked)
        return replace(result, origin=origin)

    def _space(self, job: Job, format: str, data: bytes, linked: frozenset[str]) -> SpacedFile:
        args, options = self.args, job.settings.options
        document = documents.read(
            data,
            job.name,
            format=format,
            need_each_column=bool(args.column) and not self.plan.is_many,
            linked=linked,
            **job.settings.for_reader,
        )
        self.columns_seen.update(document.columns)
        return space_document(
            self.tree.spacer(options.model),
            document,
            unwrap=args.unwrap and (format == "text" or not self.plan.is_many),
            track_changes=args.track_changes,
            language=options.language or "en",
            only_lines=self.changed.lines(job, document) if self.changed else None,
            **job.settings.for_spacer,
        )

    def _save(self, job: Job, result: SpacedFile) -> None:
        target = self.plan.targets.get(job)
        if target is None or (self.args.in_place and not result.changed):
            return
        # A new folder is as private as the one that it stands for.
        depth = len(job.path.relative_to(job.named).parts)
        for new, old in reversed(list(zip(target.parents[:depth], job.path.parents, strict=False))):
            new.mkdir(old.stat().st_mode & 0o777 | 0o700, parents=True, exist_ok=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        result.save(target)

    def _done(self, job: Job, result: SpacedFile) -> None:
        self.folders_read.update(Path(job.real_path).parents)
        removed = int(result.spaced.edits[result.made, 1].sum())  # a gap may lose several
        self.counts.update(done=1, changed=result.changed, added=result.added, removed=removed)
        if prints_result(self.args):
            sys.stdout.buffer.write(result.data)
        else:
            self._print(self.report.file(result))
        for text in result.left_alone:
            _tell(left_alone_note(result, text))

    def _failed(self, cause: str, job: Job | None = None) -> None:
        self.counts.update(errors=1, failed=job is not None)
        _tell(f"error: {cause}")
        self._print(self.report.error(cause))

    def _check_all_was_found(self) -> None:
        """A mistyped column or folder must not pass for a text without faults."""
        if self.counts["errors"]:
            return
        missing = Columns(tuple(self.args.column or ())).missing(self.columns_seen)
        if missing and not self.counts["same"]:  # those weren't opened
            self._failed(f"No file has a column {missing[0]!r}.")
        for named in self.args.files if self.args.check else ():
            if named.is_dir() and named.resolve() not in self.folders_read:
                self._failed(f"There is nothing to check in {named}.")

    def _print(self, texts: Iterable[str]) -> None:
        try:
            sys.stdout.writelines(texts)
            sys.stdout.flush()
        except BrokenPipeError:
            if not (self.args.check or self.plan.targets):
                raise
            discard(sys.stdout)  # `| head` has left, but the files and the status still matter

    def _sum_up(self) -> None:
        counts = self.counts
        if prints_result(self.args) or (counts["failed"] and not self.plan.is_many):
            return
        verb = "changed" if self.args.output or self.args.in_place else "would change"
        summary = (
            f"{counts['changed']:,} of {counts['done']:,} files {verb}: "
            f"{counts['added']:,} spaces added, {counts['removed']:,} removed."
        )
        if counts["same"]:
            summary += f" Left {counts['same']:,} that are as in {self.args.changed}."
        if self.skipped:
            kinds = sorted(set(map(_kind, self.skipped)))
            more = " …" if len(kinds) > 10 else ""
            summary += f" Skipped {len(self.skipped):,}: {' '.join(kinds[:10])}{more}."
        _tell(summary + (f" {counts['failed']:,} failed." if counts["failed"] else ""))


def _lacks_columns(job: Job, format: str) -> bool:
    options = job.settings.options
    return documents.FORMATS[format].has_columns and not (options.column or options.all_columns)


def _kind(path: Path) -> str:
    """A skipped file's type, or its name if it was skipped for that."""
    return path.name if is_not_prose(path) else path.suffix.lower() or path.name


def _tell(message: str) -> None:
    with tqdm.external_write_mode(sys.stderr):
        note(as_text(message))


def choose_report(args: Namespace) -> Report:
    level = "error" if args.check else "warning"
    if args.report == "sarif":
        return Sarif(level)
    if args.report == "github":
        return Annotations(level)
    if args.json:
        return Json()
    if args.diff:
        return Diff()
    return Findings() if args.check else Report()


class Linked:
    """The headings that other files link to, in a run or elsewhere in its repositories.

    pre-commit names only the files that changed, but a link from any other would break as well.
    """

    def __init__(self, jobs: list[Job]) -> None:
        self._jobs = jobs
        self._incoming = cache(lambda encoding: links.Incoming(self._paths, encoding))

    def headings(self, job: Job, format: str) -> frozenset[str]:
        """The first call reads all the files."""
        if format not in links.WITH_HEADINGS:
            return frozenset()
        return self._incoming(job.settings.options.encoding).headings(job.real_path)

    @cached_property
    def _paths(self) -> set[Path]:
        paths = {Path(job.real_path) for job in self._jobs}
        return paths.union(files_around(paths | {job.named for job in self._jobs}))
