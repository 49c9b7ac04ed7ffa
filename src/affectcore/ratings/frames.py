"""Ratings from frames, series and dicts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples
from affectcore.io import Table
from affectcore.io.cells import composed, trim
from affectcore.io.names import find_name, is_called_word, names_words
from affectcore.ratings.cleaning import numeric_columns
from affectcore.ratings.columns import UNNAMED
from affectcore.ratings.long_format import one_row_per_word

_SOURCE = "The ratings table"


def as_frame(ratings: object) -> pd.DataFrame:
    """A Series, a dict of word to number or a dict of norm to such dicts, as a frame."""
    if isinstance(ratings, pd.DataFrame):
        return ratings
    if isinstance(ratings, pd.Series):
        frame = ratings.to_frame(UNNAMED if ratings.name is None else ratings.name)
        frame.attrs = ratings.attrs
        return frame
    if isinstance(ratings, Mapping):
        nested = [isinstance(value, Mapping | pd.Series) for value in ratings.values()]
        if ratings and all(nested):
            return pd.DataFrame(dict(ratings))
        if all(value is None or np.isscalar(value) for value in ratings.values()):
            return pd.DataFrame({UNNAMED: list(ratings.values())}, index=list(ratings))
        columns = all(isinstance(value, list | tuple | np.ndarray) for value in ratings.values())
        worded = any(names_words(str(key)) for key in ratings)
        if columns and worded and len({len(value) for value in ratings.values()}) == 1:
            return pd.DataFrame(dict(ratings))
        raise InputError(
            "A dict of ratings maps each word to a number, or each norm to such a dict."
        )
    if hasattr(ratings, "__arrow_c_stream__"):  # Polars and Arrow.
        return pd.DataFrame(pa.table(ratings).to_pandas())
    raise InputError(
        "Ratings must be a DataFrame, a Series, a dict, a path or the name of a published set, "
        f"not {type(ratings).__name__}."
    )


def _text(values: "pd.Series[Any] | pd.Index[Any]") -> pa.Array:
    cells = pa.array(values.astype("string"), pa.large_string(), from_pandas=True)
    whole = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return trim(whole.fill_null(""))


def _is_text(values: "pd.Series[Any] | pd.Index[Any]") -> bool:
    return not pd.api.types.is_numeric_dtype(values) and values.dtype.kind not in "mM"


def _split_off_words(frame: pd.DataFrame, name: str | None) -> tuple[pa.Array, pd.DataFrame]:
    if frame.index.nlevels > 1:
        frame = frame.reset_index(allow_duplicates=True)
    names = list(frame.columns)
    if name is None:
        in_column = any(is_called_word(other) and _is_text(frame[other]) for other in names)
        named = names_words(str(frame.index.name))
        if named or (_is_text(frame.index) and not in_column):
            return _text(frame.index), frame
        texts = [other for other in names if _is_text(frame[other])]
        if not texts:
            raise InputError(f"{_SOURCE} has no words. Put them in its index or a 'word' column.")
        cells = [_text(frame[other]) for other in texts]
        table = Table(_SOURCE, texts, cells, np.arange(len(frame)), "parquet")
        name = texts[table.word_position()]
    elif name == frame.index.name and name not in names:
        return _text(frame.index), frame
    name = names[find_name(name, names, _SOURCE)]
    return _text(frame[name]), frame.drop(columns=name)


def _numbers(column: "pd.Series[Any]", words: pa.Array, required: bool) -> Floats | None:
    if column.dtype.kind in "iuf" or (required and column.dtype.kind == "b"):
        values = column.to_numpy(np.float64, na_value=np.nan)
        if (infinite := np.isinf(values)).any():
            raise InputError(
                f"Column {column.name!r} is infinite for {infinite.sum():,} words: "
                f"{examples(words.filter(infinite).to_pylist())}. Use NaN for a missing rating."
            )
        return values if required or not np.isnan(values).all() else None
    table = Table(
        _SOURCE, [str(column.name)], [_text(column)], np.arange(len(words)) + 1, "parquet"
    )
    return table.numbers(0, required=required)


def numeric_frame(
    frame: pd.DataFrame, wanted: list[str] | None, word_column: str | None
) -> pd.DataFrame:
    """The columns of numbers, indexed by word. Only `wanted` ones, if named, must be sound."""
    names = [
        "_".join(filter(None, map(str, n))) if isinstance(n, tuple) else str(n)
        for n in frame.columns
    ]
    if len(set(names)) < len(names):
        twice = examples(dict.fromkeys(name for name in names if names.count(name) > 1))
        raise InputError(f"{_SOURCE} has several columns called {twice}. Rename them.")
    if len(frame) == 0:
        raise InputError(f"{_SOURCE} is empty.")
    words, frame = _split_off_words(frame.set_axis(names, axis=1), word_column)
    names = list(frame.columns)
    found = numeric_columns(
        names, wanted, lambda name, required: _numbers(frame[name], words, required), _SOURCE
    )
    texts = {name: _text(frame[name]) for name in names if name not in found}
    return one_row_per_word(composed(words), found, texts, _SOURCE)
