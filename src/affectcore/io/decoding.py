"""From a path to its text in UTF-8, a few megabytes of whole lines at a time."""

import codecs
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from affectcore._runtime.arrays import Indices
from affectcore._runtime.errors import InputError, notify
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.resources import require_memory
from affectcore.io.unpacking import unpacked

BLOCK_BYTES = 4 << 20
MAX_TEXT_BYTES = 256 << 20

_SAMPLE_BYTES = 1 << 15
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_REMEDY = "Save it as UTF-8, or name its encoding with encoding= (--encoding)."
_MOST_CHAOS = 0.2  # charset-normalizer's own bound on how garbled real text may look.
_COPIES = 5  # A long text exists as bytes, as a cell and as output.


def chunks(path: PathLike) -> Iterator[bytes]:
    with unpacked(path) as content:
        yield from iter(lambda: content.data.read(BLOCK_BYTES), b"")


def count_lines(text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def _cells(block: bytes, bounds: Indices) -> pa.Array:
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, *map(pa.py_buffer, (bounds, block)))


def lines_of(block: bytes) -> pa.Array:
    """The lines of a block, with their ends. Nothing is copied."""
    return _cells(block, np.append(0, np.flatnonzero(np.frombuffer(block, np.uint8) == 10) + 1))


def check_text_size(size: int, place: object, most: int | None = None) -> None:
    if size > (most := most or MAX_TEXT_BYTES):
        raise InputError(f"{place} has a line or text of over {most >> 20} MB, the limit.")
    require_memory(_COPIES * size, f"A text in {place}", "Split it into shorter texts.")


def _encoding_of(chunk: bytes, path: PathLike) -> str:
    from charset_normalizer import from_bytes

    # The sample surrounds the first byte that is not ASCII, and ends on a whole character.
    first = int((np.frombuffer(chunk, np.int8) < 0).argmax())
    sample = chunk[max(first - 512, 0) : first + _SAMPLE_BYTES]
    if len(sample) >= _SAMPLE_BYTES or len(chunk) == BLOCK_BYTES:
        sample = sample[: 2 * len(sample[1::2].rstrip(bytes(range(128, 256))))]
    # However odd it looks (emoticons do), text that is valid Unicode is Unicode.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    legacy = match is not None and match.encoding == "cp1252"
    if match is None or (legacy and match.chaos > _MOST_CHAOS) or str(match)[:64].count("\0") > 4:
        raise InputError(
            f"{path} is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. "
            f"{_REMEDY}"
        )
    if legacy:
        notify(f"{path} is not UTF-8 and was read as Windows-1252; encoding= overrides that.")
    return match.encoding


def _recoded(data: Iterable[bytes], path: PathLike, encoding: str | None) -> Iterator[bytes]:
    decoder = None
    for chunk in data:
        if encoding is None and (not chunk.isascii() or b"\0" in chunk[:64].rstrip(b"\0")):
            encoding = _encoding_of(chunk, path)
        if encoding and "é".encode(encoding, "replace") != "é".encode():
            decoder = decoder or codecs.getincrementaldecoder(encoding)()
        yield decoder.decode(chunk).encode() if decoder else chunk
    yield decoder.decode(b"", final=True).encode() if decoder else b""


def _whole_lines(data: Iterable[bytes], path: PathLike, longest: int | None) -> Iterator[bytes]:
    rest: list[bytes] = []
    ending = b""
    for chunk in data:
        # Old Macs end lines in CR, and careless scripts on Windows in CR CR LF.
        if not ending and b"\n" in chunk:
            ending = b"\r\r\n" if chunk.endswith(b"\r\r", 0, chunk.index(b"\n")) else b"\n"
        ending = ending or (b"\r" if b"\r" in chunk[:-1] else b"")
        chunk = chunk.replace(ending, b"\n") if b"\r" in ending else chunk
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([*rest, memoryview(chunk)[:end]])
            rest = []
        rest.append(chunk[end:])
        check_text_size(sum(map(len, rest)), path, longest)
    if last := b"".join(rest).rstrip(b"\0\x1a"):  # Old tools pad with NULs or end with Ctrl-Z.
        yield last + b"\n"


def decode(
    data: Iterable[bytes], path: PathLike, encoding: str | None, longest: int | None = None
) -> Iterator[bytes]:
    """A file's chunks as blocks of valid UTF-8 that end in a line feed."""
    line = 1
    try:
        for block in _whole_lines(_recoded(data, path, encoding), path, longest):
            try:
                _cells(block, np.array([0, len(block)])).validate(full=True)
            except pa.ArrowInvalid:
                block.decode()  # Slower than Arrow's check, but it tells the place.
            yield block.removeprefix(codecs.BOM_UTF8) if line == 1 else block
            line += count_lines(block)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        name = encoding or getattr(error, "encoding", "text")
        raise InputError(f"{path}, line {line}: not valid {name}. {_REMEDY}") from error
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding. Try 'utf-8' or 'cp1250'.") from None


def text_blocks(path: PathLike, encoding: str | None = None) -> Iterator[bytes]:
    """A text file in UTF-8, a few megabytes of whole lines at a time."""
    return decode(chunks(path), path, encoding)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A whole text file, with every line ending in one line feed."""
    text = bytearray()
    for block in text_blocks(path, encoding):
        text += block
        check_text_size(len(text), path)
    return text.replace(b"\r\n", b"\n").decode()
