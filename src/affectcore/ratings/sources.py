"""Whatever users pass as ratings, as the one kind of table from which columns are read."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.errors import InputError, examples
from affectcore.io import Table, frame_table, read_table
from affectcore.io.names import is_called_word, names_words
from affectcore.ratings import catalogue
from affectcore.ratings.columns import UNNAMED
from affectcore.ratings.origin import origin_of
from affectcore.ratings.ratings import Ratings

_FRAME = "The table"


class Source(NamedTuple):
    table: Table
    name: str
    known: catalogue.NormSet | None  # The published set that it is.
    origin: Ratings | None = None  # What a frame remembers of its file.


def _as_frame(ratings: object) -> pd.DataFrame:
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


def _from_frame(frame: pd.DataFrame, wanted: list[str], word_column: str | None) -> Source:
    if len(frame) == 0:
        raise InputError(f"{_FRAME} is empty.")
    origin = origin_of(frame)
    if flags := {name: float for name in wanted if name in frame and frame[name].dtype.kind == "b"}:
        frame = frame.astype(flags)
    in_index = frame.index.nlevels == 1 and frame.index.dtype.kind not in "iufmM"
    if (
        in_index
        and frame.index.name is None
        and word_column is None
        and not any(is_called_word(str(name)) for name in frame)
    ):
        frame = frame.rename_axis("word")
    table = frame_table(frame, _FRAME)
    return Source(table, "ratings", catalogue.recognise(table.names), origin)


def open_source(
    spec: object, wanted: list[str] | None, word_column: str | None, encoding: str | None
) -> Source:
    """A path, a published set's name, a frame, a Series or a dict."""
    if not isinstance(spec, str | os.PathLike):
        return _from_frame(_as_frame(spec), wanted or [], word_column)
    path = Path(spec)
    if known := catalogue.named_set(spec):
        path = catalogue.file_of(known)
        encoding = known.download.encoding if known.download else None
    elif str(spec).isalpha() and not path.exists():
        names = examples((n for n, s in catalogue.CATALOGUE.items() if s.download or s.embedded), 9)
        raise InputError(f"{str(spec)!r} is neither a file nor a published set ({names}).")
    table = read_table(path, encoding)
    return Source(table, path.name, known or catalogue.recognise(table.names))
