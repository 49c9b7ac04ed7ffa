"""A file's cells, before anything is known about what they mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from affectcore._runtime.errors import InputError
from affectcore._runtime.resources import require_memory
from affectcore.io.cells import trim
from affectcore.io.escaping import SPACES

MAX_COLUMNS = 16_384

Kind = Literal["text", "workbook", "parquet"]
Row = tuple[int, Sequence[str]]  # A line number and its cells.


@dataclass(frozen=True)
class Grid:
    """Columns of trimmed text, with each row's line in the file and its own number of cells."""

    source: str
    columns: list[pa.Array]
    lines: NDArray[np.int64]
    widths: NDArray[np.int64]
    kind: Kind
    separator: str = ""

    def rows(self, count: int) -> list[tuple[str, ...]]:
        """The first rows."""
        return list(zip(*(column[:count].to_pylist() for column in self.columns), strict=True))


def check_width(width: int, source: str) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{source} has a row of {width:,} cells; the limit is {MAX_COLUMNS:,}.")


def from_rows(rows: Iterable[Row], source: str, kind: Kind, separator: str = "") -> Grid:
    """A grid of the rows that are not blank, with short ones padded."""
    kept = [(line, cells) for line, cells in rows if "".join(cells).strip(SPACES)]
    widths = np.array([len(cells) for _, cells in kept], np.int64)
    width = int(widths.max(initial=0))
    check_width(width, source)
    require_memory(12 * width * len(kept), f"Reading {source}", "Keep fewer columns.")
    columns = [
        trim(pa.array(column, pa.string()))
        for column in zip_longest(*(cells for _, cells in kept), fillvalue="")
    ]
    lines = np.array([line for line, _ in kept], np.int64)
    return Grid(source, columns, lines, widths, kind, separator)
