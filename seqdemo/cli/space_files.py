"""`seqdemo space` on whole files and folders. A bad file is reported, and the rest go on."""

import os
import sys
from argparse import Namespace
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tqdm import tqdm

from seqdemo import documents
from seqdemo.cli import space_reports
from seqdemo.cli.space import STDIN, is_stdout, prints_result
from seqdemo.documents.columns import Columns
from seqdemo.documents.folders import is_document, walk
from seqdemo.errors import InputError
from seqdemo.spacing.files import SpacedFile, space_document
from seqdemo.terminal import note

if TYPE_CHECKING:
    from seqdemo.spacing.spacer import Spacer

ZIPPED = ("docx", "xlsx", "hwpx")


class Job(NamedTuple):
    path: Path
    relative: Path  # its place in an output folder
    is_named: bool  # by the user. A file that was only found in a folder may be skipped


class Batch:
    def __init__(self, args: Namespace, options: dict[str, Any]) -> None:
        self.args, self.options = args, options
        self.counts: Counter[str] = Counter()
        self.skipped: list[Path] = []
        self.columns_seen: set[str] = set()
        self.is_many = len(args.files) > 1 or args.files[0].is_dir()
        self._check_options()
        self.jobs = self._find_jobs()
        self.targets = self._find_targets()

    @cached_property
    def spacer(self) -> "Spacer":
        from seqdemo.spacing.spacer import Spacer

        return Spacer.load(self.args.model)

    def run(self) -> int:
        with space_reports.json_array(self.args.json) as self._print_json:
            for job in tqdm(self.jobs, unit="file", delay=2, leave=False, disable=None):
                try:
                    self._do(job)
                except BrokenPipeError:
                    raise
                except (InputError, OSError) as error:
                    self._failed(job, error)
        missing = Columns(tuple(self.args.column)).missing(self.columns_seen)
        if missing and not self.counts["failed"]:
            note(f"error: No file has a column {missing[0]!r}.")
        self._sum_up()
        return int(
            bool(self.counts["failed"] or missing or (self.args.check and self.counts["changed"]))
        )

    def _check_options(self) -> None:
        args = self.args
        if prints_result(args) and self.is_many:
            raise InputError(
                "For a folder or several documents, use -o FOLDER, --in-place, --diff or --check."
            )
        if args.in_place and STDIN in args.files:
            raise InputError("--in-place needs a file or folder.")
        if args.unwrap and (args.json or (args.check and not args.diff)):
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
        jobs: dict[str, Job] = {}  # by real path, so that no file is done twice
        output = Path(self.args.output).resolve() if self.args.output else None
        for named in self.args.files:
            if not named.is_dir():
                jobs[os.path.realpath(named)] = Job(named, Path(named.name), is_named=True)
                continue
            top = Path(named.resolve().name if len(self.args.files) > 1 else "")
            for path in walk(named, left_out=output):
                if not is_document(path, self.args.format):
                    self.skipped.append(path)
                elif not is_stdout(path):
                    job = Job(path, top / path.relative_to(named), is_named=False)
                    jobs.setdefault(os.path.realpath(path), job)
        return list(jobs.values())

    def _find_targets(self) -> dict[Job, Path]:
        if not self.args.output:
            return {job: job.path for job in self.jobs if self.args.in_place}
        output = Path(self.args.output)
        if not (self.is_many or output.is_dir() or self.args.output.endswith(("/", os.sep))):
            source = documents.format_of(str(self.jobs[0].path), self.args.format)
            implied = documents.EXTENSIONS.get(output.suffix.lower(), source)
            if source != implied and (source in ZIPPED or implied in ZIPPED):
                raise InputError(
                    "The result is {format}, like its input, so it can't be named {name}.",
                    format=source.upper(),
                    name=output,
                )
            return {self.jobs[0]: output}
        if STDIN in self.args.files or (output.exists() and not output.is_dir()):
            raise InputError("-o takes a file for stdin, and a folder for several files.")
        targets = {job: output / job.relative for job in self.jobs}
        owners = {os.path.realpath(job.path): job for job in self.jobs}
        for job, target in targets.items():
            if (other := owners.setdefault(os.path.realpath(target), job)) != job:
                raise InputError(
                    "The result for {name} would overwrite {other}, or its result.",
                    name=job.path,
                    other=other.path,
                )
        return targets

    def _do(self, job: Job) -> None:
        args, name = self.args, _name(job.path)
        format = documents.format_of(name, args.format)
        if args.track_changes and format != "docx" and not job.is_named:
            self.skipped.append(job.path)  # its changes could not be rejected
            return
        if args.words and os.path.realpath(job.path) == os.path.realpath(args.words):
            self.skipped.append(job.path)  # it says how things are spaced
            return
        if prints_result(args) and format in ZIPPED and sys.stdout.isatty():
            raise InputError("{name} can't be shown here. Use -o FILE or --diff.", name=name)
        document = documents.read(
            sys.stdin.buffer.read() if job.path == STDIN else job.path.read_bytes(),
            name,
            format=format,
            encoding=args.encoding,
            columns=args.column,
            all_columns=args.all_columns,
            need_each_column=not self.is_many,
        )
        self.columns_seen.update(document.columns)
        result = space_document(
            self.spacer,
            document,
            unwrap=args.unwrap and (format == "text" or not self.is_many),
            track_changes=args.track_changes,
            **self.options,
        )
        if job in self.targets and (result.changed or not args.in_place):
            self.targets[job].parent.mkdir(parents=True, exist_ok=True)
            result.save(self.targets[job])
        self.counts.update(
            done=1, changed=result.changed, added=result.added, removed=result.removed
        )
        self._report(document, result)

    def _report(self, document: "documents.Document", result: SpacedFile) -> None:
        if self.args.json:
            self._print_json(space_reports.records(result))
        elif self.args.diff:
            sys.stdout.writelines(space_reports.diff(document, result))
        elif self.args.check:
            sys.stdout.writelines(space_reports.findings(result))
        elif prints_result(self.args):
            sys.stdout.buffer.write(result.data)

    def _failed(self, job: Job, error: InputError | OSError) -> None:
        if isinstance(error, documents.NoColumnError) and not job.is_named:
            tqdm.write(f"skipped: {error}", sys.stderr)
            self.skipped.append(job.path)
            return
        self.counts["failed"] += 1
        is_ours = isinstance(error, InputError)
        cause = error if is_ours else f"{error.filename or job.path}: {error.strerror}"  # type: ignore[union-attr]
        tqdm.write(f"error: {cause}", sys.stderr)

    def _sum_up(self) -> None:
        counts = self.counts
        if prints_result(self.args) or (counts["failed"] and not self.is_many):
            return
        verb = "changed" if self.targets else "would change"
        summary = (
            f"{counts['changed']:,} of {counts['done']:,} files {verb}: "
            f"{counts['added']:,} spaces added, {counts['removed']:,} removed."
        )
        if self.skipped:
            kinds = sorted({path.suffix.lower() or path.name for path in self.skipped})
            more = " …" if len(kinds) > 10 else ""
            summary += f" Skipped {len(self.skipped):,}: {' '.join(kinds[:10])}{more}."
        note(summary + (f" {counts['failed']:,} failed." if counts["failed"] else ""))


def _name(path: Path) -> str:
    return "stdin" if path == STDIN else str(path)
