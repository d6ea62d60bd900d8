"""What static/worker.js calls. This runs in the visitor's browser, beside the unpacked site."""

import functools
import io
import json
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seqdemo.proofreader.spacer import Spacer
from seqdemo.store.folder import VOCABULARY, WEIGHTS, ModelFolder
from seqdemo.web.site.spacers import open_in_browser
from seqdemo.web.site.training import BrowserRuns
from seqdemo.web.views.models import Models
from seqdemo.web.views.outline import Outline
from seqdemo.web.views.page import Page
from seqdemo.web.views.tabs import train

LARGE_FILES = (WEIGHTS, VOCABULARY)  # a model's other files come with the code


def site_page(models: Models, outline: Outline) -> Page:
    return Page(models, [train.tab(BrowserRuns)] if "train" in outline.tabs else [], outline)


class NotDownloaded(BaseException):
    """Not an Exception, so that it passes through every handler on its way up."""


class Worker:
    def __init__(self, setup: str) -> None:
        """`setup` is JSON: each model's download by its folder, and the owner's models and tabs."""
        given = json.loads(setup)
        self._absent = {Path(folder).absolute(): name for folder, name in given["models"].items()}
        self._chosen, self._outline = given["chosen"], Outline(tabs=tuple(given["tabs"]))
        self._open_graph = None
        self._runs: dict[int, Iterator[str]] = {}
        sys.addaudithook(self._stop_at_absent_model)

    def step(self, run: int, request: str) -> list[str]:
        """["reply", the next of a request's replies], ["done"], or ["needs", a model's download].

        A handler can't wait for a download, so it is given up, and starts again at the next step.
        """
        try:
            if run not in self._runs:
                self._runs[run] = self._page.respond(request)
            reply = next(self._runs[run], None)
        except NotDownloaded as needed:
            self.close(run)
            return ["needs", needed.args[0]]
        return ["done"] if reply is None else ["reply", reply]

    def close(self, run: int) -> None:
        self._runs.pop(run, None)  # a generator is closed once nothing refers to it

    def install(self, download: str, archive: Any, open_graph: Any) -> None:
        """`archive` is a JavaScript ArrayBuffer. `open_graph` is ONNX Runtime's, or None."""
        self._open_graph = open_graph
        self._absent = {folder: name for folder, name in self._absent.items() if name != download}
        zipfile.ZipFile(io.BytesIO(archive.to_bytes())).extractall()

    @functools.cached_property
    def _page(self) -> Page:
        chosen = {
            task: [ModelFolder.open(label, Path(path).absolute()) for label, path in models]
            for task, models in self._chosen.items()
        }
        return site_page(Models(chosen, open_spacer=self._open_spacer, check=False), self._outline)

    def _open_spacer(self, folder: ModelFolder) -> Spacer:
        return open_in_browser(folder, self._open_graph)

    def _stop_at_absent_model(self, event: str, arguments: tuple) -> None:
        """Python tells this of each file that is opened, so no handler need name its models."""
        if event == "open" and isinstance(arguments[0], str | Path):
            file = Path(arguments[0])
            if file.name in LARGE_FILES and file.parent in self._absent:
                raise NotDownloaded(self._absent[file.parent])
