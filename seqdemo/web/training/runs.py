"""A visitor's trainings. A finished one stays until they remove it or leave."""

import threading

from seqdemo.errors import InputError
from seqdemo.web import limits
from seqdemo.web.training.experiment import Experiment
from seqdemo.web.training.job import TrainingJob

_everyones: list[TrainingJob] = []  # in the order in which they get their turn
_changing = threading.RLock()


class Runs:
    def __init__(self) -> None:
        self.jobs: list[TrainingJob] = []
        self.started = 0  # how many so far, which is also the newest one's number

    @property
    def going(self) -> TrainingJob | None:
        return next((job for job in self.jobs if job.is_going), None)

    def find(self, number: object) -> TrainingJob | None:
        return next((job for job in self.jobs if job.number == number), None)

    def start(self, experiment: Experiment, minutes: float, text: str) -> None:
        """Join the line, unless this visitor is in it already."""
        with _changing:
            if self.going:
                return
            for job in self.jobs:
                if not job.curve:  # it failed with nothing to show
                    self.remove(job)
            self._check_room()
            self.started += 1
            job = TrainingJob(self.started, experiment, minutes, text)
            self.jobs = [*self.jobs, job]
            _everyones.append(job)

    def stop(self) -> None:
        if job := self.going:
            if job.curve:
                job.stop()
            else:  # it has learned nothing yet
                self.remove(job)

    def remove(self, job: TrainingJob) -> None:
        with _changing:
            self.jobs = [other for other in self.jobs if other is not job]
            if job in _everyones:
                _everyones.remove(job)
        job.close()

    def close(self) -> None:
        for job in self.jobs:
            self.remove(job)

    def _check_room(self) -> None:
        """Refuse a new run, rather than drop a finished model to make room for it."""
        if len(self.jobs) >= limits.MAX_RUNS:
            raise InputError(
                "The server keeps {count} runs for you. Remove one to start another.",
                count=limits.MAX_RUNS,
            )
        in_line = sum(job.is_going for job in _everyones)
        megabytes = sum(len(job.archive) for job in _everyones) / 2**20
        if in_line >= limits.MAX_TRAININGS_IN_LINE or megabytes >= limits.MAX_KEPT_MODELS_MB:
            raise InputError("The server is busy. Please try again in a moment.")


def place_in_line(job: TrainingJob) -> int:
    """How many trainings must end before this one begins."""
    with _changing:
        line = [other for other in _everyones if other.is_going]
    return line.index(job) if job in line else 0
