"""Lining up two tables: which words, and which norms, are the same."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Mask
from affectcore._runtime.errors import InputError, examples
from affectcore.io.names import matching_name
from affectcore.ratings.columns import UNNAMED
from affectcore.words.spelling import fold

#: No correlation is reported for fewer words.
FEWEST_WORDS = 10


#: Norms to use: names, or a mapping from the estimates' names to the ratings'.
Columns = str | Sequence[str] | Mapping[str, str] | None


def among(words: pd.Index, others: pd.Index) -> Mask:
    """As `isin`, which is far slower on Arrow strings."""
    return np.asarray(others.get_indexer(words) >= 0)


def _folded(words: pd.Index) -> pd.Index:
    folded: pd.Index = pd.Index(list(map(fold, words.tolist())))
    return folded


def rows_for(words: pd.Index, table: pd.DataFrame) -> pd.DataFrame:
    """The table's row for each word: by exact spelling, else ignoring case and `_` for a space."""
    places = table.index.get_indexer(words)
    if (missing := places < 0).any():
        folded = _folded(table.index)
        firsts = np.flatnonzero(~folded.duplicated())
        loose = folded[firsts].get_indexer(_folded(words[missing]))
        places[missing] = np.append(firsts, -1)[loose]
    return table.reset_index(drop=True).reindex(places).set_axis(words)


def _required(name: str, names: Sequence[str], side: str) -> str:
    if (found := matching_name(name, names)) is None:
        raise InputError(f"The {side} have no norm {name!r}. They have {examples(names, 12)}.")
    return found


def paired_norms(
    estimated: Sequence[str], rated: Sequence[str], columns: Columns = None
) -> dict[str, str]:
    """Each estimated norm's counterpart among the rated ones."""
    if columns is not None:
        if not isinstance(columns, Mapping):
            columns = {name: name for name in ([columns] if isinstance(columns, str) else columns)}
        if not columns:
            raise InputError("No norm is named. Leave out `columns` to use every shared norm.")
        return {
            _required(ours, estimated, "estimates"): _required(theirs, rated, "human ratings")
            for ours, theirs in columns.items()
        }
    shared = {name: found for name in estimated if (found := matching_name(name, rated))}
    if len(estimated) == len(rated) == 1 and UNNAMED in (*estimated, *rated):
        return {estimated[0]: rated[0]}
    if not shared:
        ours, theirs = estimated[0], rated[0]
        raise InputError(
            f"No norm has the same name in the estimates ({examples(estimated, 12)}) and in the "
            f"human ratings ({examples(rated, 12)}). Say which belong together, as in "
            f"--columns '{ours}={theirs}' or columns={{{ours!r}: {theirs!r}}}."
        )
    return shared
