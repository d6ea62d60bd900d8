"""One training of the Train tab: what it has reported so far, and the model that it made."""

import io
import time
import zipfile
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Literal, cast

from pydantic import ValidationError

from seqdemo.errors import InputError
from seqdemo.store.folder import ModelFolder
from seqdemo.training.monitor import DIVERGED
from seqdemo.web.training.experiment import Experiment, Report

State = Literal["waiting", "starting", "training", "saving", "done", "failed"]


class TrainingJob(ABC):
    def __init__(
        self, number: int, experiment: Experiment, minutes: float, characters: int
    ) -> None:
        self.number, self.experiment, self.minutes = number, experiment, minutes
        self.name = model_name(number)
        self.characters = characters  # of its text
        self.curve: list[Report] = []
        self.kept: Report | None = None  # the best step, whose weights were saved
        self.gradients: dict[str, list[float]] = {}
        self.archive = b""  # the model's folder, zipped
        self.error: InputError | None = None
        self.is_stopping = False

    @property
    @abstractmethod
    def is_going(self) -> bool: ...

    @abstractmethod
    def stop(self) -> None:
        """Ask it to save what it has learned, and end."""

    @abstractmethod
    def close(self) -> None:
        """End it without saving."""

    @property
    def place_in_line(self) -> int:
        """How many trainings must end before this one begins."""
        return 0

    @property
    def state(self) -> State:
        if not self.is_going:
            return "done" if self.archive else "failed"
        if self.place_in_line:
            return "waiting"
        if self.is_stopping:
            return "saving"
        return "training" if self.curve else "starting"

    @property
    def progress(self) -> float:
        """From 0 to 1. A training ends at its last step or its last minute."""
        if not self.curve:
            return 0
        last, steps = self.curve[-1], self.experiment.options["steps"]
        return min(1, max(last.step / steps, last.seconds / (60 * self.minutes)))

    @property
    def ran_out_of_time(self) -> bool:
        return any(
            point.seconds >= 60 * self.minutes and point.step < self.experiment.options["steps"]
            for point in self.curve[-1:]
        )

    def folder(self) -> ModelFolder:
        """Read from the zip, so that the model that is tried is the one that is downloaded."""
        inside = zipfile.Path(io.BytesIO(self.archive), f"{self.name}/")
        return ModelFolder.open(self.name, cast(Path, inside))

    def hear(self, line: str | bytes) -> None:
        with suppress(ValidationError):  # a library's chatter, or a loss that overflowed
            report = Report.model_validate_json(line)
            if report.kept:
                self.kept = report
            else:
                self.curve = [*self.curve, report]  # a new list: a view may be reading

    def receive(self, archive: bytes) -> None:
        self.archive = archive
        self.gradients = self.folder().history().gradients


def model_name(number: int) -> str:
    return f"my-model-{number}"


def zipped_model(name: str, files: dict[str, bytes | None]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:  # weights hardly compress
        for file, content in sorted(files.items()):
            if content is not None:
                entry = zipfile.ZipInfo(f"{name}/{file}", time.localtime()[:6])
                entry.external_attr = 0o644 << 16  # or only its owner could read it
                archive.writestr(entry, content)
    return packed.getvalue()


def failure(message: str, otherwise: InputError) -> InputError:
    """A trainer speaks English, and to a terminal. A visitor can bring about one of its errors."""
    if message != DIVERGED:
        return otherwise
    return InputError("The loss is no longer a number. Lower the learning rate.")
