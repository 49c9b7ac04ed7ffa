"""Lists of words: one on each line, or a table's column."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from affectcore._runtime.errors import InputError, notify
from affectcore._runtime.outputs import PathLike
from affectcore.io import delimited
from affectcore.io.fields import NO_SEPARATOR
from affectcore.io.grid import Grid, from_rows
from affectcore.io.header import HEAD_ROWS, find_header
from affectcore.io.layout import arrange
from affectcore.io.names import word_columns
from affectcore.io.reading import read_content
from affectcore.io.table import Table


def _each_cell(grid: Grid) -> Table:
    if not grid.columns:
        raise InputError(f"{grid.source} is empty.")
    width, height = len(grid.columns), len(grid.lines)
    by_row = np.arange(width * height).reshape(width, height).T.ravel()
    cells = pa.concat_arrays(grid.columns).take(by_row)
    return Table(grid.source, ["word"], [cells], grid.lines.repeat(width), "text")


def _runs_on(grid: Grid) -> bool:
    """Whether words follow each other along the lines, and not down one column."""
    head = grid.rows(HEAD_ROWS)
    header = find_header(head, grid.lines[:HEAD_ROWS].tolist())
    unheaded = header.row is None and not header.numeric
    rivals = word_columns(header.names, list(zip(*head, strict=True)))
    return len(head) == 1 or (unheaded and len(rivals) > 1)


def _from_text(content: bytes, path: PathLike) -> Table:
    source, line_count = str(path), content.count(b"\n")
    separator = delimited.list_separator(content)
    # One line with one comma is a phrase, such as "well, well".
    if separator and (line_count > 1 or content.count(separator.encode()) > 1):
        grid = delimited.read(content, source, separator)
        if not grid.columns or not _runs_on(grid):
            return arrange(grid)
        if line_count > 1:
            notify(f"{source} has several words on a line and no header, so all were read.")
        return _each_cell(grid)
    is_csv = not {".csv", ".tsv"}.isdisjoint(suffix.lower() for suffix in Path(path).suffixes)
    if is_csv or content.count(b'"\n') == line_count:
        return arrange(delimited.read(content, source, NO_SEPARATOR))
    delimited.require_room(content, source, columns=1)
    lines = enumerate(content.decode().split("\n"), start=1)
    return _each_cell(from_rows(((number, [line]) for number, line in lines), source, "text"))


def read_word_list(path: PathLike, encoding: str | None = None) -> Table:
    """A list of words as a table of one column, or any other table as it is."""
    content = read_content(path, encoding)
    return content if isinstance(content, Table) else _from_text(content, path)
