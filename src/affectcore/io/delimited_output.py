"""CSV and TSV, formatted a column at a time."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from affectcore import _core
from affectcore._runtime.threads import threaded
from affectcore.io.cells import as_text
from affectcore.io.escaping import SIGNS, SPACES, escape
from affectcore.io.names import is_called_word

_FIRST_BYTES = {character.encode()[0] for character in SIGNS + SPACES}
_SUSPECT = bytes(byte in _FIRST_BYTES for byte in range(256))
_MOST_THREADS = 8  # Each holds a few pieces, and more would only wait for the disk.
_Fields = NDArray[Any] | tuple[NDArray[np.int64], NDArray[np.uint8]]


def _buffers(cells: pa.Array) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    _, offsets, text = cells.buffers()
    bounds = np.frombuffer(offsets, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    return bounds, np.frombuffer(text or b"", np.uint8)


def _escaped(cells: pa.Array, words: bool) -> pa.Array:
    """`escape` for just the cells that have a suspect byte where it could matter."""
    bounds, text = _buffers(cells)
    special = np.zeros(len(cells), np.bool_)
    if words:
        suspect = np.frombuffer(
            text[bounds[0] : bounds[-1]].tobytes().translate(_SUSPECT), np.bool_
        )
        special[np.searchsorted(bounds, bounds[0] + np.flatnonzero(suspect), "right") - 1] = True
    elif len(text):
        starts = text.take(bounds[:-1], mode="clip")
        special = np.frombuffer(_SUSPECT, np.bool_)[starts] | (starts == ord("'"))
    if not special.any():
        return cells
    given = cells.filter(special)
    escaped = escape(given, formulas=True, spaces=words)
    return cells if escaped.equals(given) else pc.replace_with_mask(cells, special, escaped)


def _fields(name: str, column: pa.Array) -> _Fields:
    """Rounded numbers as they are, for the core to format; anything else as text."""
    if pa.types.is_float32(column.type) or pa.types.is_float64(column.type):
        values: NDArray[Any] = column.to_numpy(zero_copy_only=False)
        if _core.tables.are_short(values):
            return values
    cells = as_text(column).fill_null("")
    if not pa.types.is_integer(column.type) and not pa.types.is_floating(column.type):
        cells = _escaped(cells, is_called_word(name))
    return _buffers(cells)


def _lines(piece: pa.Table, separator: str) -> memoryview:
    fields = list(map(_fields, piece.column_names, (c.chunk(0) for c in piece.columns)))
    return _core.tables.format_rows(fields, len(piece), separator)


def encode(pieces: Iterator[pa.Table], separator: str) -> Iterator[memoryview]:
    """The header and then each piece's rows, in UTF-8."""
    if (first := next(pieces, None)) is None or not first.num_columns:
        return
    names = first.column_names
    header = pa.table([[name] for name in names], names)
    spell = partial(_lines, separator=separator)
    yield spell(header)
    yield from threaded(spell, filter(len, chain([first], pieces)), _MOST_THREADS)


def write(pieces: Iterator[pa.Table], path: Path, separator: str) -> None:
    from xopen import xopen

    with xopen(path, "wb", threads=0) as stream:
        for lines in encode(pieces, separator):
            stream.write(lines)
