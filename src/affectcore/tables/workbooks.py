"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator

from affectcore.errors import InputError
from affectcore.resources import require_memory
from affectcore.tables.grid import Grid, from_rows

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_REMEDY = "Save the table as CSV."


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    # A spreadsheet turns the words "true" and "false" into booleans as they are typed.
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def sheets(content: bytes, source: str) -> Iterator[tuple[str, Grid]]:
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
