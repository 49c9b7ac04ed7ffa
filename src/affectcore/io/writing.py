"""Writing a table, or a stream of its pieces, in the format that the path's suffix names."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import PathLike, replacing
from affectcore.io import delimited_output, parquet, xlsx_output

_ROWS_AT_ONCE = 1 << 15
_COMPRESSED = (".gz", ".bz2", ".xz")
_Writer = Callable[[Iterator[pa.Table], Path], None]
_TEXT_WRITERS: dict[str, _Writer] = {
    ".csv": partial(delimited_output.write, separator=","),
    ".tsv": partial(delimited_output.write, separator="\t"),
    ".txt": partial(delimited_output.write, separator="\t"),
}
_WRITERS: dict[str, _Writer] = {
    **_TEXT_WRITERS,
    ".xlsx": xlsx_output.write,
    ".parquet": parquet.write,
}


def _writer(path: Path) -> _Writer:
    suffix = path.suffix.lower()
    if suffix in _WRITERS:
        return _WRITERS[suffix]
    if path.suffix in _COMPRESSED and (inner := Path(path.stem).suffix.lower()) in _TEXT_WRITERS:
        return _TEXT_WRITERS[inner]
    if path.is_char_device() or path.is_fifo():
        return _WRITERS[".csv"]
    raise InputError(
        f"Cannot tell the format of {path} from its name. End it in one of {', '.join(_WRITERS)}."
    )


def check_table_path(path: PathLike | None, rows: int | None = None) -> None:
    """Before long work: refuse an unknown suffix, or more `rows` than the format holds."""
    if path is not None and _writer(Path(path)) is xlsx_output.write and rows is not None:
        xlsx_output.check_size(rows)


def _as_arrow(values: "pd.Series[Any] | pd.Index[Any]") -> pa.Array:
    if values.dtype in (np.float32, np.float64):
        return pa.array(values.to_numpy())  # NaN stays, as finding it here is slow.
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):  # Objects of several types.
        return pa.array(values.astype("string"), from_pandas=True)


def _pieces(frames: Iterable[pd.DataFrame]) -> Iterator[pa.Table]:
    for frame in frames:
        levels = [name for name in frame.index.names if name is not None]
        columns = [frame.index.get_level_values(str(name)) for name in levels]
        table = pa.table(
            [*map(_as_arrow, columns), *(_as_arrow(column) for _, column in frame.items())],
            names=[str(name) for name in (*levels, *frame.columns)],
        )
        for start in range(0, max(len(table), 1), _ROWS_AT_ONCE):
            yield table.slice(start, _ROWS_AT_ONCE).combine_chunks()


def write_table(frames: pd.DataFrame | Iterable[pd.DataFrame], path: PathLike | None) -> None:
    """Write a frame, or frames with the same columns, whole or not at all.

    A named index is the first column. Without a path, CSV goes to standard output.
    """
    pieces = _pieces([frames] if isinstance(frames, pd.DataFrame) else frames)
    if path is not None:
        write = _writer(Path(path))
        with replacing(path) as temporary:
            write(pieces, temporary)
        return
    sys.stdout.flush()
    for lines in delimited_output.encode(pieces, ","):
        if hasattr(sys.stdout, "buffer"):
            sys.stdout.buffer.write(lines)
        else:  # A notebook.
            sys.stdout.write(str(lines, "utf-8"))
    sys.stdout.flush()
