"""Writing a table, or a stream of its pieces, in the format that the path's suffix names."""

import io
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from affectcore import _core
from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import PathLike, replacing
from affectcore._runtime.progress import tracked
from affectcore._runtime.threads import threaded
from affectcore.io.cells import as_text, buffers, guard_spaces, is_formula, nan_as_null
from affectcore.io.names import is_called_word

Piece: TypeAlias = "pd.DataFrame | pa.Table"

#: What an xlsx sheet holds beneath its header.
XLSX_LIMITS = {"rows": 1_048_575, "columns": 16_384, "characters in a cell": 32_767}
_EXCEL_INTEGERS = 10**15  # Excel keeps 15 digits.
_ROWS_AT_ONCE = 1 << 16
_MOST_THREADS = 8  # Each holds a few pieces, and more would only wait for the disk.


def _fields(name: str, column: pa.Array) -> Any:
    """Numbers as they are, for the core to spell; anything else as text, with its formulas."""
    if column.type in (pa.float32(), pa.float64()) or (
        column.type == pa.int64() and not column.null_count
    ):
        return column.to_numpy(zero_copy_only=False)
    plain = as_text(column).fill_null("")
    cells = guard_spaces(plain) if is_called_word(name) else plain
    # A word between apostrophes needs no more of them.
    return *buffers(cells), is_formula(plain) & (
        cells is plain or np.asarray(pc.equal(cells, plain))
    )


def _delimited(pieces: Iterator[pa.Table], separator: str) -> Iterator[memoryview]:
    def lines(piece: pa.Table) -> memoryview:
        fields = list(map(_fields, piece.column_names, (c.chunk(0) for c in piece.columns)))
        return _core.tables.format_rows(fields, len(piece), separator)

    if (first := next(pieces, None)) is not None and first.num_columns:
        yield lines(pa.table([[name] for name in first.column_names], first.column_names))
        yield from map(lines, filter(len, [first]))
        yield from threaded(lines, filter(len, pieces), _MOST_THREADS)


def _write_text(pieces: Iterator[pa.Table], path: Path, separator: str) -> None:
    with xopen(path, "wb", threads=0) as stream:
        for lines in _delimited(pieces, separator):
            stream.write(lines)


def _write_parquet(pieces: Iterator[pa.Table], path: Path) -> None:
    import pyarrow.parquet as pq

    first = next(pieces, pa.table({}))
    # A column with no value yet has no type, and text can hold whatever comes.
    schema = pa.schema(
        f.with_type(pa.large_string()) if f.type == pa.null() else f for f in first.schema
    )
    with pq.ParquetWriter(path, schema, use_dictionary=False) as writer:
        for piece in chain([first], pieces):
            try:
                columns = list(map(nan_as_null, piece.columns))
                writer.write_table(pa.table(columns, piece.column_names).cast(schema))
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
                raise InputError(
                    f"A column changes its type midway, which Parquet cannot hold ({error}). "
                    "Write .csv instead."
                ) from error


def _check_xlsx(count: int, things: str) -> None:
    if count > XLSX_LIMITS[things]:
        raise InputError(
            f"An xlsx sheet holds at most {XLSX_LIMITS[things]:,} {things}, and this table needs "
            "more. Write .csv or .parquet instead."
        )


def _storable(name: str, column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        return pc.cast(as_text(column), pa.float64())  # Else float32's 0.1 shows as 0.100000001.
    if pa.types.is_integer(column.type) and (pc.max(pc.abs(column)).as_py() or 0) < _EXCEL_INTEGERS:
        return column
    cells = guard_spaces(as_text(column).fill_null("")) if is_called_word(name) else as_text(column)
    _check_xlsx(pc.max(pc.utf8_length(cells)).as_py() or 0, "characters in a cell")
    return cells


def _write_row(sheet: Any, row: int, cells: Iterable[str | float | None]) -> None:
    """Text is stored as text, and so is never a formula."""
    for column, cell in enumerate(cells):
        if isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take this for its own markup and store it unescaped.
            sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
        elif isinstance(cell, str) or (cell is not None and not math.isfinite(cell)):
            sheet.write_string(row, column, str(cell))
        elif cell is not None:
            sheet.write_number(row, column, cell)


def _write_xlsx(pieces: Iterator[pa.Table], path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # Writing cells is the slow part, so everything is checked before it starts.
    names, batches, rows = [], [], 0
    for piece in pieces:
        _check_xlsx(len(names := piece.column_names), "columns")
        _check_xlsx(rows := rows + len(piece), "rows")
        for batch in piece.to_batches(4096):
            batches.append(list(map(_storable, names, batch.columns)))
    # Zipped in memory, as a zip that fails on a full disk fails again when it is collected.
    content = io.BytesIO()
    with TemporaryDirectory() as folder:
        book = Workbook(content, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, max(len(names) - 1, 0), 16)
        steps = tracked(batches, "Writing the workbook")
        body = (zip(*(column.to_pylist() for column in step), strict=True) for step in steps)
        for row, cells in enumerate(chain([names], chain.from_iterable(body))):
            _write_row(sheet, row, cells)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    path.write_bytes(content.getvalue())


_WRITERS: dict[str, Callable[[Iterator[pa.Table], Path], None]] = {
    ".csv": partial(_write_text, separator=","),
    ".tsv": partial(_write_text, separator="\t"),
    ".txt": partial(_write_text, separator="\t"),
    ".xlsx": _write_xlsx,
    ".parquet": _write_parquet,
}


def _format_of(path: Path) -> str:
    packed = path.suffix in (".gz", ".bz2", ".xz")
    suffix = (Path(path.stem) if packed else path).suffix.lower()
    if suffix in ((".csv", ".tsv", ".txt") if packed else _WRITERS):
        return suffix
    if path.is_char_device() or path.is_fifo():
        return ".csv"
    raise InputError(
        f"Cannot tell the format of {path} from its name. End it in one of {', '.join(_WRITERS)}."
    )


def check_table_path(path: PathLike | None, rows: int | None = None) -> None:
    """Before long work: refuse an unknown suffix, or more `rows` than the format holds."""
    if path is not None and _format_of(Path(path)) == ".xlsx":
        _check_xlsx(rows or 0, "rows")


def _as_arrow(values: "pd.Series[Any] | pd.Index[Any]") -> pa.Array:
    if values.dtype in (np.float32, np.float64):
        return pa.array(values.to_numpy())  # NaN stays, as finding it here is slow.
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):  # Objects of several types.
        return pa.array(values.astype("string"), from_pandas=True)


def _pieces(tables: Iterable[Piece]) -> Iterator[pa.Table]:
    for table in tables:
        if isinstance(table, pd.DataFrame):
            levels = [
                table.index.get_level_values(n)
                for n, name in enumerate(table.index.names)
                if name is not None
            ]
            columns: list[Any] = [*levels, *(column for _, column in table.items())]
            table = pa.table(list(map(_as_arrow, columns)), [str(c.name) for c in columns])
        for start in range(0, max(len(table), 1), _ROWS_AT_ONCE):
            yield table.slice(start, _ROWS_AT_ONCE).combine_chunks()


def write_table(frames: "Piece | Iterable[Piece]", path: PathLike | None) -> None:
    """Write a table, whole or not at all.

    Parameters
    ----------
    frames : DataFrame, Arrow table, or an iterable of them with the same columns
        A named index becomes the first column.
    path : path or None
        Its suffix names the format: .csv, .tsv or .txt (each also with .gz, .bz2 or .xz), .xlsx
        or .parquet. With None, CSV goes to standard output.

    Returns
    -------
    None

    Examples
    --------
    >>> write_table(pd.DataFrame({"word": ["joy", "-ish"], "valence": [8.2, 5.0]}), None)
    word,valence
    joy,8.2
    '-ish,5
    """
    pieces = _pieces([frames] if isinstance(frames, pd.DataFrame | pa.Table) else frames)
    if path is not None:
        write = _WRITERS[_format_of(Path(path))]
        with replacing(path) as temporary:
            write(pieces, temporary)
        return
    sys.stdout.flush()
    for lines in _delimited(pieces, ","):
        if not hasattr(sys.stdout, "buffer"):  # A notebook.
            sys.stdout.write(str(lines, "utf-8"))
            continue
        while lines:  # An unbuffered stream takes what fits, and fails only on the next write.
            lines = lines[sys.stdout.buffer.write(lines) :]
    sys.stdout.flush()
