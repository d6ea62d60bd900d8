"""`--changed REV`: which lines of a run's files differ from a git revision."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from seqdemo.cli.space.plan import Job
from seqdemo.errors import InputError
from seqdemo.proofreader.documents.document import Document, TextDocument
from seqdemo.proofreader.documents.folders import spelling
from seqdemo.proofreader.documents.git import git, git_names, repository_of
from seqdemo.proofreader.documents.prose import lines
from seqdemo.proofreader.documents.saving import kills_deferred

_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
# A user's own settings must not change the form of git's answer.
_BARE_HUNKS = "--unified=0 --inter-hunk-context=0 --text --no-color --no-ext-diff --no-textconv"


class Changed:
    def __init__(self, revision: str, named: list[Path], jobs: list[Job]) -> None:
        self._commits: dict[Path, str | None] = {}  # by repository
        for path in named:
            if not (top := repository_of(Path(os.path.realpath(path)))):
                raise InputError("--changed needs a git repository, and {n} is in none.", n=path)
            self._commits[top] = self._commits.get(top) or _commit_of(top, revision)

        by_repository: dict[Path, list[Path]] = {}
        for path in (Path(job.real_path) for job in jobs):
            by_repository.setdefault(_repository_above(path), []).append(path)
        self._same: set[str] = set()
        self._old: dict[str, tuple[Path, str]] = {}  # where git keeps what a file was before
        for top, paths in by_repository.items():
            if commit := self._commit_in(top):
                self._compare(top, commit, paths)

    def is_same(self, job: Job) -> bool:
        return spelling(Path(job.real_path)) in self._same

    def lines(self, job: Job, document: Document) -> list[int] | None:
        """`only_lines` for `space_document`. None if all of the file is new."""
        if self.is_same(job):
            return []
        if not (old := self._old.get(spelling(Path(job.real_path)))):
            return None
        top, name = old
        data = git(top, "cat-file", "--filters", name)  # as a checkout would write it
        if isinstance(document, TextDocument):
            return _new_lines(data.decode(document.encoding, "replace"), document.source)
        try:
            old_text = document.with_data(data).text
        except InputError:  # it couldn't be read then
            return None
        # Excel stores its texts in any order, so a passage that only moved doesn't count.
        known = {passage for _, passage in lines(old_text)}
        return [n for n, (_, one) in enumerate(lines(document.text), 1) if one not in known]

    def _commit_in(self, top: Path) -> str | None:
        """A submodule is compared with the commit that the revision pins. None if it pins none."""
        if top not in self._commits:
            outer = _repository_above(top)
            commit, name = self._commit_in(outer), top.relative_to(outer).as_posix()
            entry = "".join(git_names(outer, "ls-tree", commit, "--", name)) if commit else ""
            pinned = re.match(r"\d+ commit (\w+)", entry)
            self._commits[top] = _commit_of(top, pinned[1]) if pinned else None
        return self._commits[top]

    def _compare(self, top: Path, commit: str, paths: list[Path]) -> None:
        known = git_names(top, "ls-tree", "-r", "--name-only", commit)
        self._same.update(spelling(top / name) for name in known)
        with _index_with(top, paths, commit) as index:
            options = "--name-status", "--find-renames", "--ignore-submodules", commit, "--"
            fields = iter(git_names(top, "diff", *options, GIT_INDEX_FILE=index))
        for status in fields:
            old_name = next(fields)
            name = next(fields) if status.startswith("R") else old_name
            self._same -= {spelling(top / old_name), spelling(top / name)}
            if status.startswith(("M", "R")):
                self._old[spelling(top / name)] = top, f"{commit}:{old_name}"


def _repository_above(path: Path) -> Path:
    return repository_of(path.parent) or path.parent


def _commit_of(top: Path, revision: str) -> str:
    # On stdin, git can't take it for an option.
    question = os.fsencode(f"{revision}^{{commit}}\n")
    answer = git(top, "cat-file", "--batch-check=%(objectname)", stdin=question)
    if re.fullmatch(rb"[0-9a-f]+\n", answer):
        return answer.decode().strip()
    is_shallow = git(top, "rev-parse", "--is-shallow-repository").strip() == b"true"
    advice = "It is a shallow clone: run git fetch --unshallow, or check out with fetch-depth: 0."
    raise InputError(
        "--changed: the repository {top} has no revision {revision!r}.",
        aside=advice if is_shallow else "",
        top=top,
        revision=revision,
    )


@contextmanager
def _index_with(top: Path, paths: list[Path], commit: str) -> Iterator[str]:
    """A copy of git's index that has the untracked paths too, so that git sees a plain `mv`."""
    tracked = {spelling(top / name) for name in git_names(top, "ls-files")}
    untracked = [path.relative_to(top) for path in paths if spelling(path) not in tracked]
    # Any hash will do. As an entry has no size or time, git reads the file itself.
    entries = "".join(f"100644 {commit}\t{name.as_posix()}\0" for name in untracked)
    own = top / os.fsdecode(git(top, "rev-parse", "--git-path", "index").rstrip(b"\n"))
    with kills_deferred(), TemporaryDirectory() as folder:
        index = os.path.join(folder, "index")
        if own.exists():
            shutil.copy2(own, index)
        options = "--no-split-index", "--add", "-z", "--index-info"
        git(top, "update-index", *options, stdin=os.fsencode(entries), GIT_INDEX_FILE=index)
        yield index


def _new_lines(old: str, new: str) -> list[int]:
    """git compares the decoded lines: it can't read UTF-16, and doesn't end a line at a lone CR."""
    with kills_deferred(), TemporaryDirectory() as folder:
        for name, text in (("old", old), ("new", new)):
            Path(folder, name).write_bytes("".join(f"{one}\n" for _, one in lines(text)).encode())
        options = "--no-index", *_BARE_HUNKS.split(), "old", "new"
        diff = git(Path(folder), "diff", *options, GIT_DIFF_OPTS="")
    hunks = ((int(first), int(count or 1)) for first, count in _HUNK.findall(diff))
    return [line for first, count in hunks for line in range(first, first + count)]
