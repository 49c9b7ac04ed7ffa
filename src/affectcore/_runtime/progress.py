"""Long work reports its progress here; whoever listens draws it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Report = Callable[[float], None]
Listener = Callable[[str], AbstractContextManager[Report]]


def _unheard(_label: str) -> AbstractContextManager[Report]:
    return nullcontext(lambda _done: None)


_listener: ContextVar[Listener] = ContextVar("listener", default=_unheard)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the tasks that begin inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def task(label: str) -> AbstractContextManager[Report]:
    """A piece of work. Call what it yields with the share that is done, from 0 to 1."""
    return _listener.get()(label)


def tracked(items: Sequence[T], label: str) -> Iterator[T]:
    """Each item in turn, as one task."""
    with task(label) as report:
        for done, item in enumerate(items, start=1):
            yield item
            report(done / len(items))
