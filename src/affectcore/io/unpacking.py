"""From a path to its bytes, whatever they are packed in. The content tells, never the name."""

import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from isal import igzip_lib
from xopen import xopen

from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.outputs import PathLike

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

#: Given an archive and its members that are not clutter, names the one to read.
Chooser = Callable[[zipfile.ZipFile, list[str]], str]

_PACKINGS = (".gz", ".bz2", ".xz", ".zst", ".zip")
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
    try:
        with ExitStack() as stack:
            file = Path("/dev/stdin" if str(path) == "-" else path).expanduser()
            # Opened by number, as xopen would trust a name, and browsers unpack but keep it.
            number = stack.enter_context(file.open("rb")).fileno()
            packed: Any = stack.enter_context(open(number, "rb", closefd=False))
            size = os.fstat(packed.fileno()).st_size
            if packed.peek(4)[:4] in (b"PK\3\4", b"PK\5\6") and packed.seekable():
                archive = zipfile.ZipFile(packed)
                packed.seek(0)
                if _WORKBOOK_PARTS.isdisjoint(names := archive.namelist()):
                    name = choose(archive, [name for name in names if not _CLUTTER.search(name)])
                    packed = stack.enter_context(open_member(archive, name))
                    size = archive.getinfo(name).file_size
            yield Unpacked(stack.enter_context(xopen(packed, "rb", threads=0)), packed, size)  # type: ignore[arg-type]
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    except _DAMAGE as error:
        state = "truncated" if isinstance(error, EOFError) else "damaged or truncated"
        cause = getattr(error, "strerror", None) or (
            f"it is a {state} archive. Download or copy it again"
        )
        raise InputError(f"Cannot read {path}: {cause}.") from error


def suffix_of(path: PathLike) -> str:
    """The suffix that names the format, beneath any of compression."""
    file = Path(path)
    return (Path(file.stem) if file.suffix.lower() in _PACKINGS else file).suffix.lower()


def list_files(folder: PathLike, suffixes: Collection[str]) -> tuple[list[Path], list[Path]]:
    """The visible files in and below a folder: those with these suffixes, and the others."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error

    files: tuple[list[Path], list[Path]] = [], []
    hidden = (".", "__MACOSX", "~$")  # The last marks Office's lock files.
    for parent, folders, names in os.walk(Path(folder).expanduser(), onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith(hidden))
        for name in sorted(name for name in names if not name.startswith(hidden)):
            files[suffix_of(name) not in suffixes].append(Path(parent, name))
    return files
