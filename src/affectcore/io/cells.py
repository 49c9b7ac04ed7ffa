"""Columns of cells, and the apostrophes that keep their text intact in a spreadsheet.

`=1+1` is written `'=1+1`, so that it is no formula. ` a` is written `' a'`, so that its spaces
are not tidied. Text that already looks like either gets the same, so that both can be undone.
"""

import json
import unicodedata
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from affectcore._runtime.arrays import Mask

SPACES = "\0\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200C))
)
_SPACE = "[" + "".join(f"\\x{{{ord(space):x}}}" for space in SPACES) + "]"
_NO_BREAK = r"[\x{a0}\x{202f}]"
_PADDED = f"^'*{_SPACE}|{_SPACE}'*$|{_NO_BREAK}"
_FORMULA = r"^'*\s*[-+=@－＋＝＠]"
_SIGNED_NUMBER = r"^'*[-+](\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?%?$"
# What a cell's first byte says: 1 that it may be a formula, and 2 that it is one.
_FIRST_BYTE = np.array([(b in b"'-+\xef \t\n\f\r") + 2 * (b in b"=@") for b in range(256)], "u1")


def buffers(cells: pa.Array) -> tuple[NDArray[Any], NDArray[np.uint8]]:
    """Where each cell starts and the last ends, and the bytes that those positions are in."""
    _, offsets, text = cells.buffers()
    width = np.int64 if cells.type == pa.large_string() else np.int32
    bounds = np.frombuffer(offsets, width)[cells.offset : cells.offset + len(cells) + 1]
    return bounds, np.frombuffer(text or b"\0", np.uint8)


def filled(cells: pa.Array) -> Mask:
    bounds, _ = buffers(cells)
    return np.asarray(bounds[1:] > bounds[:-1])


def matches(cells: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(cells, pattern), np.bool_)


def _is_bare(cells: pa.Array) -> bool:
    """Whether all is ASCII without spaces, as numbers and most words are."""
    bounds, text = buffers(cells)
    return bool(text[bounds[0] : bounds[-1]].view(np.int8).min(initial=127) > ord(" "))


def trim(cells: pa.Array) -> pa.Array:
    return cells if _is_bare(cells) else pc.utf8_trim(cells, SPACES)


def composed(words: pa.Array) -> pa.Array:
    """Words in NFC, so that composed and decomposed accents match."""
    mask = pc.invert(pc.string_is_ascii(words))
    given = words.filter(mask).to_pylist()
    if unicodedata.is_normalized("NFC", "\n".join(given)):
        return words
    changed = [unicodedata.normalize("NFC", word) for word in given]
    return pc.replace_with_mask(words, mask, pa.array(changed, words.type))


def nan_as_null(column: pa.Array) -> pa.Array:
    is_float = column.type in (pa.float32(), pa.float64())
    return pc.if_else(pc.is_nan(column), None, column) if is_float else column


def as_text(column: pa.Array) -> pa.Array:
    """Any column as text: floats in their shortest exact form, lists and records as JSON."""
    if pa.types.is_nested(column.type) or "binary" in str(column.type):
        cells = column.to_pylist()
        texts = [c if c is None else json.dumps(c, ensure_ascii=False, default=str) for c in cells]
        return pa.array(texts, pa.large_string())
    return pc.cast(nan_as_null(column), pa.large_string())


def first_bytes(cells: pa.Array) -> NDArray[np.uint8]:
    bounds, text = buffers(cells)
    return np.asarray(text.take(bounds[:-1], mode="clip") * (bounds[1:] > bounds[:-1]))


def is_formula(cells: pa.Array) -> Mask:
    """Which cells a spreadsheet would run, were they in a CSV without an apostrophe."""
    first = _FIRST_BYTE.take(first_bytes(cells))
    formulas: Mask = first == 2
    if len(doubtful := np.flatnonzero(first == 1)):
        given = cells.take(doubtful)
        formulas[doubtful] = matches(given, _FORMULA) & ~matches(given, _SIGNED_NUMBER)
    return formulas


def guard_spaces(words: pa.Array) -> pa.Array:
    """Words as they are written: between apostrophes if reading would tidy their spaces."""
    if _is_bare(words) or not (padded := matches(words, _PADDED)).any():
        return words
    guarded = [f"'{word}'" for word in words.filter(padded).to_pylist()]
    return pc.replace_with_mask(words, padded, pa.array(guarded, words.type))


def unescape(cells: pa.Array, *, formulas: bool, spaces: bool = False) -> pa.Array:
    """Cells without those apostrophes. With `spaces`, an unguarded no-break space is a space."""
    plain = cells
    if spaces and not _is_bare(cells) and matches(cells, _NO_BREAK).any():
        plain = pc.replace_substring_regex(cells, _NO_BREAK, " ")
    if not (marked := first_bytes(cells) == ord("'")).any():
        return plain
    given, restored = cells.filter(marked), plain.filter(marked)
    if formulas:
        rest = pc.utf8_slice_codeunits(restored, 1)
        restored = pc.if_else(is_formula(rest), rest, restored)
    if spaces:
        inner = pc.utf8_slice_codeunits(given, 1, -1)
        restored = pc.if_else(matches(given, "'$") & matches(inner, _PADDED), inner, restored)
    return (
        plain
        if restored.equals(given) and plain is cells
        else pc.replace_with_mask(plain, marked, restored)
    )
