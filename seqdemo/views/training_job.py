"""One visitor's training: its process, its folder and its model."""

import io
import os
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from pathlib import Path

import seqdemo
from seqdemo.addition.adder import Adder, load_solver
from seqdemo.errors import InputError, TrainingError
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Point
from seqdemo.text.writer import Writer

GRACE_SECONDS = 90  # to start up and to save, beyond the training's own time


class TrainingJob:
    _one_at_a_time = threading.Lock()

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._model: Adder | Writer | None = None

    def run(self, task: str, text: str, minutes: float) -> Iterator[Point]:
        """Train, and yield each validation. Closing this generator kills the process."""
        if not self._one_at_a_time.acquire(blocking=False):
            raise InputError("Another training is running. Try again in a few minutes.")
        try:
            self.close()
            self._folder = tempfile.TemporaryDirectory(prefix="seqdemo-training-")
            folder = Path(self._folder.name)
            (folder / "text.txt").write_text(text, encoding="utf-8")
            yield from self._watch(task, folder, minutes)
        finally:
            self._one_at_a_time.release()

    def _watch(self, task: str, folder: Path, minutes: float) -> Iterator[Point]:
        with tempfile.TemporaryFile() as errors:
            self._process = process = subprocess.Popen(
                [sys.executable, "-m", "seqdemo.training.worker", task, folder, str(minutes)],
                cwd=Path(seqdemo.__file__).parent.parent,  # a checkout need not be installed
                # One thread leaves a core for the other tabs. The server's cluster is not ours.
                env=os.environ
                | {"TF_NUM_INTRAOP_THREADS": "1", "TF_CONFIG": "", "PYTHONUTF8": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
            deadline = threading.Timer(60 * minutes + GRACE_SECONDS, process.kill)
            deadline.daemon = True
            deadline.start()
            with process:
                try:
                    yield from map(Point.model_validate_json, process.stdout or ())
                    process.wait()
                finally:
                    deadline.cancel()
                    process.kill()
                    (folder / "text.txt").unlink(missing_ok=True)
            if process.returncode:
                errors.seek(0)
                last = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                if last.startswith("error: "):
                    raise TrainingError(last.removeprefix("error: "))
                raise InputError("The training failed.")

    def stop(self) -> None:
        """Ask the process to save what it has learned, and end."""
        if self._process and self._process.stdin:
            self._process.stdin.close()

    def close(self) -> None:
        if self._process:
            self._process.kill()
        if self._folder:
            self._folder.cleanup()
        self._folder = self._process = self._model = None

    def model(self) -> Adder | Writer:
        if self._model is None:
            folder = ModelFolder.open("my-model", self._model_path())
            is_text = folder.config.task == "text"
            self._model = Writer.open(folder) if is_text else Adder([load_solver(folder)])
        return self._model

    def archive(self) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(self._model_path().iterdir()):
                archive.write(file, f"my-model/{file.name}")
        return packed.getvalue()

    def _model_path(self) -> Path:
        if not self._folder or not (path := Path(self._folder.name) / "model").exists():
            raise InputError("Train a model first.")
        return path
