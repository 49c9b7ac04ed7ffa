"""Numbers in a file that are no ratings: codes for missing, and rows of totals."""

from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any

import numpy as np
import pyarrow as pa

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import examples, notify

_MISSING_CODES = [99, 999, 9999]  # With either sign.
_LARGEST_RATING = 10
_FEWEST_RATINGS = 10

_STATISTICS: dict[str, list[Callable[[Floats], Any]]] = {
    "total|totals|grand total|sum|summe|gesamt|totaal|totale": [np.sum, np.mean, len],
    "mean|average|avg|m|mittelwert|media|moyenne": [np.mean],
    "sd|std|stdev": [np.std, lambda values: np.std(values, ddof=1)],
    "n|count": [len],
    "median": [np.median],
    "min": [np.min],
    "max": [np.max],
}
_SUMMARIES = {label: ways for labels, ways in _STATISTICS.items() for label in labels.split("|")}


def without_missing_codes(columns: Mapping[str, Floats], source: str) -> dict[str, Floats]:
    """Statistics packages mark a missing value by 99, -999 and the like, far off a short scale."""
    cleaned, coded = dict(columns), {}
    for name, values in columns.items():
        far = np.abs(values) > _LARGEST_RATING
        enough = np.count_nonzero(np.abs(values) <= _LARGEST_RATING) >= _FEWEST_RATINGS
        if far.any() and enough and np.isin(np.abs(values[far]), _MISSING_CODES).all():
            cleaned[name], coded[name] = np.where(far, np.nan, values), values[far]
    if coded:
        codes = np.concatenate(list(coded.values()))
        listed = examples(f"{code:g}" for code in np.unique(codes))
        notify(
            f"{source}: {len(codes):,} cells of {listed} in {examples(coded)} were read as missing."
        )
    return cleaned


def _summarises(label: str, row: int, first: int, columns: Mapping[str, Floats]) -> bool:
    """Whether most of a row's numbers are what its label says of the rows before `first`."""
    agree = []
    for values in columns.values():
        above, stated = values[:first][~np.isnan(values[:first])], float(values[row])
        if len(above) > 1 and not np.isnan(stated):
            # As close as the digits shown allow, taking two decimals as the fewest.
            slack = 0.51 * 10.0 ** -max(len(repr(stated).partition(".")[2]), 2) + 1e-9 * abs(stated)
            agree.append(
                any(abs(summary(above) - stated) <= slack for summary in _SUMMARIES[label])
            )
    return bool(agree) and 2 * sum(agree) > len(agree)


def rated_rows(words: pa.Array, columns: Mapping[str, Floats], source: str) -> int:
    """The number of rows above any totals. "total" and "mean" are words too, so the sums decide."""
    tail = [word.lower().rstrip(":") for word in words[-len(_SUMMARIES) :].to_pylist()]
    labels = list(takewhile(_SUMMARIES.__contains__, reversed(tail)))[::-1]
    for first in range(len(words) - len(labels), len(words)):
        rows = range(first, len(words))
        if all(_summarises(labels[row - len(words)], row, first, columns) for row in rows):
            left_out = examples(words[first:].to_pylist())
            notify(f"{source}: the closing rows {left_out} summarise the table and were left out.")
            return first
    return len(words)
