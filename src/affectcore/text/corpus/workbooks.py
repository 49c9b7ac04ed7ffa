"""The longest sheet of a workbook, which is read whole."""

from collections.abc import Iterator

import pyarrow as pa

from affectcore.errors import examples, notify
from affectcore.tables import open_bytes, workbooks
from affectcore.text.corpus.layout import SAMPLE_ROWS, find_layout
from affectcore.text.corpus.source import Source


def read(source: Source) -> Iterator[pa.Table]:
    with open_bytes(source.path) as stream:
        grids = dict(workbooks.sheets(stream.read(), str(source)))
    if not grids:
        return
    chosen = max(grids, key=lambda name: len(grids[name].lines))
    grid = grids.pop(chosen)
    if grids:
        notify(f"{source}: the sheet {chosen!r} was read, and not {examples(grids)}.")
    layout = find_layout(grid.rows(SAMPLE_ROWS), source)
    yield layout.table([cells[layout.first_row :] for cells in grid.columns], formulas=False)
