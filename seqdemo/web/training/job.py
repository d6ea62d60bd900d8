"""One training of the Train tab: its place in the line, its process, and the model that it made.

It runs in a thread of the server's, not in a request, so it goes on through a reload or a network
cut. It has a folder only while it trains. After that the model is a zip in memory.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
import threading
import traceback
import zipfile
from concurrent import futures
from contextlib import suppress
from pathlib import Path
from typing import Literal, cast

from pydantic import ValidationError

import seqdemo
from seqdemo.errors import InputError, SeqdemoError, TrainingError
from seqdemo.store.folder import ModelFolder
from seqdemo.web.training.experiment import Experiment, Report

WORKER = [sys.executable, "-m", "seqdemo.web.training.worker"]
GRACE_SECONDS = 240  # for a busy machine to start up and to save, beyond the training's own time

State = Literal["waiting", "starting", "training", "saving", "done", "failed"]
_one_at_a_time = futures.ThreadPoolExecutor(max_workers=1)


class TrainingJob:
    def __init__(self, number: int, experiment: Experiment, minutes: float, text: str) -> None:
        self.number, self.experiment, self.minutes = number, experiment, minutes
        self.name = f"my-model-{number}"
        self.characters = len(text)
        self.curve: list[Report] = []
        self.kept: Report | None = None  # the best step, whose weights were saved
        self.gradients: dict[str, list[float]] = {}
        self.archive = b""
        self.error: SeqdemoError | None = None
        self._text = text
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping = self._closed = False
        self._future = _one_at_a_time.submit(self._run)

    @property
    def is_going(self) -> bool:
        return not self._future.done()

    @property
    def state(self) -> State:
        if not self.is_going:
            return "done" if self.archive else "failed"
        if not self._future.running():
            return "waiting"
        if self._stopping:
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

    def stop(self) -> None:
        """Ask the process to save what it has learned, and end."""
        if self._process and self._process.stdin:
            self._stopping = True
            self._process.stdin.close()

    def close(self) -> None:
        """End it without saving. When this returns, its process and its folder are gone."""
        self._closed = True
        if self._process:
            self._process.kill()
        if not self._future.cancel():
            futures.wait([self._future])

    def _run(self) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="seqdemo-training-") as folder:
                self._train(Path(folder))
                self._pack(Path(folder) / "model")
        except SeqdemoError as error:
            self.error = error
        except OSError as error:  # its message would show the server's paths
            self.error = InputError("The server can't train: {cause}.", cause=error.strerror)
        except Exception:  # a bug, which the executor would keep to itself
            traceback.print_exc()
        finally:
            self._text = ""

    def _train(self, folder: Path) -> None:
        (folder / "text.txt").write_bytes(self._text.encode())
        task, choices = self.experiment.task, json.dumps(self.experiment.choices)
        environment = {
            "TF_NUM_INTRAOP_THREADS": "1",  # leaves a core for the other tabs
            "TF_CONFIG": "",  # the server's cluster is not ours
            "TMPDIR": str(folder),  # so that a killed process leaves nothing elsewhere
            "PYTHONUTF8": "1",
        }
        with (
            open(folder / "errors.txt", "wb") as errors,
            subprocess.Popen(
                [*WORKER, task, folder, str(self.minutes), choices],
                cwd=Path(seqdemo.__file__).parent.parent,  # a checkout need not be installed
                env=os.environ | environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            ) as process,
        ):
            self._process = process
            self._follow(process)
        if process.returncode or not self.kept:
            lines = (folder / "errors.txt").read_text("utf-8", "replace").strip()
            last = lines.rpartition("\n")[2].replace(f"{folder}{os.sep}", "")
            if last.startswith("error: "):
                raise TrainingError(last.removeprefix("error: "))
            raise InputError("The training failed. Run its command in a terminal to see why.")

    def _follow(self, process: subprocess.Popen[bytes]) -> None:
        seconds = 0 if self._closed else 60 * self.minutes + GRACE_SECONDS
        deadline = threading.Timer(seconds, process.kill)
        deadline.start()
        try:
            for line in process.stdout or ():
                with suppress(ValidationError):  # a library's chatter, or a loss that overflowed
                    report = Report.model_validate_json(line)
                    if report.kept:
                        self.kept = report
                    else:
                        self.curve = [*self.curve, report]  # a new list: a view may be reading
            process.wait()
        finally:
            deadline.cancel()

    def _pack(self, model: Path) -> None:
        self.gradients = ModelFolder.open(self.name, model).history().gradients
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:  # weights hardly compress
            for file in sorted(filter(Path.is_file, model.iterdir())):
                archive.write(file, f"{self.name}/{file.name}")
        self.archive = packed.getvalue()
