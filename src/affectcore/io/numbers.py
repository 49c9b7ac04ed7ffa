"""Numbers as people write them: either decimal mark, grouped thousands, signs for missing."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

MISSING = frozenset(
    {"", ".", "-", "--", "–", "—", "?", "#", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null"}
    | {"none", "missing", "#n/a", "#na", "#nv", "#n/d", "#n/b", "#null!", "#div/0!", "#value!"}
    | {"#ref!", "#num!", "#name?", "\\n"}
)
_MISSING = pa.array(sorted(MISSING))
_GROUPS = " '’\xa0\u202f"
_NUMBER = re.compile(rf"[-+−–]?(?:\d[\d.,{_GROUPS}]*|[.,]\d+)(?:[eE][-+]?\d+)?%?")
_OTHER_MARK = {".": ",", ",": "."}


class Parsed(NamedTuple):
    values: NDArray[np.float64]  # NaN where missing or bad.
    bad: NDArray[np.bool_]
    ambiguous: bool = False  # The bad cells are like 1,234, and nothing tells which is meant.


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number in some convention."""
    return _NUMBER.fullmatch(cell) is not None


def is_label(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in MISSING


def _pattern(mark: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{_OTHER_MARK[mark]}{_GROUPS}]\d{{3}})+)"
    return rf"^[-+]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?$"


def _mask(condition: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(condition.to_numpy(zero_copy_only=False), np.bool_)


def _fits(cells: pa.Array) -> dict[str, NDArray[np.bool_]]:
    return {mark: _mask(pc.match_substring_regex(cells, _pattern(mark))) for mark in ".,"}


def _shown_mark(fits: dict[str, NDArray[np.bool_]]) -> str | None:
    lead = int(fits["."].sum()) - int(fits[","].sum())
    return None if lead == 0 else "." if lead > 0 else ","


def decimal_mark(columns: Iterable[pa.Array]) -> str | None:
    """The decimal mark that the cells show, or None if all can be read both ways."""
    return _shown_mark(_fits(pa.concat_arrays([c.cast(pa.string()) for c in columns])))


def parse_plain(cells: pa.Array) -> Parsed | None:
    """The usual case, at Arrow's speed: numbers with a decimal point, and empty cells."""
    if not pa.types.is_floating(cells.type):
        empty = pc.equal(pc.binary_length(cells), 0)
        if pc.any(empty).as_py():
            cells = pc.if_else(empty, None, cells)
        try:
            cells[:64].cast(pa.float64())  # Arrow is slow to fail on a long column.
            cells = cells.cast(pa.float64())
        except pa.ArrowInvalid:
            return None
    values = cells.to_numpy(zero_copy_only=False)
    bad = np.isinf(values)
    return Parsed(np.where(bad, np.nan, values), bad)


def parse(cells: pa.Array, table_mark: str | None) -> Parsed:
    """Any column. Its own cells decide the decimal mark if they can, and else `table_mark` does."""
    distinct = cells.dictionary_encode()
    texts = pc.utf8_lower(distinct.dictionary)
    missing = _mask(pc.is_in(texts, _MISSING.cast(texts.type)))
    texts = pc.replace_substring_regex(texts, "^[−–]", "-")
    if _mask(pc.ends_with(texts, "%"))[~missing].all():
        texts = pc.utf8_rtrim(texts, "% ")

    fits = _fits(texts)
    mark = _shown_mark(fits) or table_mark
    good, ambiguous = fits[mark or "."], False
    if mark is None:
        commas = _mask(pc.match_substring(texts, ",")) & good
        # Among counts such as 523, the comma of 1,234 groups thousands.
        counts = pc.any(pc.match_substring_regex(texts, r"^\d{2,3}$")).as_py()
        if commas.any() and not counts and (good | missing).all():
            good, ambiguous = good & ~commas, True

    digits = pc.replace_substring_regex(texts, f"[{_OTHER_MARK[mark or '.']}{_GROUPS}]", "")
    digits = pc.if_else(good, pc.replace_substring(digits, ",", "."), None)
    values = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    bad = ~(np.isfinite(values) | missing)
    rows = distinct.indices.to_numpy()
    return Parsed(np.where(bad, np.nan, values)[rows], bad[rows], ambiguous)
