"""Apostrophes that keep text intact in a spreadsheet, and that our reader takes off again.

`=1+1` is written `'=1+1`, so that it is no formula. ` a` is written `' a'`, so that its spaces
are not tidied. Text that already looks like either gets the same, so that both can be undone.
"""

import pyarrow as pa
import pyarrow.compute as pc

SPACES = "\0\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200C))
)
_SPACE = "[" + "".join(f"\\x{{{ord(space):x}}}" for space in SPACES) + "]"
_NO_BREAK = r"[\x{a0}\x{202f}]"
_PADDED = f"^'*{_SPACE}|{_SPACE}'*$|{_NO_BREAK}"
SIGNS = "-+=@－＋＝＠"
_FORMULA = rf"^'*\s*[{SIGNS}]"
_SIGNED_NUMBER = r"^'*[-+]\d+(\.\d+)?([eE][-+]?\d+)?$"


def _is_padded(cells: pa.Array) -> pa.Array:
    return pc.match_substring_regex(cells, _PADDED)


def _is_formula(cells: pa.Array) -> pa.Array:
    return pc.and_not(
        pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _SIGNED_NUMBER)
    )


def enclose(cells: pa.Array, before: str, after: str) -> pa.Array:
    """Each cell between two strings."""
    first, last, nothing = (pa.scalar(text, cells.type) for text in (before, after, ""))
    return pc.binary_join_element_wise(first, cells, last, nothing)


def escape(cells: pa.Array, *, formulas: bool, spaces: bool) -> pa.Array:
    """Cells as they are to be written. `formulas` is for formats whose cells have no type."""
    guarded = pc.if_else(_is_formula(cells), enclose(cells, "'", ""), cells) if formulas else cells
    return pc.if_else(_is_padded(cells), enclose(cells, "'", "'"), guarded) if spaces else guarded


def unescape(cells: pa.Array, *, formulas: bool, spaces: bool = False) -> pa.Array:
    """The inverse of `escape`. With `spaces`, a no-break space that is not guarded is a space."""
    plain = cells
    if spaces and pc.any(pc.match_substring_regex(cells, _NO_BREAK)).as_py():
        plain = pc.replace_substring_regex(cells, _NO_BREAK, " ")
    marked = pc.starts_with(cells, "'")
    if not pc.any(marked).as_py():
        return plain
    given, restored = cells.filter(marked), plain.filter(marked)
    if formulas:
        rest = pc.utf8_slice_codeunits(restored, 1)
        restored = pc.if_else(_is_formula(rest), rest, restored)
    if spaces:
        inner = pc.utf8_slice_codeunits(given, 1, -1)
        restored = pc.if_else(pc.and_(pc.ends_with(given, "'"), _is_padded(inner)), inner, restored)
    return pc.replace_with_mask(plain, marked, restored)
