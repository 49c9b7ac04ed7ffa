"""The model file: a zip of one JSON document and the NumPy arrays that it names. No pickles."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import PathLike, replacing
from affectcore._runtime.resources import require_memory

FORMAT, VERSION = "affectcore model", 2
_DOCUMENT, _ARRAY = "model.json", "$array"
# What zipfile, json, NumPy and our own constructors raise on a file that is not as it was written.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, LookupError, TypeError, AttributeError, SyntaxError, TokenError),
)


def write_archive(path: PathLike, content: dict[str, Any]) -> None:
    """Write JSON values that may hold arrays."""
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:

        def stored(value: np.generic | np.ndarray[Any, Any]) -> object:
            if isinstance(value, np.generic):
                return value.item()
            name = f"{len(archive.filelist)}.npy"
            with archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, value, allow_pickle=False)
            return {_ARRAY: name}

        document = json.dumps({"format": FORMAT, "version": VERSION, **content}, default=stored)
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), document, zipfile.ZIP_DEFLATED)


def is_archive(given: PathLike) -> bool:
    """Whether this is meant as a model file rather than, say, a workbook, which is a zip too."""
    path = Path(given).expanduser()
    if not os.path.isfile(path):  # noqa: PTH113 - Unlike Path's, it takes a name of any length.
        return False
    if zipfile.is_zipfile(path):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return _DOCUMENT in archive.namelist()
    return path.suffix == ".model"


def _require_known(head: dict[str, Any], path: Path) -> None:
    if head["format"] != FORMAT or head["version"] < 1:
        raise ValueError("it has another format")
    if head["version"] > VERSION:
        raise InputError(
            f"{path} was saved by a newer affectcore (model format {head['version']}; this one "
            f"reads up to {VERSION}). Upgrade affectcore to open it."
        )


@contextmanager
def read_archive(given: PathLike) -> Iterator[dict[str, Any]]:
    """What `write_archive` was given. Whatever the block trips over is reported as damage."""
    path = Path(given).expanduser()
    if not path.is_file():
        raise InputError(f"Cannot read {path}: there is no such file.")
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.filelist)
            require_memory(size, f"Opening {path}", "The file may be damaged.")

            def loaded(node: dict[str, Any]) -> object:
                if _ARRAY not in node:
                    return node
                with archive.open(node[_ARRAY]) as member:
                    array = np.lib.format.read_array(member, allow_pickle=False)
                    if member.read(1):  # The checksum is only checked at the end.
                        raise ValueError("an array is cut short")
                    return array

            document = archive.read(_DOCUMENT)
            _require_known(json.loads(document), path)
            yield json.loads(document, object_hook=loaded)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{path} is damaged, or is not an affectcore model ({error}). "
            "Fit again with --save-model, or restore it from a copy."
        ) from error
