"""A text in each file of a folder and its subfolders."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from affectcore._runtime.errors import InputError, Notice, examples, notify
from affectcore._runtime.progress import tracked
from affectcore.io import open_utf8
from affectcore.text.corpus.source import BLOCK_BYTES, Source, check_text_size, suffix_of

_PLAIN_TEXT = (".txt", ".text", ".md", "")


def _refuse(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error


def list_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files that are texts, in order, and the others. With no plain text, all are texts."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
    plain = [file for file in files if suffix_of(file) in _PLAIN_TEXT]
    return (plain, sorted(set(files) - set(plain))) if plain else (files, [])


def _text_of(file: Path, encoding: str | None) -> tuple[bytes, bool]:
    """A file's text, and whether reading it gave a notice."""
    parts: list[bytes] = []
    with warnings.catch_warnings(record=True, action="always", category=Notice) as notices:
        with open_utf8(file, encoding) as stream:
            while part := stream.read1():  # type: ignore[attr-defined]
                parts.append(part)
                check_text_size(sum(map(len, parts)), file)
        return b"".join(parts), any(notice.category is Notice for notice in notices)


def _table(names: list[Path], texts: list[bytes], nested: bool) -> pa.Table:
    def column(cells: list[Path]) -> list[str]:
        return [os.fsencode(cell).decode(errors="backslashreplace") for cell in cells]

    folders = {"folder": column([name.parent for name in names])} if nested else {}
    return pa.table({"file": column(names), **folders, "text": pa.array(texts, pa.large_string())})


def read(source: Source) -> Iterator[pa.Table]:
    files, others = list_files(source.path)
    if others:
        skipped = examples(file.name for file in others)
        notify(
            f"{source}: {len(others):,} files that are not .txt or .md were left out: {skipped}."
        )
    nested = any(file.parent != source.path for file in files)
    names, texts, size, not_utf8 = [], [], 0, []
    for file in tracked(files, "Reading the files"):
        text, noticed = _text_of(file, source.encoding)
        names.append(file.relative_to(source.path))
        texts.append(text)
        not_utf8 += [names[-1]] if noticed else []
        size += len(text)
        if size >= BLOCK_BYTES or file is files[-1]:
            yield _table(names, texts, nested)
            names, texts, size = [], [], 0
    if not_utf8:
        notify(
            f"{source}: {len(not_utf8):,} files were read as Windows-1252: {examples(not_utf8)}."
        )
