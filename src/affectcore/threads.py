"""Our own threads over NumPy's work, with BLAS kept from starting threads of its own."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from affectcore.resources import thread_count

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


def threaded(work: Callable[[S], T], items: Sequence[S]) -> Generator[T]:
    """What `work` gives for each item, in order."""
    threads = min(thread_count(), len(items))
    if threads <= 1:
        yield from map(work, items)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(work, items)
