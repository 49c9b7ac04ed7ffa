"""Conversions of a column of cells."""

import json
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from affectcore.io.escaping import SPACES


def trim(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim(cells, SPACES)


def composed(words: pa.Array) -> pa.Array:
    """Words in NFC, so that composed and decomposed accents match."""
    accented = pc.invert(pc.string_is_ascii(words))
    changed = [unicodedata.normalize("NFC", word) for word in words.filter(accented).to_pylist()]
    return (
        pc.replace_with_mask(words, accented, pa.array(changed, words.type)) if changed else words
    )


def nan_as_null(column: pa.Array) -> pa.Array:
    is_float = pa.types.is_float32(column.type) or pa.types.is_float64(column.type)
    return pc.if_else(pc.is_nan(column), None, column) if is_float else column


def as_text(column: pa.Array) -> pa.Array:
    """Any column as text: floats in their shortest exact form, lists and records as JSON."""
    if pa.types.is_nested(column.type) or "binary" in str(column.type):
        cells = column.to_pylist()
        texts = [c if c is None else json.dumps(c, ensure_ascii=False, default=str) for c in cells]
        return pa.array(texts, pa.large_string())
    return pc.cast(nan_as_null(column), pa.large_string())
