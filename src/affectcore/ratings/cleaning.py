"""One row for each word, whatever the ratings came from."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io.names import plain

Columns = str | Sequence[str] | None


def wanted_columns(columns: Columns) -> list[str] | None:
    """The `columns=` argument as a list."""
    if columns is None:
        return None
    wanted = [columns] if isinstance(columns, str) else list(dict.fromkeys(map(str, columns)))
    if not wanted:
        raise InputError("columns= is empty. Name at least one column, or leave it out.")
    return wanted


def numeric_columns(
    names: Sequence[str],
    wanted: list[str] | None,
    parse: Callable[[str, bool], Floats | None],
    source: str,
) -> dict[str, Floats]:
    """Every column for which `parse(name, required)` gives numbers.

    If some are `wanted`, a bad cell elsewhere is no error: the others only serve as SDs or counts.
    """
    # A name that is not among these may still be one of a long table's norms.
    asked = set(map(plain, wanted or [])).intersection(map(plain, names))
    found = {}
    for name in names:
        required = plain(name) in asked
        try:
            values = parse(name, required)
        except InputError:
            if required or not asked:
                raise
            continue
        if values is not None:
            found[name] = values
    if not found:
        others = f" Its other columns are {examples(names, 20)}" if names else ""
        raise InputError(f"{source} has no column of numbers beside its words.{others}")
    return found


def by_word(words: pa.Array, columns: Mapping[str, Floats], source: str) -> pd.DataFrame:
    """A frame indexed by word, in which a repeated word has the mean of its rows."""
    index = pd.Index(words.to_pandas(), name="word")
    frame = pd.DataFrame(dict(columns), index=index, dtype=np.float64)
    blank = np.asarray(index == "")
    if blank.any():
        if rated := int(frame[blank].notna().any(axis=1).sum()):
            notify(f"{source}: rows with numbers but no word were left out ({rated:,}).")
        frame = frame[~blank]
    if len(frame) == 0:
        raise InputError(f"{source} has no words.")
    if len(words.unique()) - blank.any() < len(frame):
        repeated = frame.index[frame.index.duplicated()].unique()
        notify(f"{source}: repeated words were averaged ({len(repeated):,}): {examples(repeated)}")
        frame = frame.groupby(level=0, sort=False).mean()
    return frame
