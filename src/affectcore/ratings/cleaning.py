"""One row for each word, whatever the ratings came from."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io.cells import filled
from affectcore.ratings.columns import Roles

Columns = str | Sequence[str] | None


def wanted_columns(columns: Columns) -> list[str] | None:
    """The `columns=` argument as a list."""
    if columns is None:
        return None
    wanted = [columns] if isinstance(columns, str) else list(dict.fromkeys(map(str, columns)))
    if not wanted:
        raise InputError("columns= is empty. Name at least one column, or leave it out.")
    return wanted


def _merged(frame: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """The mean of each word's rows. With rater counts, what all its raters together would give."""
    merged = frame.groupby(level=0, sort=False).mean()
    for norm, count in roles.counts.items():
        rows = frame[[norm, count, roles.sds.get(norm, norm)]].set_axis(["m", "n", "sd"], axis=1)
        rows = rows[rows.index.duplicated(keep=False) & rows["m"].notna()]
        # A row that was merely copied brings no more raters.
        rows = rows[~rows.reset_index().duplicated().to_numpy()]
        rows = rows[(rows["n"] > 0).groupby(level=0).transform("all")]
        raters = rows["n"].groupby(level=0).sum()
        mean = (rows["m"] * rows["n"]).groupby(level=0).sum() / raters
        several = raters.index[rows.groupby(level=0).size() > 1]
        merged.loc[raters.index, count], merged.loc[several, norm] = raters, mean[several]
        if norm in roles.sds:
            within = ((rows["n"] - 1) * rows["sd"] ** 2).where(rows["n"] > 1, 0)
            squares = within + rows["n"] * (rows["m"] - mean[rows.index].to_numpy()) ** 2
            pooled = (squares.groupby(level=0).sum() / (raters - 1)) ** 0.5
            known = several.difference(squares.index[squares.isna()])
            merged.loc[known, roles.sds[norm]] = pooled[known]
    return merged


def by_word(
    words: pa.Array, columns: Mapping[str, Floats], roles: Roles, source: str
) -> pd.DataFrame:
    """A frame indexed by word, in which the rows of a repeated word are merged."""
    index = pd.Index(words.to_pandas(), name="word")
    frame = pd.DataFrame(np.array(list(columns.values())).T, index, list(columns), copy=False)
    if (blank := ~filled(words)).any():
        if rated := int(frame[blank].notna().any(axis=1).sum()):
            notify(f"{source}: rows with numbers but no word were left out ({rated:,}).")
        frame = frame[~blank]
    if len(frame) == 0:
        raise InputError(f"{source} has no words.")
    if len(words.unique()) - blank.any() == len(frame):
        return frame
    given = frame.groupby(level=0, sort=False).count()
    if len(repeated := given.index[(given > 1).any(axis=1)]):
        notify(f"{source}: repeated words were averaged ({len(repeated):,}): {examples(repeated)}")
    return _merged(frame, roles)
