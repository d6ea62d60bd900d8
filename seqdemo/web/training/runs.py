"""A visitor's trainings. A finished one stays until they remove it."""

import threading
from abc import ABC, abstractmethod
from typing import Any

from seqdemo.errors import InputError
from seqdemo.web import limits
from seqdemo.web.training.experiment import Experiment
from seqdemo.web.training.job import TrainingJob

changing = threading.RLock()


class Runs(ABC):
    in_browser = False

    def __init__(self) -> None:
        self.jobs: list[TrainingJob] = []
        self.started = 0  # how many so far, which is also the newest one's number
        self._numbers: dict[int, int] = {}  # of the runs, by the request that started each

    @classmethod
    def of(cls, visitor: Any) -> "Runs":
        return visitor.own(cls)

    @abstractmethod
    def _launch(
        self, number: int, experiment: Experiment, minutes: float, text: str, parent: bytes
    ) -> TrainingJob: ...

    @property
    def going(self) -> TrainingJob | None:
        return next((job for job in self.jobs if job.is_going), None)

    def find(self, number: object) -> TrainingJob | None:
        return next((job for job in self.jobs if job.number == number), None)

    def start(
        self, experiment: Experiment, minutes: float, text: str, request: int, parent: bytes = b""
    ) -> int:
        """The new run's number. After a network cut a `request` comes again, and starts nothing.

        `parent` is the zip of a finished run, to train that more.
        """
        with changing:
            if request in self._numbers:
                return self._numbers[request]
            if job := self.going:
                if (job.experiment, job.minutes, job.characters) == (
                    experiment,
                    minutes,
                    len(text),
                ):
                    return job.number  # a double click
                raise InputError(
                    "Run {number} is still going. Stop it, or wait for its end.", number=job.number
                )
            for job in self.jobs:
                if not job.curve:  # it failed with nothing to show
                    self.remove(job)
            if len(self.jobs) > limits.MAX_RUNS:  # a browser's tabs once kept that many each
                raise InputError(
                    "You can keep {count} runs. Remove {extra} to start another.",
                    count=limits.MAX_RUNS,
                    extra=len(self.jobs) - limits.MAX_RUNS + 1,
                )
            if len(self.jobs) == limits.MAX_RUNS:  # no finished model is dropped to make room
                raise InputError(
                    "You can keep {count} runs. Remove one to start another.", count=limits.MAX_RUNS
                )
            job = self._launch(self.started + 1, experiment, minutes, text, parent)
            self.jobs = [*self.jobs, job]
            self.started = self._numbers[request] = self.started + 1
            return self.started

    def stop(self) -> None:
        if job := self.going:
            if job.curve:
                job.stop()
            else:  # it has learned nothing yet
                self.remove(job)

    def remove(self, job: TrainingJob) -> None:
        with changing:
            self.jobs = [other for other in self.jobs if other is not job]
        job.close()

    def close(self) -> None:
        for job in self.jobs:
            self.remove(job)
