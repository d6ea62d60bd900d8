"""The Train tab in the browser: what static/training-worker.js calls.

The page's worker holds the runs, for the tab's handlers. Each run trains in a worker of its own.
static/training.js passes messages between the two, and keeps the runs through a reload.
"""

import base64
import json
from collections.abc import Callable
from typing import Any

from seqdemo.errors import SeqdemoError
from seqdemo.web.training.experiment import Experiment
from seqdemo.web.training.job import TrainingJob, failure, model_name
from seqdemo.web.training.runs import Runs

Send = Callable[[str], None]  # takes JSON to training.js: a command, a run's number, and more


class BrowserJob(TrainingJob):
    def __init__(self, order: dict[str, Any], send: Send) -> None:
        super().__init__(order["number"], _experiment(order), order["minutes"], order["characters"])
        self._send = send

    @property
    def is_going(self) -> bool:
        return not (self.archive or self.error)

    def stop(self) -> None:
        self.is_stopping = True
        self._send(json.dumps(["stop", self.number]))

    def close(self) -> None:
        self._send(json.dumps(["remove", self.number]))


class BrowserRuns(Runs):
    in_browser = True
    _send: Send

    @classmethod
    def of(cls, visitor: Any = None) -> Runs:
        return _the_only

    def connect(self, send: Send, started: int) -> None:
        self._send, self.started = send, started

    def restore(self, order: str) -> None:
        """A run from before this worker started. Its news follows."""
        self.jobs.append(BrowserJob(json.loads(order), self._send))

    def hear(self, number: int, news: str, archive: Any = None) -> None:
        """`news` is JSON, and `archive` a JavaScript ArrayBuffer."""
        if job := self.find(number):  # or it has just been removed
            told = json.loads(news)
            job.is_stopping |= told.get("stopping", False)
            for line in told["reports"]:
                job.hear(line)
            if archive:
                job.receive(archive.to_bytes())
            elif "error" in told:
                job.error = failure(told["error"])

    def _launch(
        self, number: int, experiment: Experiment, minutes: float, text: str, parent: bytes
    ) -> TrainingJob:
        order = {
            "number": number,
            "task": experiment.task,
            "choices": experiment.choices,
            "first_step": experiment.first_step,
            "minutes": minutes,
            "characters": len(text),
        }
        parent_text = base64.b64encode(parent).decode()
        self._send(json.dumps(["start", number, json.dumps(order), text, parent_text]))
        return BrowserJob(order, self._send)


_the_only = BrowserRuns()  # a browser has one visitor


class Trainer:
    """In a run's own worker."""

    def __init__(self, order: str, text: str, checkpoint: Any = None, parent: str = "") -> None:
        from seqdemo.web.training.slices import SlicedTraining  # the page's worker never needs it

        given, saved = json.loads(order), checkpoint.to_bytes() if checkpoint else b""
        name, minutes = model_name(given["number"]), given["minutes"]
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
