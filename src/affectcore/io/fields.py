"""Splitting delimited text into cells: any text in Python, and regular text faster by Arrow."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from affectcore.io.grid import Row

# A tie goes to the earlier, as commas also occur inside numbers.
SEPARATORS = "\t;|, "
NO_SEPARATOR = "\x1f"  # For a single column, whose commas belong to its cells.
_DECLARED = re.compile(rb'"?sep=([^\r\n\w"\x80-\xff])"?[,;]*(?=\r?\n)')


def declared_separator(content: bytes) -> tuple[str | None, bytes]:
    """The separator of Excel's first line `sep=;`, if any, and the text with that line blank."""
    declared = _DECLARED.match(content)
    return (declared[1].decode(), content[declared.end() :]) if declared else (None, content)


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


def matches(content: bytes, pattern: str) -> bool:
    """By RE2, which takes linear time and no stack on megabytes."""
    text = pa.array([content], pa.large_binary())
    return bool(pc.match_substring_regex(text, pattern)[0].as_py())


def is_regular(content: bytes, separator: str, *, multiline: bool) -> bool:
    """Whether all quotes enclose whole fields, so that Arrow splits it as `split_rows` does.

    Only if `multiline` may a field hold a line break.
    """
    if b'"' not in content and b"\r" not in content:
        return True
    sign = rf"\x{ord(separator):02x}"
    quoted = r'"(?:[^"\r\n]|"")*"'
    if multiline:
        quoted = r'"(?:[^"\n]|"")*"|"(?:[^"\t]|"")*"' if separator == "\t" else r'"(?:[^"]|"")*"'
    field = rf'{quoted}| *(?:[^" \r\n{sign}][^\r\n{sign}]*)?'
    return matches(content, rf"^(?:(?:{field})(?:{sign}|\r?\n))*$")


def split_regular(
    content: bytes, separator: str, width: int, *, skip_blank: bool = False
) -> list[pa.Array] | None:
    """The columns of text that `is_regular`; None unless every row has `width` fields."""
    from pyarrow import csv

    names = [str(position) for position in range(width)]
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=skip_blank
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]
