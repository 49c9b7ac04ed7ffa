"""Numbers as people write them: either decimal mark, grouped thousands, signs for missing."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.arrays import Floats, Mask
from affectcore.io.cells import filled, matches

MISSING = frozenset(
    {"", ".", "-", "--", "–", "—", "?", "#", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null"}
    | {"none", "missing", "#n/a", "#na", "#nv", "#n/d", "#n/b", "#null!", "#div/0!", "#value!"}
    | {"#ref!", "#num!", "#name?", "\\n"}
)
_GROUPS = " '’\xa0\u202f"
_NUMBER = re.compile(rf"[-+−–]?(?:\d[\d.,{_GROUPS}]*|[.,]\d+)(?:[eE][-+]?\d+)?%?")
_OTHER_MARK = {".": ",", ",": "."}


class Parsed(NamedTuple):
    values: Floats  # NaN where missing or bad.
    bad: Mask
    ambiguous: bool = False  # The bad cells are like 1,234, and nothing tells which is meant.


@lru_cache(1 << 12)
def is_number(cell: str) -> bool:
    """Whether a cell looks like a number in some convention."""
    return _NUMBER.fullmatch(cell) is not None


@lru_cache(1 << 12)
def is_label(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in MISSING


def _fits(cells: pa.Array, mark: str) -> Mask:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{_OTHER_MARK[mark]}{_GROUPS}]\d{{3}})+)"
    return matches(cells, rf"^[-+]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?$")


def decimal_mark(columns: Sequence[pa.Array], least: float = 0) -> str | None:
    """The mark shown by the columns with over the `least` share of numbers, if they show one."""
    cells = pa.concat_arrays(columns)
    points, commas = (_fits(cells, mark).reshape(len(columns), -1) for mark in ".,")
    numeric = (points | commas).sum(axis=1) > least * points.shape[1]
    lead = int(points[numeric].sum()) - int(commas[numeric].sum())
    return None if lead == 0 else "." if lead > 0 else ","


def has_counts(cells: pa.Array) -> bool:
    """Whether there are numbers such as 523, beside which 1,234 may well be in the thousands."""
    return bool(matches(cells, r"^\d{2,3}$").any())


def parse_plain(cells: pa.Array) -> Parsed | None:
    """The usual case, at Arrow's speed: numbers with a decimal point, and empty cells."""
    if pa.types.is_floating(cells.type):
        values = cells.to_numpy(zero_copy_only=False)
    else:
        given = filled(cells)
        numbers = cells if given.all() else cells.filter(given)
        values = np.full(len(cells), np.nan)
        try:
            numbers[:64].cast(pa.float64())  # Arrow is slow to fail on a long column.
            values[given] = numbers.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            return None
    bad = np.isinf(values)
    return Parsed(np.where(bad, np.nan, values) if bad.any() else values, bad)


def parse(cells: pa.Array, table_mark: str | None, codes: Sequence[str] = ()) -> Parsed:
    """Any column. Its own cells decide the decimal mark if they can, and else `table_mark` does."""
    distinct = cells.dictionary_encode()
    texts = pc.utf8_lower(distinct.dictionary)
    missing = np.asarray(pc.is_in(texts, pa.array([*MISSING, *map(str.lower, codes)], texts.type)))
    texts = pc.replace_substring_regex(texts, "^[−–]", "-")
    if matches(texts, "%$")[~missing].all():
        texts = pc.utf8_rtrim(texts, "% ")

    mark = decimal_mark([texts]) or table_mark
    good = _fits(texts, mark or ".")
    commas = matches(texts, ",") & good
    ambiguous = not mark and commas.any() and (good | missing).all() and not has_counts(texts)
    good = good & ~commas if ambiguous else good

    digits = pc.replace_substring_regex(texts, f"[{_OTHER_MARK[mark or '.']}{_GROUPS}]", "")
    digits = pc.if_else(good & ~missing, pc.replace_substring(digits, ",", "."), None)
    values = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    bad = ~(np.isfinite(values) | missing)
    rows = distinct.indices.to_numpy()
    return Parsed(np.where(bad, np.nan, values)[rows], bad[rows], bool(ambiguous))


def split_codes(missing: Sequence[float | str] | None) -> tuple[list[float], list[str]]:
    """Declared codes for a missing value: those that are numbers, and the others."""
    given = [missing] if isinstance(missing, str | int | float) else missing
    codes = [str(code).strip() for code in (() if given is None else given)]
    numbers = [code for code in codes if re.fullmatch(r"[-+]?\d*\.?\d+(e[-+]?\d+)?", code)]
    return list(map(float, numbers)), [code for code in codes if code not in numbers]
