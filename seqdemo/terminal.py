"""How every command ends: bad input gives one line on stderr, never a traceback."""

import os
import sys
from collections.abc import Callable
from typing import NoReturn

from seqdemo.errors import SeqdemoError

# The extra that brings each optional module.
EXTRAS = dict.fromkeys(
    [
        "filelock",
        "keras",
        "matplotlib",
        "pooch",
        "pyarrow",
        "safetensors",
        "tensorboard",
        "tensorflow",
    ],
    "train",
) | {"gensim": "vectors", "kiwipiepy": "kiwi"}
NO_WHEEL = {
    "train": "(TensorFlow has no wheel for Intel Macs, Windows on ARM or Python 3.15)",
    "vectors": "(gensim has no wheel for Windows on ARM or Python 3.14 and later)",
}


def run_command(main: Callable[[], int | None]) -> NoReturn:
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has left, as `| head` does. Python flushes stdout once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except KeyboardInterrupt:
        status = 130
    except SeqdemoError as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        module = str(error.name).partition(".")[0]
        if module not in EXTRAS:
            raise
        advice = f"In seqdemo's folder, run: pip install '.[{EXTRAS[module]}]'"
        sys.exit(f"error: This needs {module}. {advice} {NO_WHEEL.get(EXTRAS[module], '')}".strip())
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
    sys.exit(status)


def note_unknown(tokens: tuple[str, ...]) -> None:
    if tokens:
        more = f" and {len(tokens) - 20:,} more" if len(tokens) > 20 else ""
        note(f"The model reads these as unknown: {', '.join(map(repr, tokens[:20]))}{more}.")


def note(message: str) -> None:
    print(message, file=sys.stderr)
