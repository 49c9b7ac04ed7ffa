"""From a path to its bytes, whatever they are packed in. The content tells, never the name."""

import bz2
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from isal import igzip, igzip_lib

from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.outputs import PathLike

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

#: Given an archive and its members that are not clutter, names the one to read.
Chooser = Callable[[zipfile.ZipFile, list[str]], str]

SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
_COMPRESSIONS: dict[str, tuple[bytes, Callable[[Any], Any]]] = {
    "gzip": (rb"\x1f\x8b", igzip.open),
    "bzip2": (rb"BZh\d(1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ\0", lzma.open),
    "zstd": (
        rb"\x28\xb5\x2f\xfd",
        # Dumps of social media are packed with the longest window.
        lambda file: zstd.open(file, options={zstd.DecompressionParameter.window_log_max: 31}),
    ),
}
_DAMAGE: tuple[Any, ...] = (
    *(OSError, EOFError, lzma.LZMAError, zlib.error, igzip_lib.IsalError, zstd.ZstdError),
    *(zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError),  # For a damaged directory.
)
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|\.|readme|licen[cs]e|copying)|\.(html?|pdf)$|/$", re.IGNORECASE
)
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


class Unpacked(NamedTuple):
    data: io.BufferedIOBase
    packed: io.BufferedIOBase
    """What `data` is decompressed from, or else `data` itself."""
    packed_size: int


def only_member(_archive: zipfile.ZipFile, names: list[str]) -> str:
    if len(names) != 1:
        raise InputError(
            f"it holds {len(names)} files ({examples(names)}). Unpack it and pass one of them."
        )
    return names[0]


def open_member(archive: zipfile.ZipFile, name: str) -> Any:
    try:
        return archive.open(name)
    except RuntimeError as error:
        raise InputError(
            f"{name} is encrypted, or packed in an unusual way. Unpack the archive first."
        ) from error


@contextmanager
def unpacked(path: PathLike, choose: Chooser = only_member) -> Iterator[Unpacked]:
    """A file's content; "-" is standard input. A workbook, though a zip, stays as it is.

    Any fault inside the block becomes an InputError that names the file.
    """
    packing = "file"
    try:
        with ExitStack() as stack:
            data: Any
            file = Path("/dev/stdin" if str(path) == "-" else path).expanduser()
            data = packed = stack.enter_context(file.open("rb"))
            size = os.fstat(packed.fileno()).st_size
            if packed.peek(4)[:4] in (b"PK\3\4", b"PK\5\6") and packed.seekable():
                packing = "zip archive"
                archive = zipfile.ZipFile(packed)
                packed.seek(0)
                if _WORKBOOK_PARTS.isdisjoint(names := archive.namelist()):
                    name = choose(archive, [name for name in names if not _CLUTTER.search(name)])
                    data = packed = stack.enter_context(open_member(archive, name))
                    size = archive.getinfo(name).file_size
            for kind, (magic, unpack) in _COMPRESSIONS.items():
                if re.match(magic, data.peek(10)):
                    packing, data = f"{kind} stream", stack.enter_context(unpack(data))
            yield Unpacked(data, packed, size)
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    except _DAMAGE as error:
        state = "truncated" if isinstance(error, EOFError) else "damaged or truncated"
        cause = getattr(error, "strerror", None) or (
            f"it is a {state} {packing}. Download or copy it again"
        )
        raise InputError(f"Cannot read {path}: {cause}.") from error
