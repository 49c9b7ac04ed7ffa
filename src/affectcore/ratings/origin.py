"""What a frame from `read_ratings` remembers of its file, and when that still holds."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from affectcore.ratings.ratings import Ratings

_KEY = "affectcore"


class _Origin(str):
    """The source's name, carrying its ratings.

    pandas deep-copies `attrs` in every operation, compares them in `concat` and writes them as
    JSON in `to_parquet`. A string that is its own copy makes all three cheap and harmless.
    """

    ratings: Ratings

    def __deepcopy__(self, memo: object) -> Self:
        return self


def remembering(ratings: Ratings) -> pd.DataFrame:
    """A copy of the means, which the user may change, that remembers the rest."""
    origin = _Origin(ratings.name)
    origin.ratings = ratings
    frame = ratings.means.copy()
    frame.attrs[_KEY] = origin
    return frame


def origin_of(frame: pd.DataFrame) -> Ratings | None:
    origin = frame.attrs.get(_KEY)
    return origin.ratings if isinstance(origin, _Origin) else None


def _unchanged_columns(table: pd.DataFrame, origin: Ratings) -> dict[str, str]:
    """For each column that still holds the values that were read, its name at that time."""
    rows = origin.means.index.get_indexer(table.index)
    unchanged = {}
    for name in table.columns:
        values = table[name].to_numpy()
        given = ~np.isnan(values)
        shared = given & (rows >= 0)
        if 2 * shared.sum() <= given.sum():
            continue
        for earlier in [name] if name in origin.means else origin.means.columns:
            # The tolerance allows for a conversion to float32.
            if np.allclose(values[shared], origin.means[earlier].to_numpy()[rows[shared]], 1e-6, 0):
                unchanged[name] = earlier
                break
    return unchanged


def restored(ratings: Ratings, origin: Ratings) -> Ratings:
    """`ratings`, with the scales, SDs and counts of the norms that are as they were read."""
    means, index = ratings.means, ratings.means.index
    same = _unchanged_columns(means, origin)

    def merged(own: pd.DataFrame, remembered: pd.DataFrame) -> pd.DataFrame:
        kept = {n: remembered[was].reindex(index) for n, was in same.items() if was in remembered}
        return pd.DataFrame(kept | {str(n): column for n, column in own.items()}, index=index)

    # SDs that came from the file do not describe means that have been changed since.
    stale = [name for name in ratings.sds if name not in same and name in origin.sds]
    scales = {
        name: origin.scales[was]
        for name, was in same.items()
        # Rows that the user added must be on the scale too.
        if was in origin.scales and means[name].dropna().between(*origin.scales[was]).all()
    }
    known_words = index.isin(origin.means.index).mean() > 0.5
    return replace(
        ratings,
        sds=merged(ratings.sds.drop(columns=stale), origin.sds),
        counts=merged(ratings.counts, origin.counts),
        scales=scales | ratings.scales,
        name=origin.name if same else ratings.name,
        citation=origin.citation if known_words else None,
        language=origin.language if known_words else None,
        original_names=origin.original_names,
    )
