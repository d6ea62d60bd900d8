"""Quicker ways to what NumPy does. A network here makes thousands of calls on small arrays."""

import sys

import numpy as np

CACHE_LINE = 64  # bytes
IN_BROWSER = sys.platform == "emscripten"
MOST_MULTIPLICATIONS = 2**31 - 1  # in one einsum, which a browser counts in 32 bits


def rows_of(x: np.ndarray) -> np.ndarray:
    """Sequences of vectors as one long table of them."""
    return x.reshape(-1, x.shape[-1])


def product(x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`x @ matrix`, as one large product instead of one for each sequence."""
    multiply = _einsum_product if IN_BROWSER else np.matmul
    return multiply(rows_of(x), matrix).reshape(*x.shape[:-1], matrix.shape[1])


def _einsum_product(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """In a browser NumPy has no BLAS, and its einsum is two to four times as quick as matmul."""
    if len(rows) * matrix.size > MOST_MULTIPLICATIONS:
        return np.concatenate([_einsum_product(half, matrix) for half in np.array_split(rows, 2)])
    return np.einsum("ij,jk->ik", rows, matrix)


def mean(x: np.ndarray) -> np.ndarray:
    """Of each row. On a short one, np.mean takes twice as long as a sum and a division."""
    return np.add.reduce(x, axis=-1, keepdims=True) / x.shape[-1]


def likeliest_ids(logits: np.ndarray, count: int) -> list[list[int]]:
    """Each row's few likeliest ids, best first. A sort would cost more than the network."""
    left, rows = logits.copy(), np.arange(len(logits))
    top = np.empty((len(logits), max(0, min(count, logits.shape[1] - 1))), int)
    for rank in range(top.shape[1]):
        top[:, rank] = left.argmax(axis=1)
        left[rows, top[:, rank]] = -np.inf
    return top.tolist()


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that begins where a cache line does. A product reads it about a tenth faster."""
    array = array.copy(order="K")  # the same order of axes, without holes
    room = np.empty(array.nbytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    copy = np.ndarray(array.shape, array.dtype, room, start, array.strides)
    copy[...] = array
    return copy


def laid_out(layer: list[np.ndarray]) -> list[np.ndarray]:
    """In a browser NumPy has no BLAS, and is much quicker with a kernel stored column by column."""
    if not IN_BROWSER or len(layer) == 1:  # an embedding is read by rows
        return layer
    # A convolution's kernel is used as a matrix too, with a column for each output.
    return [np.asfortranarray(it.reshape(-1, it.shape[-1])).reshape(it.shape) for it in layer]
