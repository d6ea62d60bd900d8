"""A long array of ids in a temporary file, so that a corpus needn't fit into memory."""

import tempfile
import weakref

import numpy as np

from seqdemo.errors import writing_to

# An open map holds on to up to 2 MB around each place that was read, so each serves a few rows.
ROWS_PER_MAP = 8


class DiskArray:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115  # has no name: a kill leaves nothing
        weakref.finalize(self, self._file.raw.close)
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def append(self, ids: np.ndarray) -> None:
        with writing_to(tempfile.gettempdir(), "TMPDIR names another folder for the corpus."):
            self._file.write(ids.astype(np.int32).tobytes())
            self._file.flush()
        self._length += len(ids)

    def rows(self, starts: np.ndarray, width: int) -> np.ndarray:
        """A row of `width` ids from each start."""
        rows = np.empty((len(starts), width), np.int32)
        for first in range(0, len(starts), ROWS_PER_MAP):
            some = slice(first, first + ROWS_PER_MAP)
            ids = np.memmap(self._file, np.int32, "r", shape=self._length)
            rows[some] = ids[starts[some, None] + np.arange(width)]
        return rows
