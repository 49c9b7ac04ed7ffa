"""Our own threads over libraries' work, with BLAS kept from starting threads of its own."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from operator import length_hint
from threading import Lock
from typing import Any, TypeVar

from affectcore._runtime.resources import thread_count

S = TypeVar("S")
T = TypeVar("T")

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


def threaded(work: Callable[[S], T], items: Iterable[S], most: int | None = None) -> Generator[T]:
    """What `work` gives for each item, in order, on at `most` so many threads.

    The caller's thread draws the items, and only a few ahead, so a stream is never held whole.
    """
    threads = min(thread_count(), most or sys.maxsize, length_hint(items, sys.maxsize))
    if threads <= 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[T]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
