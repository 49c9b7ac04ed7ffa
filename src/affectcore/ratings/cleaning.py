"""One row for each word, whatever the ratings came from."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from affectcore.errors import InputError, examples, notify

Values = NDArray[np.float64]
Columns = str | Sequence[str] | None


def wanted_columns(columns: Columns) -> list[str] | None:
    """The `columns=` argument as a list."""
    if columns is None:
        return None
    wanted = [columns] if isinstance(columns, str) else list(dict.fromkeys(map(str, columns)))
    if not wanted:
        raise InputError("columns= is empty. Name at least one column, or leave it out.")
    return wanted


def by_word(words: pa.Array, columns: Mapping[str, Values], source: str) -> pd.DataFrame:
    """A frame indexed by word, in which a repeated word has the mean of its rows."""
    index = pd.Index(words.to_pandas(), name="word")
    frame = pd.DataFrame(dict(columns), index=index, dtype=np.float64)
    blank = np.asarray(index == "")
    if blank.any():
        if rated := int(frame[blank].notna().any(axis=1).sum()):
            notify(f"{source}: {rated:,} rows with ratings but no word were left out.")
        frame = frame[~blank]
    if len(frame) == 0:
        raise InputError(f"{source} has no words.")
    if len(words.unique()) - blank.any() < len(frame):
        repeated = frame.index[frame.index.duplicated()].unique()
        notify(f"{source}: {len(repeated):,} repeated words were averaged: {examples(repeated)}.")
        frame = frame.groupby(level=0, sort=False).mean()
    return frame
