"""Lists of words: one on each line, or a table's column."""

from pathlib import Path

from affectcore.errors import InputError
from affectcore.outputs import PathLike
from affectcore.tables import delimited
from affectcore.tables.grid import from_rows
from affectcore.tables.layout import arrange
from affectcore.tables.reading import read_content
from affectcore.tables.table import Table


def _from_text(content: bytes, path: PathLike) -> Table:
    suffixes = {suffix.lower() for suffix in Path(path).suffixes}
    if suffixes & {".csv", ".tsv"}:
        return arrange(delimited.read(content, str(path)))
    lines = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode().split("\n")
    grid = from_rows(((n, [line]) for n, line in enumerate(lines, 1)), str(path), "text")
    if not grid.columns:
        raise InputError(f"{path} is empty.")
    return Table(str(path), ["word"], grid.columns, grid.lines, "text")


def read_words(path: PathLike, encoding: str | None = None) -> list[str]:
    """The words of a list or a table, in order, repeats included."""
    content = read_content(path, encoding)
    table = content if isinstance(content, Table) else _from_text(content, path)
    return list(filter(None, table.words(table.word_position()).to_pylist()))
