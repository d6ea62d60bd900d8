"""Write visitors' texts in a second process.

A token takes a hundred tiny NumPy calls, and Python runs one thread at a time. Inside the server,
writing and Gradio would share a core however many the machine has.

This is a plain pipe, and no multiprocessing pool: a pool's workers outlive a killed server.
"""

import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import seqdemo
from seqdemo.errors import InputError
from seqdemo.models.text.results import Token
from seqdemo.models.text.writer import Draft, Writer
from seqdemo.web.views.scribe import Scribe

_PIPE_ERRORS = (OSError, EOFError, pickle.UnpicklingError)


class ScribeProcess(Scribe):
    """The process keeps only models. A draft goes there and back, so a new one can take over."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._start()

    def burst(self, writer: Writer, draft: Draft) -> tuple[list[Token], Draft]:
        with self._turn:
            for _ in range(2):
                try:
                    return self._ask(writer, draft)
                except _PIPE_ERRORS:  # it was killed, perhaps for lack of memory
                    self._stop()
        raise InputError("That went wrong on our side. Please try again.")

    def _ask(self, writer: Writer, draft: Draft) -> tuple[list[Token], Draft]:
        if self._process.poll() is not None:
            self._stop()
            self._start()
        # Each model is sent once, from memory: its folder may have changed since it was loaded.
        is_new = writer not in self._sent
        number = self._sent.setdefault(writer, len(self._sent))
        _send(self._process.stdin, (number, writer if is_new else None, draft))
        return pickle.load(self._process.stdout)

    def _start(self) -> None:
        self._sent: dict[Writer, int] = {}
        self._process: Any = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(seqdemo.__file__).parent.parent,  # a checkout need not be installed
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the server
        )

    def _stop(self) -> None:
        with suppress(OSError), self._process:  # leaving it closes the pipes, and waits
            self._process.kill()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _answer_the_server() -> None:
    writers: dict[int, Writer] = {}
    # However the server ends, its pipes close. Windows sends Ctrl-C here too.
    with suppress(*_PIPE_ERRORS, KeyboardInterrupt), open(sys.stdout.fileno(), "wb") as replies:
        while True:
            number, new_writer, draft = pickle.load(sys.stdin.buffer)
            _send(replies, Scribe().burst(writers.setdefault(number, new_writer), draft))


if __name__ == "__main__":
    _answer_the_server()
