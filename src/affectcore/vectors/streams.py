"""A vector file's bytes, whatever it is packed in."""

import bz2
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from isal import igzip, igzip_lib

from affectcore import _core
from affectcore.errors import InputError

LOAD_LESS = "Load a part with words= or limit=, or pass the path itself, which is streamed."
_CHUNK_BYTES = 4 << 20
_HEAD_BYTES = 1 << 16
_COMPRESSIONS: dict[str, tuple[bytes, Callable[[Any], Any]]] = {
    "gzip": (rb"\x1f\x8b", igzip.open),
    "bzip2": (rb"BZh\d(1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ\0", lzma.open),
}
_DAMAGE: tuple[Any, ...] = (
    OSError,
    EOFError,
    lzma.LZMAError,
    zlib.error,
    igzip_lib.IsalError,
    zipfile.BadZipFile,
    NotImplementedError,  # From zipfile, like the next, for a damaged directory.
    UnicodeDecodeError,
)
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|\.|readme|licen[cs]e|copying)|\.(md|json|html?|pdf)$|/$", re.IGNORECASE
)


class Stream:
    """Decompressed bytes, of which the first can be looked at before they are read."""

    def __init__(
        self, data: io.BufferedIOBase, packed: io.BufferedIOBase, packed_size: int
    ) -> None:
        self._data, self._packed, self._packed_size = data, packed, packed_size
        self.size = packed_size if data is packed and packed.seekable() else None
        """Unknown for a pipe and for gz, bz2 and xz."""
        self.head = data.read(_HEAD_BYTES)
        while len(self.head) <= _core.vectors.MAX_ROW_BYTES and self.head.count(b"\n") < 2:
            if not (more := data.read(len(self.head))):
                break
            self.head += more
        self._unread = memoryview(self.head)
        self.share_read = 0.0
        """From 0 to 1, not counting what is fetched ahead; always 0 for a pipe."""

    def measure(self) -> None:
        """Bring `share_read` up to date."""
        if self._packed_size and self._packed.seekable():
            self.share_read = min(self._packed.tell() / self._packed_size, 1)

    def read_into(self, target: memoryview) -> int:
        """Fill `target`, unless the file ends first."""
        ready = min(len(self._unread), len(target))
        target[:ready], self._unread = self._unread[:ready], self._unread[ready:]
        return ready + self._data.readinto(target[ready:])

    def read(self, size: int) -> bytes:
        target = memoryview(bytearray(size))
        return bytes(target[: self.read_into(target)])

    def seek(self, position: int) -> None:
        self._unread = memoryview(self.head)[position:]
        self._data.seek(max(position, len(self.head)))

    def split_by(self, split: Callable[[memoryview, bool], int]) -> Generator[None]:
        """Offer the rest to `split(bytes, last)`, which says how many it used, and pause each time.

        Those bytes stay valid during the pause, while a thread fetches the next.
        """
        room = _core.vectors.MAX_ROW_BYTES  # For the part of a row that the last chunk left over.
        current, spare = (np.empty(room + _CHUNK_BYTES, np.uint8).data for _ in range(2))
        start, size, last = room, self.read_into(current[room:]), False
        with ThreadPoolExecutor(1) as reader:
            while not last:
                self.measure()
                last = size < _CHUNK_BYTES
                ahead = None if last else reader.submit(self.read_into, spare[room:])
                rest = current[start : room + size]
                while used := split(rest, last):
                    yield
                    rest = rest[used:]
                if ahead:
                    start, size = room - len(rest), ahead.result()
                    spare[start:room] = rest
                    current, spare = spare, current


@contextmanager
def open_stream(path: Path, member: str | None) -> Iterator[Stream]:
    """Any fault inside the block becomes an InputError that names the file."""
    packing = "file"
    try:
        with ExitStack() as stack:
            data: Any
            data = packed = stack.enter_context(path.open("rb"))
            size = os.fstat(packed.fileno()).st_size
            if packed.peek(4)[:4] in (b"PK\3\4", b"PK\5\6"):
                packing = "zip archive"
                archive = zipfile.ZipFile(packed)
                entry = _choose_member(archive, member)
                data = packed = stack.enter_context(_open_entry(archive, entry))
                size = archive.getinfo(entry).file_size
            elif member is not None:
                raise InputError(f"it is not a zip archive, so it has no member {member!r}.")
            for name, (magic, unpack) in _COMPRESSIONS.items():
                if re.match(magic, data.peek(10)):
                    packing, data = f"{name} stream", stack.enter_context(unpack(data))
            yield Stream(data, packed, size)
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    except MemoryError:
        raise InputError(f"Cannot read {path}: it does not fit in memory. {LOAD_LESS}") from None
    except _DAMAGE as error:
        state = "truncated" if isinstance(error, EOFError) else "damaged or truncated"
        cause = getattr(error, "strerror", None) or (
            f"it is a {state} {packing}. Download or copy it again"
        )
        raise InputError(f"Cannot read {path}: {cause}.") from error


def _choose_member(archive: zipfile.ZipFile, member: str | None) -> str:
    names = [name for name in archive.namelist() if not _CLUTTER.search(name)]
    if member in archive.namelist():
        chosen = [member]
    else:
        chosen = [name for name in names if member in (None, PurePosixPath(name).name)]
    if member is None and len(chosen) > 1:
        chosen = [name for name in chosen if _holds_numbers(archive, name)] or chosen
    if not names and not chosen:
        raise InputError("the archive holds no vector file.")
    if not chosen:
        raise InputError(f"the archive has no member {member!r}, only {', '.join(names)}.")
    if len(chosen) > 1:
        raise InputError(
            f"there are several vector files in the archive: {', '.join(chosen)}. Choose one with "
            f"member={chosen[0]!r}, or by adding #member={chosen[0]} to the path."
        )
    return chosen[0]


def _open_entry(archive: zipfile.ZipFile, name: str) -> Any:
    try:
        return archive.open(name)
    except RuntimeError as error:
        raise InputError(
            f"{name} is encrypted, or packed in an unusual way. Unpack the archive first."
        ) from error


def _holds_numbers(archive: zipfile.ZipFile, name: str) -> bool:
    """False for notes and word lists: text whose first line does not end in a number."""
    with _open_entry(archive, name) as entry:
        head = entry.read(_HEAD_BYTES)
    return b"\0" in head or bool(re.match(rb"[^\n]*[ \t][-+.\de]*\d[ \r]*\n|[^\n]{1000}", head))
