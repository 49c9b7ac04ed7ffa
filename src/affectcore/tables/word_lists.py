"""Lists of words: one on each line, or a table's column."""

from pathlib import Path

from affectcore.errors import InputError
from affectcore.outputs import PathLike
from affectcore.tables import delimited
from affectcore.tables.grid import from_rows
from affectcore.tables.layout import arrange
from affectcore.tables.reading import read_content
from affectcore.tables.table import Table

_ON_ONE_LINE = 3  # Fewer may be a phrase, such as "well, well".


def _from_text(content: bytes, path: PathLike) -> Table:
    source = str(path)
    is_csv = not {".csv", ".tsv"}.isdisjoint(suffix.lower() for suffix in Path(path).suffixes)
    separator = delimited.list_separator(content)
    if separator and content.count(b"\n") == 1:
        cells = next(delimited.split_rows(content.decode(), separator))[1]
        if len(cells) >= _ON_ONE_LINE:
            grid = from_rows(((1, [cell]) for cell in cells), source, "text")
            return arrange(grid)
    elif separator:
        return arrange(delimited.read(content, source, separator))
    if is_csv or content.count(b'"\n') == content.count(b"\n"):
        return arrange(delimited.read(content, source, delimited.NO_SEPARATOR))
    delimited.require_room(content, source, columns=1)
    lines = content.decode().split("\n")
    grid = from_rows(((n, [line]) for n, line in enumerate(lines, start=1)), source, "text")
    if not grid.columns:
        raise InputError(f"{path} is empty.")
    return Table(source, ["word"], grid.columns, grid.lines, "text")


def read_words(path: PathLike, encoding: str | None = None) -> list[str]:
    """The words of a list or a table, in order, repeats included."""
    content = read_content(path, encoding)
    table = content if isinstance(content, Table) else _from_text(content, path)
    position = table.word_position() if len(table.columns) > 1 else 0
    return list(filter(None, table.words(position).to_pylist()))
