"""The server's trainings: one line for all visitors, and a process for the one whose turn it is.

Each runs in a thread of the server's, not in a request, so it goes on through a reload or a network
cut. It has a folder only while it trains. After that the model is a zip in memory.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from concurrent import futures
from pathlib import Path

import seqdemo
from seqdemo.errors import InputError
from seqdemo.terminal import note
from seqdemo.web import limits
from seqdemo.web.training.experiment import PARENT_FILE, TEXT_FILE, Experiment
from seqdemo.web.training.job import TrainingJob, failure, zipped_model
from seqdemo.web.training.runs import Runs, changing

WORKER = [sys.executable, "-m", "seqdemo.web.training.worker"]
GRACE_SECONDS = 240  # for a busy machine to start up and to save, beyond the training's own time

_one_at_a_time = futures.ThreadPoolExecutor(max_workers=1)
_everyones: list[TrainingJob] = []  # in the order in which they get their turn


def _line() -> list[TrainingJob]:
    with changing:
        return [job for job in _everyones if job.is_going]


class ServerRuns(Runs):
    def _launch(
        self, number: int, experiment: Experiment, minutes: float, text: str, parent: bytes
    ) -> TrainingJob:
        megabytes = sum(len(job.archive) for job in _everyones) / 2**20
        if len(_line()) >= limits.MAX_TRAININGS_IN_LINE or megabytes >= limits.MAX_KEPT_MODELS_MB:
            raise InputError("The server is busy. Please try again in a moment.")
        _everyones.append(ProcessJob(number, experiment, minutes, text, parent))
        return _everyones[-1]

    def wait_for_visitor(self) -> bool:
        """Their visitor has left, and may come back. Until then, they hold nobody else up."""
        if (job := self.going) and job in _line()[:-1]:
            if job.curve:
                job.gave_way |= not job.is_stopping
                job.stop()
            else:
                job.close()
                job.error = InputError("It gave up its turn, because you had left the page.")
        return bool(self.jobs)


class ProcessJob(TrainingJob):
    def __init__(
        self, number: int, experiment: Experiment, minutes: float, text: str, parent: bytes
    ) -> None:
        super().__init__(number, experiment, minutes, len(text))
        self._text, self._parent = text, parent
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._future = _one_at_a_time.submit(self._run)

    @property
    def is_going(self) -> bool:
        return not self._future.done()

    @property
    def place_in_line(self) -> int:
        line = _line()
        return line.index(self) if self in line else 0

    def stop(self) -> None:
        if self._process and self._process.stdin:
            self.is_stopping = True
            self._process.stdin.close()

    def close(self) -> None:
        """When this returns, its process, its folder and its text are gone."""
        self._closed = True
        with changing:
            if self in _everyones:
                _everyones.remove(self)
        if self._process:
            self._process.kill()
        if not self._future.cancel():
            futures.wait([self._future])
        self._text = ""

    def _run(self) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="seqdemo-training-") as folder:
                self._train(Path(folder))
                files = filter(Path.is_file, Path(folder, "model").iterdir())
                self.receive(zipped_model(self.name, {it.name: it.read_bytes() for it in files}))
        except InputError as error:
            self.error = error
        except OSError as error:  # its message would show the server's paths
            note(f"A visitor's training failed: {error}")
            self.error = InputError("The server can't train. Its owner's terminal says why.")
        except Exception:  # a bug, which the executor would keep to itself
            traceback.print_exc()
        finally:
            self._text, self._parent = "", b""

    def _train(self, folder: Path) -> None:
        (folder / TEXT_FILE).write_bytes(self._text.encode())
        (folder / PARENT_FILE).write_bytes(self._parent)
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
                [
                    *WORKER,
                    task,
                    folder,
                    str(self.minutes),
                    choices,
                    str(self.experiment.first_step),
                ],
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
            last = lines.rpartition("\n")[2]
            unknown = InputError("The training failed. Run its command in a terminal to see why.")
            raise failure(last, unknown)

    def _follow(self, process: subprocess.Popen[bytes]) -> None:
        seconds = 0 if self._closed else 60 * self.minutes + GRACE_SECONDS
        began, deadline = time.monotonic(), threading.Timer(seconds, process.kill)
        deadline.start()
        try:
            for line in process.stdout or ():
                self.hear(line)
            process.wait()
        finally:
            deadline.cancel()
        if process.returncode and time.monotonic() - began >= seconds:
            raise InputError("It ran far past its minutes without saving, and had to be ended.")
