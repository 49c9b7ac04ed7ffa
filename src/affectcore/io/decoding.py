"""From a path to its text in UTF-8."""

import codecs
import io
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from typing import Any, BinaryIO

from affectcore._runtime.errors import InputError, notify
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.resources import require_memory
from affectcore.io.unpacking import unpacked

MAX_LINE_BYTES = 16 << 20
MAX_TABLE_BYTES = 1 << 30

_CHUNK = 1 << 20
_PIECE = 1 << 14  # Decoding whole chunks fragments the heap, which then grows with the file.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_ASCII = bytes(range(128, 256))
_REMEDY = "Save it as UTF-8, or name its encoding with encoding= (--encoding)."
# charset-normalizer's own bound on how garbled real text may look.
_MOST_CHAOS = 0.2
_MEMORY_PER_BYTE = 4  # The chunks, their text and its cells.


def _chunks(path: PathLike) -> Generator[bytes, None, None]:
    with unpacked(path) as content:
        yield from iter(partial(content.data.read, _CHUNK), b"")


def _encoding_of(sample: bytes, path: PathLike) -> str:
    from charset_normalizer import from_bytes

    # However odd it looks (emoticons do), text that is valid Unicode is Unicode.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    garbled = match is None or (match.encoding == "cp1252" and match.chaos > _MOST_CHAOS)
    if match is None or garbled or str(match).rstrip("\0")[:64].count("\0") > 4:
        raise InputError(
            f"{path} is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. "
            f"{_REMEDY}"
        )
    if match.encoding == "cp1252":
        notify(f"{path} is not UTF-8 and was read as Windows-1252; encoding= overrides that.")
    return match.encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Refuses codecs that are not for text, too.
        return codecs.getincrementaldecoder(encoding)()
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding. Try 'utf-8' or 'cp1250'.") from None


def _recoded(chunk: bytes, decoder: codecs.IncrementalDecoder) -> Iterator[bytes]:
    for start in range(0, len(chunk), _PIECE):
        yield decoder.decode(chunk[start : start + _PIECE]).encode()


def as_utf8(
    chunks: Iterator[bytes], path: PathLike, encoding: str | None
) -> Generator[bytes, None, None]:
    """The chunks of a text file in UTF-8, without a byte-order mark."""
    decoder = _decoder(encoding) if encoding else None
    line = 1
    try:
        for chunk in chunks:
            # ASCII says nothing about the encoding, so the first other chunk is the sample.
            if decoder is None and (not chunk.isascii() or b"\0" in chunk[:64]):
                whole = 2 * len(chunk[1::2].rstrip(_NOT_ASCII)) if len(chunk) == _CHUNK else None
                decoder = _decoder(_encoding_of(chunk[:whole], path))
            for piece in [chunk] if decoder is None else _recoded(chunk, decoder):
                yield piece.removeprefix(codecs.BOM_UTF8) if line == 1 else piece
                line += piece.count(b"\n")
        if decoder is not None:
            decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        name = encoding or getattr(error, "encoding", "text")
        raise InputError(f"{path}, line {line}: not valid {name}. {_REMEDY}") from error


def read_chunks(path: PathLike) -> list[bytes]:
    """A whole table or word list, refused as soon as it passes a limit."""
    chunks: list[bytes] = []
    unbroken = 0
    with closing(_chunks(path)) as stream:
        for chunk in stream:
            chunks.append(chunk)
            unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
            if unbroken > MAX_LINE_BYTES:
                raise InputError(f"{path} has a line of over {MAX_LINE_BYTES >> 20} MB, the limit.")
            if len(chunks) * _CHUNK > MAX_TABLE_BYTES:
                raise InputError(f"{path} holds over {MAX_TABLE_BYTES >> 30} GB, a table's limit.")
            if len(chunks) % 16 == 0:
                size = len(chunks) * _CHUNK * _MEMORY_PER_BYTE
                require_memory(size, f"Reading {path}", "Split the file, or keep fewer columns.")
    return chunks


class _Stream(io.RawIOBase):
    def __init__(self, chunks: Generator[bytes, None, None]) -> None:
        self._chunks = chunks
        self._unread = memoryview(next(chunks, b""))  # So that a bad path fails on opening.

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._unread:
            self._unread = memoryview(next(filter(None, self._chunks), b""))
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def close(self) -> None:
        self._chunks.close()
        super().close()


def open_utf8(path: PathLike, encoding: str | None = None) -> BinaryIO:
    """A text file as a stream of valid UTF-8, with its line ends as they are."""
    return io.BufferedReader(_Stream(as_utf8(_chunks(path), path, encoding)), _CHUNK)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A whole text file, with every line end as a line feed."""
    with open_utf8(path, encoding) as stream:
        return io.TextIOWrapper(stream, "utf-8").read()
