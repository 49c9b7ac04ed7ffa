"""Cells as ratings: every one is a number on the scale, is declared missing, or is refused."""

import re
import shlex
from collections.abc import Callable, Sequence

import numpy as np

from affectcore._runtime.arrays import Floats, Indices
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io.numbers import is_number, split_codes
from affectcore.ratings.trials.records import Request
from affectcore.ratings.trials.sheet import Column

_LABEL = r"[^\d]*[^\W\d_]{2}[^\d]*"
# A point of the scale with its label, or PsychoPy's name for a key.
_LABELLED = re.compile(
    rf"([-+−]?\d+)[\s=:(.)–-]{_LABEL}|{_LABEL}?[\s=:(]([-+−]?\d+)\)?|(?:\[')?(?:num_)?(\d)(?:'\])?"
)
_MOST_POINTS = 11
_LARGEST = 1e100  # Squares must stay finite.


def _point(cell: str) -> str:
    found = _LABELLED.fullmatch(cell)
    return found[found.lastindex or 0] if found else cell


def as_points(column: Column, missing: Sequence[float | str] = ()) -> Column:
    """With "7 - very happy" as 7, and with texts that are `missing` as empty cells."""
    if not column.parsed.bad.any():
        return column
    codes = {str(code).strip().casefold() for code in missing}
    return column.changed(lambda cell: "" if cell.casefold() in codes else _point(cell))


def _wild(values: Floats, counts: Indices) -> float | None:
    """A value that stands apart from the others, as codes and slips of the finger do."""
    points, at = np.unique(values, return_inverse=True)
    tally, gaps = np.bincount(at, counts), np.diff(points)
    if len(points) < 4:
        return None
    # The widest gaps beneath and above the median.
    middle = int(np.searchsorted(tally.cumsum(), tally.sum() / 2))
    first = int(gaps[:middle].argmax()) + 1 if middle else 0
    last = middle + int(gaps[middle:].argmax()) if middle < len(gaps) else middle
    for core, edge, step in ((slice(first, None), first, -1), (slice(last + 1), last, 1)):
        inside = points[core]
        if not 3 <= len(inside) < len(points):
            continue
        gap, stray = abs(points[edge + step] - points[edge]), tally.sum() - tally[core].sum()
        few = len(points) - len(inside) <= 2 or stray < 0.02 * tally.sum()
        if gap >= max((0.9 if few else 10) * np.ptp(inside), 8):
            return float(points[edge + step])
        # On a scale of a few points that are all in use, skipping one is enough.
        stepwise = len(inside) <= _MOST_POINTS and (np.diff(inside) == 1).all()
        lone = len(points) - len(inside) == 1 and not 0 < points[edge + step] < 9
        if stepwise and lone and len(inside) >= 5 and tally[edge] * stray * (gap - 1) >= 20:
            return float(points[edge + step])
    return None


def _mention_zeros(values: Floats, counts: Indices, norm: str) -> None:
    zeros, ones, twos = (counts[values == point].sum() for point in range(3))
    if values.min() == 0 and values.max() in (7, 9) and zeros > 1.5 * max(ones, twos, 5):
        notify(
            f"{zeros:,} answers for {norm!r} are 0, and were averaged with the rest. If 0 stands "
            "for an unknown word, give missing=[0] (--missing 0); if not, give the scale."
        )


def ratings_in(
    column: Column, norm: str, request: Request, place: Callable[[int], str], hint: str = ""
) -> Floats:
    """Each row's rating, NaN if it has none. `place` describes a row, and `hint` an off-scale 0."""
    column = as_points(column, request.missing)
    values, used = column.parsed.values, column.counts > 0
    values = np.where(np.isin(values, split_codes(request.missing)[0]) | ~used, np.nan, values)

    def refuse(wrong: object, cause: str) -> InputError:
        row = int(np.asarray(wrong)[column.codes].argmax())
        cell = column.labels[column.codes[row]][:60]
        code = cell if is_number(cell) else repr(cell)
        return InputError(
            f"{place(row)}: {examples([cell])} {cause}. If it stands for no answer, declare it "
            f"with missing=[{code}] (--missing {shlex.quote(cell)}); otherwise correct it."
        )

    if (bad := (column.parsed.bad & used) | (np.abs(values) > _LARGEST)).any():
        raise refuse(bad, "is not a rating")
    given = ~np.isnan(values)
    if scale := request.scale_of(norm):
        if (outside := (values < scale[0]) | (values > scale[1])).any():
            count = column.counts[outside].sum()
            others = f", like {count - 1:,} more" if count > 1 else ""
            why = hint if (values[outside] == 0).all() else ""
            raise refuse(outside, f"is outside the scale {scale[0]:g} to {scale[1]:g}{others}{why}")
    elif given.any():
        if (wild := _wild(values[given], column.counts[given])) is not None:
            cause = "lies apart from the other answers, and no scale= (--scale) takes it in"
            raise refuse(values == wild, cause)
        _mention_zeros(values[given], column.counts[given], norm)
    return np.asarray(values[column.codes])
