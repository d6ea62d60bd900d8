"""The Train tab in the browser: what static/training-worker.js calls.

The browser keeps the runs, and the page's worker holds a copy of them for the tab's handlers. Each
run trains in a worker of its own. static/training.js passes messages between the three.
"""

import base64
import io
import json
import secrets
import zipfile
from collections.abc import Callable
from typing import Any

from seqdemo.errors import InputError, SeqdemoError
from seqdemo.store.folder import CARD
from seqdemo.web.training.experiment import Experiment
from seqdemo.web.training.job import TrainingJob, failure, model_name, zipped_model
from seqdemo.web.training.runs import Runs

Send = Callable[[str], None]  # takes JSON to training.js: a command, a run's id, and more


class BrowserJob(TrainingJob):
    def __init__(self, runs: "BrowserRuns", id: str, number: int, order: dict[str, Any]) -> None:
        super().__init__(number, _experiment(order), order["minutes"], order["characters"])
        self._runs, self.id = runs, id
        self._reports_heard = 0

    @property
    def is_going(self) -> bool:
        return not (self.archive or self.error)

    @property
    def place_in_line(self) -> int:
        """Two tabs may each start a run in the same moment."""
        return sum(job.is_going and job.number < self.number for job in self._runs.jobs)

    def stop(self) -> None:
        self.is_stopping = True
        self._runs.send(json.dumps(["stop", self.id]))

    def close(self) -> None:
        self._runs.send(json.dumps(["remove", self.id]))

    def catch_up(self, run: dict[str, Any], archive: Any) -> None:
        self.is_stopping |= run.get("stopping", False)
        for line in run["reports"][self._reports_heard :]:
            self.hear(line)
        self._reports_heard = len(run["reports"])
        if "error" in run:
            self.error = failure(run["error"])
        elif archive and self.is_going:
            try:
                self.receive(_renamed(archive.to_bytes(), self.name))
            except (zipfile.BadZipFile, SeqdemoError):  # it must not keep the others from opening
                self.archive, self.error = b"", InputError("This browser's copy of it is damaged.")


class BrowserRuns(Runs):
    in_browser = True
    send: Send

    @classmethod
    def of(cls, visitor: Any = None) -> Runs:
        return _the_only

    def connect(self, send: Send, started: int) -> None:
        self.send, self.started = send, started

    def hear(self, id: str, stored: str, archive: Any = None) -> bool:
        """A run as it now is, whichever tab changed it. Tell whether it is new to the list.

        `stored` is JSON, and `archive` a JavaScript ArrayBuffer.
        """
        run = json.loads(stored)
        job = self._with_id(id)
        is_new = job is None or job.number != run["number"]
        if job is None or is_new:
            self.forget(id)
            job = BrowserJob(self, id, run["number"], json.loads(run["order"]))
            self.jobs = sorted([*self.jobs, job], key=lambda job: job.number)
            self.started = max(self.started, job.number)
        job.catch_up(run, archive)
        return is_new

    def forget(self, id: str) -> bool:
        """A run that has been removed. Tell whether it was still in the list."""
        gone = self._with_id(id)
        self.jobs = [job for job in self.jobs if job is not gone]
        return gone is not None

    def _with_id(self, id: str) -> BrowserJob | None:
        return next((it for it in self.jobs if isinstance(it, BrowserJob) and it.id == id), None)

    def _launch(
        self, number: int, experiment: Experiment, minutes: float, text: str, parent: bytes
    ) -> TrainingJob:
        order = {
            "task": experiment.task,
            "choices": experiment.choices,
            "first_step": experiment.first_step,
            "minutes": minutes,
            "characters": len(text),
        }
        id, parent_text = secrets.token_hex(), base64.b64encode(parent).decode()
        self.send(json.dumps(["start", id, number, json.dumps(order), text, parent_text]))
        return BrowserJob(self, id, number, order)


_the_only = BrowserRuns()  # a browser has one visitor


class Trainer:
    """In a run's own worker."""

    def __init__(
        self, number: int, order: str, text: str, checkpoint: Any = None, parent: str = ""
    ) -> None:
        from seqdemo.web.training.slices import SlicedTraining  # the page's worker never needs it

        given, saved = json.loads(order), checkpoint.to_bytes() if checkpoint else b""
        name, minutes = model_name(number), given["minutes"]
        self._training = SlicedTraining(
            name, _experiment(given), minutes, text, saved, base64.b64decode(parent)
        )

    def advance(self, stop: bool) -> dict[str, Any]:
        try:
            return vars(self._training.advance(stop))
        except SeqdemoError as error:
            return {"reports": [], "error": str(error)}


def _experiment(order: dict[str, Any]) -> Experiment:
    return Experiment(order["task"], order["choices"], True, order.get("first_step", 0))


def _renamed(archive: bytes, name: str) -> bytes:
    """A run whose number was taken has got another, which its folder and its card must bear."""
    [folder] = zipfile.Path(io.BytesIO(archive)).iterdir()
    if folder.name == name:
        return archive
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    card = files[CARD].replace(folder.name.encode(), name.encode())
    return zipped_model(name, {**files, CARD: card})
