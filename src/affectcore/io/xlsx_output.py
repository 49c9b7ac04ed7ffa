"""Excel workbooks, in which text is stored as text and so is never a formula."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import tracked
from affectcore.io.cells import as_text
from affectcore.io.escaping import escape
from affectcore.io.names import is_called_word

MAX_ROWS = 1_048_575  # Beneath the header.
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
_EXACT_INTEGERS = 10**15  # Excel keeps 15 digits.
_ROWS_PER_STEP = 4096


def _refuse_over(count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(
            f"An xlsx sheet holds at most {most:,} {things}, and this table needs more. "
            "Write .csv or .parquet instead."
        )


def check_size(rows: int, columns: int = 0) -> None:
    _refuse_over(rows, MAX_ROWS, "rows")
    _refuse_over(columns, MAX_COLUMNS, "columns")


def _storable(name: str, column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        return pc.cast(as_text(column), pa.float64())  # Else float32's 0.1 shows as 0.100000001.
    if pa.types.is_integer(column.type):
        ends = pc.min_max(column).as_py().values()
        if all(abs(end or 0) < _EXACT_INTEGERS for end in ends):
            return column
    cells = escape(as_text(column), formulas=False, spaces=is_called_word(name))
    longest = pc.max(pc.utf8_length(cells)).as_py() or 0
    _refuse_over(longest, MAX_CELL_LENGTH, "characters in a cell")
    return cells


def _write_row(sheet: Any, row: int, cells: Iterable[str | float | None]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, str):
            if cell.startswith("<r>") and cell.endswith("</r>"):
                # XlsxWriter would take this for its own markup and store it unescaped.
                sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
            else:
                sheet.write_string(row, column, cell)
        elif cell is not None and math.isfinite(cell):
            sheet.write_number(row, column, cell)
        elif cell is not None:
            sheet.write_string(row, column, str(cell))


def write(pieces: Iterable[pa.Table], path: Path) -> None:
    from xlsxwriter import Workbook

    # Writing cells is the slow part, so everything is checked before it starts.
    names: list[str] = []
    batches: list[pa.RecordBatch] = []
    rows = 0
    for piece in pieces:
        names, rows = piece.column_names, rows + len(piece)
        check_size(rows, len(names))
        stored = pa.table(list(map(_storable, names, piece.columns)), names=names)
        batches += stored.to_batches(_ROWS_PER_STEP)

    options = {"constant_memory": True, "use_zip64": True}
    with path.open("wb") as file, Workbook(file, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, max(len(names) - 1, 0), 16)
        _write_row(sheet, 0, names)
        row = 0
        for batch in tracked(batches, "Writing the workbook"):
            for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                row += 1
                _write_row(sheet, row, cells)
