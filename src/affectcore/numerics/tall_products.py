"""Products of tall matrices, in fixed bands of rows on our own threads.

BLAS is held to one thread meanwhile. Its rounding depends on its thread count, which would change
the results, and its many short parallel steps in LAPACK stall badly on a busy machine.
"""

from collections.abc import Callable

import numpy as np

from affectcore._runtime.arrays import Float32s, Indices
from affectcore._runtime.threads import threaded

_BAND = 512
_STRIP = 256


def _slices(length: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, length, step)]


def in_bands(rows: int, work: Callable[[slice], object]) -> None:
    """Run `work` on each band of rows."""
    for _ in threaded(work, _slices(rows, _BAND)):
        pass


def times(tall: Float32s, small: Float32s) -> Float32s:
    """tall @ small."""
    result = np.empty((len(tall), small.shape[1]), dtype=np.float32)
    in_bands(len(tall), lambda band: np.matmul(tall[band], small, out=result[band]))
    return result


def times_triangle(tall: Float32s, columns: Indices, upper: Float32s) -> Float32s:
    """tall[:, columns] @ upper, skipping most of the zeros below its diagonal."""
    result = np.empty((len(tall), len(upper)), dtype=np.float32)

    def fill(band: slice) -> None:
        rows = tall[band].take(columns, axis=1)
        for part in _slices(len(upper), _STRIP):
            np.matmul(rows[:, : part.stop], upper[: part.stop, part], out=result[band, part])

    in_bands(len(tall), fill)
    return result


def symmetric_inner(left: Float32s, right: Float32s) -> Float32s:
    """left.T @ right, where that is known to be symmetric."""
    width = left.shape[1]

    def upper_part(band: slice) -> Float32s:
        if left is right:
            return left[band].T @ left[band]
        upper = np.zeros((width, width), dtype=np.float32)
        for part in _slices(width, _STRIP):
            np.matmul(left[band, : part.stop].T, right[band, part], out=upper[: part.stop, part])
        return upper

    total = np.zeros((width, width), dtype=np.float32)
    for upper in threaded(upper_part, _slices(len(left), 3 * _BAND)):
        total += upper
    return np.triu(total) + np.triu(total, 1).T
