"""A file of texts, read in blocks of whole lines."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from affectcore._runtime.errors import InputError
from affectcore._runtime.resources import require_memory
from affectcore.io import open_utf8, unpacking

MAX_TEXT_BYTES = 256 << 20
BLOCK_BYTES = 4 << 20

# A long text exists as bytes, as a cell and as output.
_COPIES = 5


def suffix_of(path: Path) -> str:
    """The suffix that names the format, beneath any of compression."""
    inner = Path(path.stem) if path.suffix.lower() in unpacking.SUFFIXES else path
    return inner.suffix.lower()


def check_text_size(size: int, place: object) -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(f"{place} has a text of over {MAX_TEXT_BYTES >> 20} MB, the limit.")
    require_memory(_COPIES * size, f"A text in {place}", "Split it into shorter texts.")


class _WithNewlines(io.RawIOBase):
    """A file whose lines end in carriage returns alone, as old Mac programs write them."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data.replace(b"\r", b"\n")
        return len(data)


@dataclass
class Source:
    """Where the texts are, and what the user said about them. Opened once, as pipes must be."""

    path: Path
    column: str | None = None
    header: bool | None = None
    encoding: str | None = None

    def __str__(self) -> str:
        return "Standard input" if str(self.path) == "-" else str(self.path)

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)

    @cached_property
    def _stream(self) -> "io.BufferedReader[Any]":
        stream: Any = open_utf8(self.path, self.encoding)
        start = stream.peek()
        if b"\r" in start.rstrip() and b"\n" not in start:
            stream = io.BufferedReader(_WithNewlines(stream), BLOCK_BYTES)
        return stream  # type: ignore[no-any-return]

    @cached_property
    def head(self) -> bytes:
        """The first megabyte or so, which is still to be read."""
        return self._stream.peek()

    def finish_line(self, start: bytes = b"") -> bytes:
        """`start` and what is left of the line, with its end; empty at the end of the file."""
        parts, size = [start], 0
        while not parts[-1].endswith(b"\n") and (part := self._stream.readline(BLOCK_BYTES)):
            parts.append(part)
            if not part.endswith(b"\n"):
                size += len(part)
                check_text_size(size, self)
        if not parts[-1].endswith(b"\n"):
            parts[-1] = parts[-1].rstrip(b"\x1a")  # Old tools end a file with Ctrl-Z.
            parts += [b"\n"] if any(parts) else []
        return b"".join(parts)

    def block(self) -> bytes:
        """The next few megabytes of whole lines; empty at the end of the file."""
        return self.finish_line(self._stream.read(BLOCK_BYTES))
