"""Progress, notices and errors, all on standard error."""

import atexit
import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from affectcore._runtime import progress
from affectcore._runtime.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress


def say(message: object) -> None:
    print(message, file=sys.stderr)


class _Bars:
    """A bar for each running task; they vanish when the outermost ends."""

    def __init__(self) -> None:
        self._display: Progress | None = None

    @contextmanager
    def __call__(self, label: str) -> Iterator[progress.Report]:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with ExitStack() as stack:
            if self._display is None:
                bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                self._display = stack.enter_context(bars)
                stack.callback(setattr, self, "_display", None)
            display = self._display
            bar = display.add_task(escape(label), total=1)
            stack.callback(display.remove_task, bar)
            yield lambda done: display.update(bar, completed=done)


def _show_notice(message: Warning | str, *_place: object, **_more: object) -> None:
    say(f"Note: {message}")


def _discard_output() -> None:
    """Keep the flush at exit from failing once more."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run(command: Callable[[], object]) -> None:
    """Run a command so that bad input ends in one message and a non-zero exit."""
    with ExitStack() as stack:
        # Importing the libraries makes a million lasting objects, which collections only walk over.
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        stack.enter_context(warnings.catch_warnings())
        warnings.showwarning = _show_notice
        if sys.stderr.isatty():
            stack.enter_context(progress.listening(_Bars()))
        if isinstance(raw := getattr(sys.stdout, "buffer", None), io.RawIOBase):
            # With PYTHONUNBUFFERED, Python drops what a full disk does not take, and says nothing.
            out = sys.stdout
            sys.stdout = io.TextIOWrapper(
                io.BufferedWriter(io.FileIO(raw.fileno(), "w", False)),
                out.encoding,
                out.errors,
                line_buffering=True,
            )
        try:
            try:
                command()
            finally:
                sys.stdout.flush()
        except BrokenPipeError:  # The reader has had enough, as `head` does.
            _discard_output()
        except InputError as error:
            sys.exit(f"Error: {error}")
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                _discard_output()
                sys.exit(f"Error: the output could not be written ({os.strerror(error.errno)}).")
            sys.exit(f"Error: {error}")
        except MemoryError:
            sys.exit("Error: out of memory. Use fewer words or a machine with more memory.")
