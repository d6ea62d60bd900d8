"""The headings that other files link to, in a run or elsewhere in its repositories.

pre-commit names only the files that changed, but a link from any other would break just the same.
"""

from functools import cache, cached_property
from pathlib import Path

from seqdemo.cli.space.plan import Job
from seqdemo.proofreader.documents import links
from seqdemo.proofreader.documents.folders import repository_of, walk


class Linked:
    def __init__(self, jobs: list[Job]) -> None:
        self._jobs = jobs
        self._incoming = cache(lambda encoding: links.incoming(self._paths, encoding))

    def headings(self, job: Job, format: str) -> frozenset[str]:
        """The first call reads all the files."""
        if format not in links.WITH_HEADINGS:
            return frozenset()
        return self._incoming(job.settings.options.encoding).get(job.real_path, frozenset())

    @cached_property
    def _paths(self) -> set[Path]:
        paths = {Path(job.real_path) for job in self._jobs}
        for top in filter(None, set(map(repository_of, {path.parent for path in paths}))):
            paths.update(walk(top, lambda path, is_folder: False, lambda error: None))
        return paths
