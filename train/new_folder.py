"""A script's output folder appears whole or not at all, so one that exists is finished."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seqdemo.errors import TrainingError


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """An empty folder to write in. It becomes `out` if all goes well."""
    if out.exists():
        raise TrainingError(f"{out} exists already. Name a new folder.")
    out.parent.mkdir(parents=True, exist_ok=True)
    # Hidden, so that a corpus beside it is read without it.
    with tempfile.TemporaryDirectory(prefix=f".{out.name}-", dir=out.parent) as scratch:
        (unfinished := Path(scratch, out.name)).mkdir()
        yield unfinished
        unfinished.rename(out)
