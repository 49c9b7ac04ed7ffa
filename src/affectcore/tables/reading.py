"""Reading a table in any format, told by its content."""

import re
from itertools import chain

from affectcore.errors import InputError, examples, notify
from affectcore.outputs import PathLike
from affectcore.tables import delimited, parquet, workbooks
from affectcore.tables.decoding import as_utf8, read_chunks
from affectcore.tables.grid import Grid
from affectcore.tables.layout import arrange
from affectcore.tables.numbers import is_number
from affectcore.tables.table import Table

_OTHER_FILES = {
    rb"\s*<(?i:!doctype html|html|\?xml)": "an HTML or XML page (a failed download?)",
    rb"version https://git-lfs": "a Git LFS pointer (run `git lfs pull`)",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a rich-text document",
    rb'\s*(\[\s*)?\{\s*"': "JSON",
    rb"\$FL[23]@": "an SPSS file",
    rb"RD[AX][23]\n|X\n\0\0": "an R data file",
    rb"\x80[\x02-\x05]": "a Python pickle",
}


def _has_numbers(grid: Grid) -> bool:
    return len(grid.columns) > 1 and any(map(is_number, chain.from_iterable(grid.rows(100))))


def _from_workbook(content: bytes, source: str) -> Table:
    """The first sheet with numbers that is not dwarfed by another, as notes and summaries are."""
    grids = dict(workbooks.sheets(content, source))
    if not grids:
        raise InputError(f"{source} is empty.")
    tables = [name for name, grid in grids.items() if _has_numbers(grid)] or list(grids)
    most = max(len(grids[name].lines) for name in tables)
    chosen = next(name for name in tables if 2 * len(grids[name].lines) >= most)
    if others := [name for name in grids if name != chosen]:
        notify(f"{source}: the sheet {chosen!r} was read, and not {examples(others)}.")
    return arrange(grids[chosen])


def read_content(path: PathLike, encoding: str | None) -> Table | bytes:
    """The table in a binary format, or else the file's text in UTF-8, with Unix line ends."""
    chunks = read_chunks(path)
    start = chunks[0] if chunks else b""
    if start.startswith(workbooks.MAGIC):
        return _from_workbook(b"".join(chunks), str(path))
    if start.startswith(parquet.MAGIC):
        return parquet.read(b"".join(chunks), str(path))
    for magic, what in _OTHER_FILES.items():
        if re.match(magic, start):
            raise InputError(f"{path} is {what}, not a table. Pass CSV, TSV, xlsx or Parquet.")
    text = delimited.unix_lines(b"".join(as_utf8(iter(chunks), path, encoding)))
    if text.startswith(b"```") and text.endswith(b"\n```\n"):  # Pasted with its code fence.
        return text[text.index(b"\n") : -len(b"```\n")]
    return text


def read_table(path: PathLike, encoding: str | None = None) -> Table:
    """The table in a delimited text file, a workbook or a Parquet file, compressed or not."""
    content = read_content(path, encoding)
    if isinstance(content, Table):
        return content
    return arrange(delimited.read(content, str(path)))
