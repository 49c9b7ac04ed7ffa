"""The longest sheet of a workbook, which is read whole."""

from collections.abc import Iterator

import pyarrow as pa

from affectcore.io import workbooks
from affectcore.io.decoding import read_chunks
from affectcore.io.grid import Grid
from affectcore.text.corpus.layout import SAMPLE_ROWS, find_layout
from affectcore.text.corpus.source import Source


def _longest(grids: dict[str, Grid]) -> str:
    return max(grids, key=lambda name: len(grids[name].lines))


def read(source: Source) -> Iterator[pa.Table]:
    grid = workbooks.one_sheet(b"".join(read_chunks(source.path)), str(source), _longest)
    layout = find_layout(grid.rows(SAMPLE_ROWS), source)
    yield layout.table([cells[layout.first_row :] for cells in grid.columns], formulas=False)
