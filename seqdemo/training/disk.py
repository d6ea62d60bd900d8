"""A long array of ids in a temporary file, so that memory doesn't grow with the corpus."""

import tempfile
import threading
import weakref

import numpy as np

_ITEM_BYTES = 4


class DiskArray:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115  # has no name: a kill leaves nothing
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()  # batches are drawn in several threads
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def append(self, ids: np.ndarray) -> None:
        with self._lock:
            self._file.seek(self._length * _ITEM_BYTES)
            self._file.write(ids.astype(np.int32).tobytes())
            self._length += len(ids)

    def rows(self, starts: np.ndarray, width: int) -> np.ndarray:
        """A row of `width` ids from each start."""
        rows = np.empty((len(starts), width), np.int32)
        with self._lock:
            for row, start in zip(rows, starts.tolist(), strict=True):
                self._file.seek(start * _ITEM_BYTES)
                self._file.readinto(row.data)
        return rows
