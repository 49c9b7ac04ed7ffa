"""Texts in any container, as batches that the C++ core reads in place."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._core.text import ArrowLayout, Batch
from affectcore._runtime.errors import InputError

# A str, any iterable of them, or a pandas, Polars or Arrow column. None and NaN are missing texts.
Texts = Any

_BATCH_ROWS = 1 << 20
_LAZY_ROWS = 1 << 15  # Of an iterator, whose texts are in memory only because we hold them.
_LAYOUTS = {
    pa.string(): ArrowLayout.string,
    pa.large_string(): ArrowLayout.large_string,
    pa.string_view(): ArrowLayout.string_view,
}


def as_text(item: object) -> str:
    """The text itself, or an empty one for a missing value."""
    if isinstance(item, str):
        return item
    if pd.isna(item) is True:
        return ""
    raise InputError(f"A text must be a str or missing, not {type(item).__name__}: {item!r:.60}.")


def batch_of(texts: Iterable[object]) -> Batch:
    return Batch(tuple(texts), as_text)


def _arrow_batch(column: pa.ChunkedArray) -> Batch:
    if column.type in _LAYOUTS:
        return Batch(_LAYOUTS[column.type], column.chunks)
    return batch_of(column.to_pylist())


def _only_column(texts: Texts) -> Texts:
    shape: tuple[int, ...] = getattr(texts, "shape", ())
    if len(shape) != 2:
        return texts
    if shape[1] != 1:
        raise InputError(
            f"The texts are a table of {shape[1]} columns. Pass the column that holds them, "
            "or use score_table(table, column)."
        )
    if isinstance(texts, pd.DataFrame):
        return texts.iloc[:, 0]
    return texts.column(0) if isinstance(texts, pa.Table | pa.RecordBatch) else texts[:, 0]


def _unwrapped(texts: Texts) -> "pa.ChunkedArray | Iterable[object]":
    texts = _only_column(texts)
    if isinstance(texts, os.PathLike):
        raise InputError(f"{texts} is a path, not a text. Use affectcore.text.score_file.")
    if isinstance(texts, Mapping):
        return texts.values()
    if isinstance(texts, pd.Series | pd.Index):
        if not isinstance(texts.array, pd.arrays.ArrowExtensionArray):
            return np.asarray(texts, dtype=object)
        texts = texts.array.__arrow_array__()
    if hasattr(texts, "__arrow_c_array__"):
        return pa.chunked_array([pa.array(texts)])
    if hasattr(texts, "__arrow_c_stream__"):
        return pa.chunked_array(texts)
    return texts if isinstance(texts, Iterable) and not isinstance(texts, str | bytes) else [texts]


def one_batch(texts: Texts) -> Batch:
    items = _unwrapped(texts)
    return _arrow_batch(items) if isinstance(items, pa.ChunkedArray) else batch_of(items)


def batches(texts: Texts) -> Iterator[Batch]:
    """At least one batch. Nothing is copied from Arrow memory or from ASCII strings."""
    items = _unwrapped(texts)
    if isinstance(items, pa.ChunkedArray):
        for start in range(0, max(len(items), 1), _BATCH_ROWS):
            yield _arrow_batch(items.slice(start, _BATCH_ROWS))
        return
    remaining, rows = iter(items), _BATCH_ROWS if isinstance(items, Sized) else _LAZY_ROWS
    while len(batch := batch_of(islice(remaining, rows))) == rows:
        yield batch
    yield batch


def strings(texts: Texts) -> Iterator[str]:
    """Each text in turn, and an empty one for a missing value."""
    items = _unwrapped(texts)
    if isinstance(items, pa.ChunkedArray):
        items = chain.from_iterable(chunk.to_pylist() for chunk in items.chunks)
    return map(as_text, items)


def index_of(texts: Texts) -> "pd.Index[Any] | None":
    """The labels that the texts came with, if any."""
    if isinstance(texts, pd.Series | pd.DataFrame):
        return texts.index
    return pd.Index(list(texts)) if isinstance(texts, Mapping) else None
