"""CSV and its relatives: finding the separator and splitting the text into cells."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore.tables.grid import Grid, Row, from_rows, trim
from affectcore.tables.numbers import is_number

# A tie goes to the earlier, as commas and spaces also occur inside numbers and phrases.
SEPARATORS = "\t;|, "

_SAMPLE_BYTES = 1 << 17
_SAMPLE_ROWS = 200
_DECLARED = re.compile(rb'"?sep=([^\n\w"])"?[,;]*(?=\n)')


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Each row with its line number. A quote that encloses no whole field is a plain character."""
    spaced = separator == " "
    ends = r" \t\n" if spaced else re.escape(separator) + r"\n"
    gap = r"[ \t]*" if spaced else " *"
    after = "" if spaced else " *"
    inside = r'(?:[^"]|"")*+'
    if separator in "\t ":
        # Quotes are often bare in these files, so a pair of them may not swallow whole rows.
        inside = rf'(?:[^"\n]|"")*+|(?:[^"{separator}]|"")*+'
    field = re.compile(rf'{gap}(?:"({inside})"{after}(?![^{ends}])|([^{ends}]*))')
    position, line = 0, 1
    while position < len(text):
        start, end = position, text.index("\n", position)
        if text.find('"', start, end) < 0:
            yield line, text[start:end].split(None if spaced else separator)
            position, line = end + 1, line + 1
            continue
        cells = []
        while match := field.match(text, position):
            cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
            position = match.end() + 1
            if text[position - 1] == "\n":
                break
        yield line, cells
        line += text.count("\n", start, position)


def _regularity(sample: str, separator: str) -> int:
    """How many rows have as many cells as the usual row with a number in it."""
    if separator not in sample:
        return 0
    rows = [cells for _, cells in islice(split_rows(sample, separator), _SAMPLE_ROWS)]
    widths = Counter(
        len(cells) for cells in rows if len(cells) > 1 and any(is_number(c.strip()) for c in cells)
    )
    usual = max(widths, key=widths.__getitem__, default=None)
    return sum(len(cells) == usual for cells in rows)


def _separator(content: bytes, otherwise: str) -> str:
    sample = content[:_SAMPLE_BYTES].decode(errors="ignore") + "\n"
    scores = {separator: _regularity(sample, separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if scores[best]:
        return best
    lines = list(filter(str.strip, sample.split("\n")[:_SAMPLE_ROWS]))
    return next((s for s in SEPARATORS[:-1] if all(s in line for line in lines)), otherwise)


def _regular_columns(content: memoryview, separator: str, width: int) -> list[pa.Array] | None:
    """Arrow's much faster split, if each line is one row of `width` plainly quoted fields."""
    from pyarrow import csv

    names = [str(position) for position in range(width)]
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 22),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]


def _plainly_quoted(content: bytes, start: int, separator: str) -> bool:
    if content.find(b'"', start) < 0:
        return True
    ends = rf"\x{ord(separator):02x}\n"
    field = rf'"(?:[^"\n]|"")*"| *(?:[^" {ends}][^{ends}]*)?'
    text = pa.array([content[start:]], pa.large_binary())
    return bool(pc.match_substring_regex(text, f"^(?:(?:{field})[{ends}])*$")[0].as_py())


def _with_regular_body(content: bytes, source: str, separator: str) -> Grid | None:
    # Titles and headers are irregular, so the first lines are split in the general way.
    top = content[:_SAMPLE_BYTES].split(b"\n", _SAMPLE_ROWS)[:-1]
    start = sum(map(len, top)) + len(top)
    if (
        separator == " "
        or start in (0, len(content))
        or not _plainly_quoted(content, start, separator)
    ):
        return None
    head = from_rows(split_rows(content[:start].decode(), separator), source, "text", separator)
    if not head.columns:
        return None
    width = int(head.widths[-1])
    body = _regular_columns(memoryview(content)[start:], separator, width)
    if body is None:
        return None
    count = len(body[0])
    if content.find(b" ", start) >= 0 or not content.isascii():
        body = list(map(trim, body))
    body += [pa.repeat("", count)] * (len(head.columns) - width)
    return replace(
        head,
        columns=[pa.concat_arrays(parts) for parts in zip(head.columns, body, strict=True)],
        lines=np.concatenate([head.lines, np.arange(count) + len(top) + 1]),
        widths=np.concatenate([head.widths, np.full(count, width)]),
    )


def read(content: bytes, source: str, otherwise: str = ",") -> Grid:
    """The cells of UTF-8 text, split at `otherwise` if no separator shows itself."""
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    content = content.rstrip(b"\0\x1a\n") + b"\n"  # Old tools pad with NULs or end with Ctrl-Z.
    if declared := _DECLARED.match(content):
        separator, content = declared[1].decode(errors="replace"), content[declared.end() :]
    else:
        separator = _separator(content, otherwise)
    return _with_regular_body(content, source, separator) or from_rows(
        split_rows(content.decode(), separator), source, "text", separator
    )
