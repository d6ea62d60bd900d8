"""How every command reads a number, and how it ends: with one line on stderr, not a traceback."""

import os
import re
import sys
import traceback
from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TextIO

from seqdemo.errors import InputError, SeqdemoError, check_number

# The modules that each extra brings.
_MODULES = {
    "page": "gradio starlette",
    "editor": "lsprotocol pygls",
    "train": "filelock keras matplotlib pooch pyarrow safetensors tensorboard tensorflow yaml",
    "jax": "jax",
    "vectors": "gensim",
    "kiwi": "kiwipiepy",
}
EXTRAS = {module: extra for extra, modules in _MODULES.items() for module in modules.split()}
NO_WHEEL = {
    "train": "(TensorFlow has no wheel for Intel Macs, Windows on ARM or Python 3.15)",
    "vectors": "(gensim has no wheel for Windows on ARM or Python 3.14 and later)",
}
# How a new thread, the loading of a library and ONNX Runtime say it.
_NO_MEMORY = re.compile("can't start new thread|failed to map segment|bad_alloc|Failed to allocate")
# What a terminal or a log would obey: control characters, line ends, changes of writing direction,
# and the bracket with which GitHub's and Azure's runners find a command anywhere in a line.
# Surrogates stand for the bytes of a file's name that aren't UTF-8.
_NOT_TEXT = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\[|(?<=##vso)\["
)


def number(kind: type, low: float, high: float = 2**31 - 1) -> Callable[[str], Any]:
    """An argparse type for a number within limits."""

    def read(text: str) -> Any:
        value = kind(text)
        try:
            check_number("it", value, low, high)
        except InputError as error:
            raise ArgumentTypeError(error) from None
        return value

    read.__name__ = kind.__name__  # argparse names the type in its own message
    return read


def run_command(main: Callable[[], int | None], error_status: int = 1) -> NoReturn:
    status = None
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has left, as `| head` does
        discard(sys.stdout)
    except KeyboardInterrupt:
        status = 130
    except Exception as error:
        cause = cause_of(error)
        note(f"error: {as_text(cause)}" if cause else traceback.format_exc().rstrip())
        status = error_status
    sys.exit(status)


def cause_of(error: Exception) -> str | None:
    """What to tell the user. None for a bug of ours, which needs its traceback."""
    if isinstance(error, SeqdemoError):
        return str(error)
    if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
        return "There isn't enough memory. Free some, or work on less at a time."
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if isinstance(error, ModuleNotFoundError):
        module = str(error.name).partition(".")[0]
        if extra := EXTRAS.get(module):
            advice = f"Run: {install_command(extra)}"
            return f"This needs {module}. {advice} {NO_WHEEL.get(extra, '')}".strip()
    return None


def install_command(extra: str) -> str:
    """It names this very Python: another one's pip would look for seqdemo on the package index."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    folder = Path(__file__).parent.parent
    if any(folder.glob("seqdemo-*.dist-info")):  # pip keeps that copy, and adds what it lacks
        return f'{python} -m pip install "seqdemo[{extra}]"'
    return f'{python} -m pip install -e "{folder}[{extra}]"'


def as_text(text: str) -> str:
    """One line that is only shown, whatever a file's name or content put into it."""
    return _NOT_TEXT.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def discard(stream: TextIO) -> None:
    """From now on, what is written goes nowhere. That includes Python's last flush as it exits."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def note_unknown(tokens: tuple[str, ...]) -> None:
    if tokens:
        more = f" and {len(tokens) - 20:,} more" if len(tokens) > 20 else ""
        note(f"The model reads these as unknown: {', '.join(map(repr, tokens[:20]))}{more}.")


def note(message: str) -> None:
    try:
        print(message, file=sys.stderr)
    except BrokenPipeError:  # no reason to leave the work unfinished
        discard(sys.stderr)
