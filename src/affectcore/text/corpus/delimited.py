"""CSV and its relatives. Every cell stays text, so that an id such as 007 comes through."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from affectcore._runtime.errors import InputError
from affectcore.io import fields
from affectcore.io.grid import Row, check_width
from affectcore.text.corpus.layout import SAMPLE_ROWS, Layout, find_layout, names_texts
from affectcore.text.corpus.source import MAX_TEXT_BYTES, Source

_SAMPLE_BYTES = 1 << 18
_SEPARATORS = fields.SEPARATORS.replace(" ", "")


def _rows(block: bytes, separator: str) -> Iterator[Row]:
    text = block.replace(b"\r\n", b"\n").decode(errors="ignore")
    return fields.split_rows(text + "\n" if text[-1:] not in "\n" else text, separator)


def _first_rows(block: bytes, separator: str) -> list[Row]:
    filled = (row for row in _rows(block[:_SAMPLE_BYTES], separator) if "".join(row[1]).strip())
    return list(islice(filled, SAMPLE_ROWS))


def looks_like_table(head: bytes) -> bool:
    """Whether a file that is not named as a table is one all the same."""
    for separator in _SEPARATORS:
        rows = [cells for _, cells in _first_rows(head[: 1 << 16], separator)[:20]]
        regular = len(rows) > 1 and len(rows[0]) == len(rows[1]) > 1
        if regular and any(names_texts(cell) for cell in rows[0] if cell == cell.strip()):
            return True
        if (
            separator == "\t"
            and len(rows) > 2
            and all(len(r) == len(rows[0]) > 1 and r[0] and r[-1] for r in rows)
        ):
            return True
    return False


def _separator(block: bytes, source: Source) -> str:
    """The one that sets off the texts' heading, or else that splits nearly all rows alike."""
    samples = {s: [cells for _, cells in _first_rows(block, s)] for s in _SEPARATORS}
    scores = {}
    for separator, rows in samples.items():
        widths = Counter(len(row) for row in rows if len(row) > 1)
        regularity = max(widths.values(), default=0) / max(len(rows), 1)
        headed = any(len(r) > 1 and any(names_texts(c, source) for c in r) for r in rows[:20])
        scores[separator] = (headed and regularity > 0.5, regularity, headed)
    best = max(scores, key=scores.__getitem__)
    (surely, regularity, headed), first = scores[best], next(iter(samples[best]), [""])
    if len(first) == 1 and names_texts(first[0], source) and not surely:
        return fields.NO_SEPARATOR
    return best if regularity > 0.5 or (headed and len(first) > 1) else fields.NO_SEPARATOR


def _whole_rows(block: bytes, separator: str, source: Source) -> tuple[bytes, bool]:
    """A block with the rest of any quoted field that it cuts, and whether it is regular."""
    ends_in_quotes = rf'(?:^|[\n\x{ord(separator):02x}]) *"(?:[^"]|"")*$'
    while not fields.is_regular(block, separator, multiline=True):
        if len(block) > MAX_TEXT_BYTES or not fields.matches(block, ends_in_quotes):
            return block, False
        more = bytearray()
        while len(more) <= MAX_TEXT_BYTES and (line := source.finish_line()):
            more += line
            if line.count(b'"') % 2:
                break
        if not more:
            return block, False
        block += more
    return block, True


def _split_slowly(
    block: bytes, separator: str, layout: Layout, source: Source, lines_before: int
) -> list[pa.Array]:
    width = len(layout.names)
    rows = []
    for line, cells in _rows(block, separator):
        blank = not "".join(cells).strip()
        if not blank and (len(cells) < width or "".join(cells[width:]).strip()):
            raise InputError(
                f"{source}, line {lines_before + line}: wrong number of fields ({len(cells)}, not "
                f"{width}). Put quotes around any text that contains {separator!r} or a newline, "
                "and remove any notes. If each line is one text, pass format='lines' (--format)."
            )
        rows.append([""] * width if blank and width > 1 else cells[:width])
    return [pa.array([row[place] for row in rows], pa.string()) for place in range(width)]


def read(source: Source) -> Iterator[pa.Table]:
    declared, block = fields.declared_separator(source.block())
    separator = declared or _separator(block, source)
    rows = _first_rows(block, separator)
    if not rows:
        return
    layout = find_layout([cells for _, cells in rows], source)
    check_width(width := len(layout.names), str(source))
    if layout.header:
        start, cells = rows[layout.first_row - 1]
        skipped = start + "".join(cells).count("\n")
    else:
        skipped = rows[layout.first_row][0] - 1 if width > 1 or declared else 0
    block, lines = block.split(b"\n", skipped)[-1], skipped
    while True:
        block, regular = _whole_rows(block, separator, source)
        columns = regular and fields.split_regular(block, separator, width, skip_blank=width > 1)
        yield layout.table(columns or _split_slowly(block, separator, layout, source, lines))
        lines += block.count(b"\n")
        if not (block := source.block()):
            return
