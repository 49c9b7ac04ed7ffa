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


def _first_wild(ordered: Floats, sign: int) -> float | None:
    """The least of the top values that stand apart. Times `sign`, values are as in the table."""
    count = len(ordered)
    gaps = np.diff(ordered)
    reach = ordered[:-1] - ordered[0]  # The range of the values below each gap.
    apart = (gaps > reach / 100) & (reach > 0)
    apart[: max(count // 2, 5) - 1] = False
    for last in np.flatnonzero(apart):
        rest, gap, value = ordered[: last + 1], gaps[last], sign * ordered[last + 1]
        # A few values make up the range of counts and the like, and the largest may be any size.
        tail = rest[-1] - rest[-1 - min(len(rest) // 3, 10)]
        skewed = rest[len(rest) // 2] - rest[0] < 0.15 * reach[last] and tail > 0.4 * reach[last]
        # Few values, or few steps of a scale, say little about its range.
        sure = len(rest) >= 20 and np.count_nonzero(gaps[:last]) >= 3
        few = count - len(rest) <= max(count // 10, 1)
        is_code = ordered[last + 1] == ordered[-1] and (abs(value) in _USUAL_CODES or value == -1)
        if (
            is_code
            and value < 0 <= -rest[-1]
            and sure
            and gap > np.median(gaps[:last][gaps[:last] > 0]) * 1.5
            and (value < -1 or gap >= 1.5 or reach[last] > 2)
        ):
            return float(value)  # Such as -1 where nothing else is negative.
        if is_code and sure and not skewed and gap > max(reach[last] / 4, 1.5 * gaps[:last].max()):
            return float(value)
        if (few or is_code) and not skewed and gap > (1.5 if sure else 8) * reach[last]:
            return float(value)
    return None


def refuse_wild(words: pa.Array, norm: str, values: Floats, source: str) -> None:
    """Refuse a value that lies far off all others, as 521 does among ratings from 1 to 9."""
    ordered = np.sort(values[~np.isnan(values)])
    for sign in (1, -1) if len(ordered) > 5 else ():
        if (limit := _first_wild(sign * ordered[::sign], sign)) is not None:
            wild = sign * values >= sign * limit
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
