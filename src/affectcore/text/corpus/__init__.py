"""Texts and their other columns, streamed from a file or a folder.

Each format is a module whose `read(source)` yields Arrow tables with the same columns.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa

from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.outputs import PathLike
from affectcore.text.corpus import delimited, folders, json_lines, lines, parquet, workbooks
from affectcore.text.corpus.layout import text_column
from affectcore.text.corpus.source import Source

# Each format's reader, and the suffixes that name it.
_FORMATS: dict[str, tuple[Callable[[Source], Iterator[pa.Table]], tuple[str, ...]]] = {
    "lines": (lines.read, ()),
    "csv": (delimited.read, (".csv", ".tsv", ".tab")),
    "jsonl": (json_lines.read, (".jsonl", ".ndjson", ".json")),
    "parquet": (parquet.read, (".parquet", ".pq")),
    "xlsx": (workbooks.read, (".xlsx", ".xlsm", ".xls", ".ods")),
    "folder": (folders.read, ()),
}
_DOCUMENTS = (".tar", ".tgz", ".pdf", ".doc", ".docx", ".odt", ".rtf")


def _format_of(source: Source) -> str:
    if source.path.is_dir():
        return "folder"
    if source.suffix in _DOCUMENTS:
        raise InputError(f"{source} is an archive or a document. Unpack it, or save it as text.")
    for name, (_, suffixes) in _FORMATS.items():
        if source.suffix in suffixes:
            return name
    if json_lines.starts_with_record(source.head):
        return "jsonl"
    return "csv" if source.column or delimited.looks_like_table(source.head) else "lines"


class Corpus:
    """Iterate once for Arrow tables of a few megabytes, whose `column` holds the texts.

    `path` is a file, compressed or not, a folder of files, or "-" for standard input. `format` is
    "lines", "csv" (any separator), "jsonl", "parquet" or "xlsx". It, `column`, `header` and
    `encoding` override what the file's name and content show.
    """

    def __init__(
        self,
        path: PathLike,
        column: str | None = None,
        *,
        format: str | None = None,
        header: bool | None = None,
        encoding: str | None = None,
    ) -> None:
        if format is not None and format not in _FORMATS:
            raise InputError(f"{format!r} is not a format. Choose among {examples(_FORMATS, 9)}.")
        source = Source(Path(path).expanduser(), column, header, encoding)
        self.path, self.name = source.path, str(source)
        self.format = format or _format_of(source)
        tables = _FORMATS[self.format][0](source)
        first = next(tables, None)
        if first is None:
            raise InputError(f"{source} is empty.")
        self.names: list[str] = first.column_names
        self.column = text_column(first, source)
        self._tables = chain([first], tables)

    def __iter__(self) -> Iterator[pa.Table]:
        return self._tables

    def files(self) -> list[Path]:
        """What is read, and so must not be written."""
        return folders.list_files(self.path)[0] if self.format == "folder" else [self.path]
