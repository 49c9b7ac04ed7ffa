"""Products of tall matrices, in fixed bands of rows on our own threads.

BLAS is held to one thread meanwhile. Its rounding depends on its thread count, which would change
the clusters, and its many short parallel steps in LAPACK stall badly on a busy machine.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from affectcore.arrays import Float32s
from affectcore.resources import thread_count

S = TypeVar("S")
T = TypeVar("T")
_BAND = 1024

_lock = Lock()
_limit = ExitStack()
_holders = 0


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  Loads SciPy's own BLAS, for the controller to find.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """One BLAS thread. The setting is the whole process's, so the last to leave restores it."""
    global _holders
    with _lock:
        if _holders == 0:
            _limit.enter_context(_blas().limit(limits=1))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if _holders == 0:
                _limit.close()


def threaded(work: Callable[[S], T], items: Sequence[S]) -> Iterator[T]:
    """What `work` gives for each item, in order."""
    threads = min(thread_count(), len(items))
    if threads <= 1:
        yield from map(work, items)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(work, items)


def _bands(rows: int) -> list[slice]:
    return [slice(start, start + _BAND) for start in range(0, rows, _BAND)]


def in_bands(rows: int, work: Callable[[slice], object]) -> None:
    """Run `work` on each band of rows."""
    for _ in threaded(work, _bands(rows)):
        pass


def times(tall: Float32s, small: Float32s) -> Float32s:
    """tall @ small."""
    result = np.empty((len(tall), small.shape[1]), dtype=np.float32)
    in_bands(len(tall), lambda band: np.matmul(tall[band], small, out=result[band]))
    return result


def inner(left: Float32s, right: Float32s) -> Float32s:
    """left.T @ right."""
    total = np.zeros((left.shape[1], right.shape[1]), dtype=np.float32)
    for part in threaded(lambda band: left[band].T @ right[band], _bands(len(left))):
        total += part
    return total
