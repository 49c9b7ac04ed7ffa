"""Files are written whole or not at all, and never over an input."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from affectcore._runtime.errors import InputError

PathLike = str | os.PathLike[str]


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def _same_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()


def _create_beside(target: Path) -> Path:
    if target.is_dir():
        raise InputError(f"Cannot write {target}: it is a folder. Name a file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {target}: it is read-only.")
    # The suffix stays, as libraries choose the format by it.
    temporary = target.with_name(f".{secrets.token_hex(6)}{''.join(target.suffixes[-2:])}")
    try:
        temporary.touch(exist_ok=False)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    return temporary


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None]) -> None:
    """Before long work: refuse an output that is unwritable, an input, or named twice."""
    sources = [Path(path).expanduser() for path in inputs if path is not None]
    targets = [Path(path).expanduser() for path in outputs if path is not None]
    for position, target in enumerate(targets):
        if _is_stream(target):
            continue
        if any(os.path.exists(source) and _same_file(target, source) for source in sources):  # noqa: PTH110
            raise InputError(f"{target} is also an input. Choose another name for the output.")
        if any(_same_file(target, other) for other in targets[:position]):
            raise InputError(f"{target} is named for two outputs. Give each its own file.")
        _create_beside(target.resolve()).unlink()


def _exit(number: int, _frame: object) -> None:
    raise SystemExit(128 + number)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A temporary path that takes the place of `path` if the block ends without an error."""
    target = Path(path).expanduser()
    if _is_stream(target):
        yield target
        return
    target = target.resolve()  # Write through a link instead of replacing it.
    with ExitStack() as stack:
        # A job's time limit or a closed terminal would end the process with no cleaning up.
        for number in signal.SIGTERM, signal.SIGHUP:
            may_set = threading.current_thread() is threading.main_thread()
            if may_set and signal.getsignal(number) == signal.SIG_DFL:
                stack.callback(signal.signal, number, signal.signal(number, _exit))
        temporary = _create_beside(target)
        stack.callback(temporary.unlink, missing_ok=True)
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
