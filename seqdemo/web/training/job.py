"""One training of the Train tab: what it has reported so far, and the model that it made."""

import io
import re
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
from seqdemo.web.training.experiment import OTHER_TEXT, Experiment, Report

State = Literal["waiting", "starting", "training", "saving", "done", "failed"]
Ending = Literal["steps", "minutes", "stopped", "stalled"]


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
        self.gave_way = False  # whether it was stopped for others, while its visitor was away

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
        if self.is_stopping or self.progress == 1:
            return "saving"
        return "training" if self.curve else "starting"

    @property
    def progress(self) -> float:
        """From 0 to 1. A training ends at its last step or its last minute."""
        if not self.curve:
            return 0
        return min(1, max(self._share_of_steps, self.curve[-1].seconds / (60 * self.minutes)))

    @property
    def _share_of_steps(self) -> float:
        taken = self.curve[-1].step - self.experiment.first_step
        return taken / self.experiment.options["steps"]

    @property
    def ending(self) -> Ending:
        """What ended a run that is done. If nothing else did, it ran out of patience."""
        if self.progress == 1:
            return "steps" if self._share_of_steps >= 1 else "minutes"
        return "stopped" if self.is_stopping else "stalled"

    def folder(self) -> ModelFolder:
        """Read from the zip, so that the model that is tried is the one that is downloaded."""
        return model_in(self.archive)

    def hear(self, line: str | bytes) -> None:
        with suppress(ValidationError):  # a library's chatter, or a loss that overflowed
            report = Report.model_validate_json(line)
            report.step += self.experiment.first_step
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


def model_in(archive: bytes) -> ModelFolder:
    [inside] = zipfile.Path(io.BytesIO(archive)).iterdir()
    return ModelFolder.open(inside.name, cast(Path, inside))


def failure(message: str, otherwise: InputError | None = None) -> InputError:
    """A trainer speaks English, and to a terminal. A visitor can cause a few of its errors."""
    message = re.sub(r"^(error|[\w.]+TrainingError): ", "", message)
    if message == DIVERGED:
        return InputError("The loss is no longer a number. Lower the learning rate.")
    if message == OTHER_TEXT:
        return InputError(OTHER_TEXT)
    if re.search("MemoryError|(enough|out of) memory", message):
        return InputError("There isn't enough memory for this network. Choose a smaller one.")
    return otherwise or InputError("The training failed ({cause}).", cause=message)
