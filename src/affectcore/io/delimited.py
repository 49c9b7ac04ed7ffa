"""CSV and its relatives: finding the separator, and the grid of cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from affectcore._runtime.resources import require_memory
from affectcore.io.cells import trim
from affectcore.io.fields import (
    SEPARATORS,
    declared_separator,
    is_regular,
    split_regular,
    split_rows,
)
from affectcore.io.grid import Grid, Row, from_rows
from affectcore.io.names import names_words
from affectcore.io.numbers import is_number

_SAMPLE_BYTES = 1 << 17
_SAMPLE_ROWS = 200
_FEWEST_ROWS = 20
_ARROW_CELL_BYTES, _PYTHON_CELL_BYTES = 24, 90
_QUOTED_OR_CR = re.compile(rb'("(?<![^\n,\t]")(?:[^"]|"")*+"(?=[\n,\t]))|\r\n?')


def _sample_rows(content: bytes, separator: str) -> list[Row]:
    sample = content[: content.rfind(b"\n", 0, _SAMPLE_BYTES) + 1 or content.index(b"\n") + 1]
    return list(islice(split_rows(sample.decode(), separator), _SAMPLE_ROWS))


def _has_number(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and any(is_number(cell.strip()) for cell in cells)


def _regularity(content: bytes, separator: str) -> int:
    """How many of the first rows have as many cells as the usual row with a number in it."""
    if separator.encode() not in content[:_SAMPLE_BYTES]:
        return 0
    rows = [cells for _, cells in _sample_rows(content, separator)]
    widths = Counter(len(cells) for cells in rows if _has_number(cells))
    usual = max(widths, key=widths.__getitem__, default=None)
    return sum(len(cells) == usual for cells in rows)


def list_separator(content: bytes) -> str | None:
    """The separator, if the text is a table and not one word or phrase on each line."""
    for separator in SEPARATORS:
        rows = [cells for _, cells in _sample_rows(content, separator) if "".join(cells).strip()]
        several = [cells for cells in rows if len(cells) > 1]
        if separator == " ":
            is_table = len(rows) > 2 and sum(map(_has_number, rows)) >= 0.9 * (len(rows) - 1)
        else:
            headed = any(names_words(cell) for cells in several[:3] for cell in cells)
            is_table = len(several) > (0.5 if headed else 0.7) * len(rows)
        if is_table:
            return separator
    return None


def _table_separator(content: bytes) -> str:
    scores: dict[str, float] = {s: _regularity(content, s) for s in SEPARATORS}
    scores[" "] /= 2  # Spaces also follow separators and fill titles.
    top = content[:_SAMPLE_BYTES]
    if top.count(b"\t") == top.count(b",\t") + top.count(b";\t"):
        scores["\t"] /= 2
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else list_separator(content) or ","


def _with_regular_body(content: bytes, source: str, separator: str) -> Grid | None:
    # Titles and headers are irregular, so the first rows are split in the general way.
    *top, (first_line, cells) = _sample_rows(content, separator)
    if separator == " " or len(top) < _FEWEST_ROWS:
        return None
    start = 0
    for _ in range(first_line - 1):
        start = content.index(b"\n", start) + 1
    head = from_rows(top, source, "text", separator)
    width, rest = len(cells), content[start:]
    if width > len(head.columns) or not is_regular(rest, separator, multiline=False):
        return None
    require_room(content, source, len(head.columns), _ARROW_CELL_BYTES)
    body = split_regular(rest, separator, width)
    if body is None:
        return None
    spaces = (space.encode() for space in " \t\v\f\0" if space != separator)
    if not rest.isascii() or any(space in rest for space in spaces):
        body = list(map(trim, body))
    count = len(body[0])
    body += [pa.repeat("", count)] * (len(head.columns) - width)
    return replace(
        head,
        columns=[pa.concat_arrays(parts) for parts in zip(head.columns, body, strict=True)],
        lines=np.concatenate([head.lines, np.arange(count) + first_line]),
        widths=np.concatenate([head.widths, np.full(count, width)]),
    )


def require_room(
    content: bytes, source: str, columns: int, cell_bytes: int = _PYTHON_CELL_BYTES
) -> None:
    """Refuse text whose cells, and the rows that hold them, would not fit in memory."""
    if len(content) > _SAMPLE_BYTES:
        size = content.count(b"\n") * (columns + 3) * cell_bytes + 2 * len(content)
        require_memory(size, f"Reading {source}", "Split the file, or keep fewer columns.")


def unix_lines(content: bytes) -> bytes:
    """Text in which every line, the last too, ends in one line feed."""
    first_cr = content.find(b"\r")
    if 0 <= content.find(b"\n") < first_cr:  # The lines end in LF, so a CR may be part of a field.
        content = _QUOTED_OR_CR.sub(lambda match: match[1] or b"\n", content)
    elif first_cr >= 0:
        # Python's csv module ends lines in CR CR LF when a file is opened carelessly on Windows.
        ending = b"\r\r\n" if content.startswith(b"\r\r\n", first_cr) else b"\r\n"
        content = content.replace(ending, b"\n").replace(b"\r", b"\n")
    return content.rstrip(b"\0\x1a\n") + b"\n"  # Old tools pad with NULs or end with Ctrl-Z.


def read(content: bytes, source: str, separator: str | None = None) -> Grid:
    """The cells of text in UTF-8, with `unix_lines`."""
    declared, content = declared_separator(content)
    separator = declared or separator or _table_separator(content)
    if grid := _with_regular_body(content, source, separator):
        return grid
    require_room(content, source, len(_sample_rows(content, separator)[-1][1]))
    return from_rows(split_rows(content.decode(), separator), source, "text", separator)
