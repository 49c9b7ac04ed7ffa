"""A vector file's bytes, fetched ahead of their parser."""

import io
import re
import zipfile
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from affectcore import _core
from affectcore._runtime.errors import InputError
from affectcore.io.unpacking import open_member, unpacked

LOAD_LESS = "Load a part with words= or limit=, or pass the path itself, which is streamed."
_CHUNK_BYTES = 4 << 20
_HEAD_BYTES = 1 << 16


class Stream:
    """Decompressed bytes, of which the first can be looked at before they are read."""

    def __init__(
        self, data: io.BufferedIOBase, packed: io.BufferedIOBase, packed_size: int
    ) -> None:
        self._data, self._packed, self._packed_size = data, packed, packed_size
        self.size = packed_size if data is packed and packed.seekable() else None
        """Unknown for a pipe and for a compressed file."""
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
    with unpacked(path, partial(_choose_member, member=member)) as content:
        if member is not None and not isinstance(content.packed, zipfile.ZipExtFile):
            raise InputError(f"it is not a zip archive, so it has no member {member!r}.")
        try:
            yield Stream(*content)
        except MemoryError:
            raise InputError(f"it does not fit in memory. {LOAD_LESS}") from None


def _choose_member(archive: zipfile.ZipFile, files: list[str], member: str | None) -> str:
    names = [name for name in files if not name.lower().endswith((".md", ".json"))]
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


def _holds_numbers(archive: zipfile.ZipFile, name: str) -> bool:
    """False for notes and word lists: text whose first line does not end in a number."""
    with open_member(archive, name) as entry:
        head = entry.read(_HEAD_BYTES)
    return b"\0" in head or bool(re.match(rb"[^\n]*[ \t][-+.\de]*\d[ \r]*\n|[^\n]{1000}", head))
