"""CSV and TSV, formatted a column at a time."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore.tables.escaping import MAY_NEED_ESCAPING, enclose, escape
from affectcore.tables.names import is_called_word

_TEXT = pa.large_string()
# Every usual separator, as a spreadsheet may split at another than ours.
_NEEDS_QUOTES = '[",;\t\r\n]'
# Ratings have few digits, and looking their text up is several times faster than formatting it.
_STEPS_PER_UNIT = 10_000
_MOST_STEPS = 10 * _STEPS_PER_UNIT
_WORTH_LOOKING_UP = 10_000


def as_text(column: pa.Array) -> pa.Array:
    """Any column as text: floats in their shortest exact form, lists and records as JSON."""
    if pa.types.is_nested(column.type) or "binary" in str(column.type):
        cells = column.to_pylist()
        texts = [c if c is None else json.dumps(c, ensure_ascii=False, default=str) for c in cells]
        return pa.array(texts, _TEXT)
    return pc.cast(column, _TEXT)


@cache
def _short_decimals() -> pa.Array:
    steps = np.arange(-_MOST_STEPS, _MOST_STEPS + 1)
    return pa.concat_arrays([as_text(pa.array(steps / _STEPS_PER_UNIT)), pa.array([""], _TEXT)])


def _float_fields(column: pa.Array) -> pa.Array:
    if len(column) >= _WORTH_LOOKING_UP:
        values = column.to_numpy(zero_copy_only=False)
        steps = np.rint(values.clip(-10, 10) * _STEPS_PER_UNIT)
        if np.count_nonzero(steps / _STEPS_PER_UNIT != values) == column.null_count:
            steps[np.isnan(steps)] = _MOST_STEPS + 1
            return _short_decimals().take(steps.astype(np.int32) + _MOST_STEPS)
    return as_text(column).fill_null("")


def _text_fields(cells: pa.Array, words: bool) -> pa.Array:
    special = pc.match_substring_regex(cells, f"{_NEEDS_QUOTES}|{MAY_NEED_ESCAPING}")
    if not pc.any(special).as_py():
        return cells
    escaped = escape(cells.filter(special), formulas=True, spaces=words)
    quoted = enclose(pc.replace_substring(escaped, '"', '""'), '"', '"')
    fields = pc.if_else(pc.match_substring_regex(escaped, _NEEDS_QUOTES), quoted, escaped)
    return pc.replace_with_mask(cells, special, fields)


def _fields(name: str, column: pa.Array) -> pa.Array:
    if pa.types.is_float32(column.type) or pa.types.is_float64(column.type):
        return _float_fields(column)
    cells = as_text(column).fill_null("")
    return cells if pa.types.is_integer(column.type) else _text_fields(cells, is_called_word(name))


def _lines(piece: pa.Table, separator: str) -> memoryview:
    *first, last = map(_fields, piece.column_names, (c.chunk(0) for c in piece.columns))
    lines = pc.binary_join_element_wise(
        *first, enclose(last, "", "\n"), pa.scalar(separator, _TEXT)
    )
    _, offsets, text = lines.buffers()
    return memoryview(text)[: np.frombuffer(offsets, np.int64)[len(lines)]]


def encode(pieces: Iterable[pa.Table], separator: str) -> Iterator[memoryview]:
    """The header and then each piece's rows, in UTF-8."""
    for position, piece in enumerate(pieces):
        if position == 0 and piece.num_columns:
            yield _lines(
                pa.table([[name] for name in piece.column_names], piece.column_names), separator
            )
        if len(piece):
            yield _lines(piece, separator)


def write(pieces: Iterable[pa.Table], path: Path, separator: str) -> None:
    from xopen import xopen

    with xopen(path, "wb", threads=0) as stream:
        for lines in encode(pieces, separator):
            stream.write(lines)
