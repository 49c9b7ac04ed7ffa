"""Numbers that are no ratings: codes for missing, slips of the hand, and rows of totals."""

from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any

import numpy as np
import pyarrow as pa

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples, notify

_MISSING_CODES = [99, 999, 9999]  # With either sign.
_LARGEST_RATING = 10
_FEWEST_RATINGS = 10
_ENOUGH = 20  # Values that show a scale's range.
_USUAL_CODES = [9, 77, 88, 98, 99, 777, 888, 998, 999, 9999, 99999]  # With either sign.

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
        if not (far.any() and np.isin(np.abs(values[far]), _MISSING_CODES).all()):
            continue
        if np.count_nonzero(np.abs(values) <= _LARGEST_RATING) >= _FEWEST_RATINGS:
            cleaned[name], coded[name] = np.where(far, np.nan, values), values[far]
    if coded:
        codes = np.concatenate(list(coded.values()))
        listed = examples(f"{code:g}" for code in np.unique(codes))
        notify(
            f"{source}: {len(codes):,} cells of {listed} in {examples(coded)} were read as missing."
        )
    return cleaned


def _is_negative_code(ordered: Floats) -> bool:
    """Whether the lowest value is -1, -99 or the like, where nothing else is negative."""
    if -ordered[0] not in [1, *_USUAL_CODES]:
        return False
    rest = ordered[ordered > ordered[0]]
    if len(rest) < _ENOUGH or rest[0] < 0 or len(np.unique(rest)) < 4:
        return False
    return bool(ordered[0] < -1 or rest[0] > 0 or rest[-1] > 5 or (rest % 1).any())  # Not -1 to 3.


def _first_apart(ordered: Floats) -> float | None:
    """The least of the top values that a wide gap parts from the rest."""
    gaps, ranges = np.diff(ordered), ordered[:-1] - ordered[0]
    for last in np.flatnonzero((gaps > ranges / 4) & (ranges > 0)):
        rest, above, gap = ordered[: last + 1], ordered[last + 1 :], gaps[last] / ranges[last]
        is_code = above[0] == above[-1] and abs(above[0]) in _USUAL_CODES
        few = len(above) <= max(len(ordered) // 10, 1) and above[-1] - above[0] < 10 * gaps[last]
        if len(rest) < 5 or not (is_code or few):
            continue
        # Among counts and the like, a few values make up the range, and the next may be any size.
        middle, near_top = (
            rest[[len(rest) // 2, -1 - min(len(rest) // 3, 10)]] - rest[0]
        ) / ranges[last]
        short = max(-rest[0], rest[-1]) <= _LARGEST_RATING and len(rest) >= _ENOUGH
        if middle < 0.25 and near_top < 0.6 and not ((is_code or short) and gap > 4):
            continue
        # Few values, or few steps of a scale, say little about its range.
        sure = len(rest) >= _ENOUGH and np.count_nonzero(gaps[:last]) >= 3
        lone_code = sure and is_code and gaps[last] > 1.5 * gaps[:last].max()
        if lone_code or gap > (1.5 if sure else 8):
            return float(above[0])
    return None


def refuse_wild(words: pa.Array, norm: str, values: Floats, source: str) -> None:
    """Refuse a value that lies far off all others, as 521 does among ratings from 1 to 9."""
    ordered = np.sort(values[~np.isnan(values)])
    for sign in (1, -1) if len(ordered) else ():
        coded = sign < 0 and _is_negative_code(ordered)
        if (limit := -ordered[0] if coded else _first_apart(sign * ordered[::sign])) is not None:
            wild = sign * values >= limit
            row, rest = int(wild.argmax()), values[~wild]
            others = f" ({wild.sum():,} words have such values)" if wild.sum() > 1 else ""
            raise InputError(
                f"{source}: {words[row].as_py()!r} has {norm} {values[row]:g}{others}, while the "
                f"rest lie between {np.nanmin(rest):g} and {np.nanmax(rest):g}. Correct it; or, "
                f"if it marks a missing rating, pass missing=[{values[row]:g}] (--missing); or, if "
                "it is right, give the scale's ends with scale= (--scale)."
            )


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
