"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Callable, Iterator
from itertools import chain

from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.resources import require_memory
from affectcore.io.grid import Grid, from_rows
from affectcore.io.layout import arrange
from affectcore.io.numbers import is_number
from affectcore.io.table import Table

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_REMEDY = "Save the table as CSV."


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    # A spreadsheet turns the words "true" and "false" into booleans as they are typed.
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def _sheets(content: bytes, source: str) -> Iterator[tuple[str, Grid]]:
    """Each visible sheet that has cells, with its name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(b"PK"):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
            require_memory(4 * size, f"Reading {source}", _REMEDY)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                require_memory(100 * cells.height * cells.width, f"Reading {source}", _REMEDY)
                first_row = (cells.start or (0, 0))[0] + 1
                rows = enumerate((list(map(_text, row)) for row in cells.to_python()), first_row)
                grid = from_rows(rows, source, "workbook")
                if grid.columns:
                    yield sheet.name, grid
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source} is damaged, locked, too large or not a workbook ({error}). {_REMEDY}"
        ) from error


def one_sheet(content: bytes, source: str, choose: Callable[[dict[str, Grid]], str]) -> Grid:
    """The sheet that `choose` names, with a notice about any others."""
    grids = dict(_sheets(content, source))
    if not grids:
        raise InputError(f"{source} is empty.")
    grid = grids.pop(chosen := choose(grids))
    if grids:
        notify(f"{source}: the sheet {chosen!r} was read, and not {examples(grids)}.")
    return grid


def _has_numbers(grid: Grid) -> bool:
    return len(grid.columns) > 1 and any(map(is_number, chain.from_iterable(grid.rows(100))))


def _sheet_of_numbers(grids: dict[str, Grid]) -> str:
    """The first sheet with numbers that is not dwarfed by another, as notes and summaries are."""
    tables = [name for name, grid in grids.items() if _has_numbers(grid)] or list(grids)
    most = max(len(grids[name].lines) for name in tables)
    return next(name for name in tables if 2 * len(grids[name].lines) >= most)


def read(content: bytes, source: str) -> Table:
    return arrange(one_sheet(content, source, _sheet_of_numbers))
