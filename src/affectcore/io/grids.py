"""A file's cells, before anything is known about what they mean: delimited text and workbooks."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from affectcore._runtime.arrays import Indices
from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.resources import require_memory
from affectcore._runtime.threads import threaded
from affectcore.io import decoding
from affectcore.io.numbers import is_number

MAX_COLUMNS = 16_384
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NO_SEPARATOR = "\x1f"  # For a single column, whose commas belong to its cells.

_DECLARED = re.compile(rb'"?sep=([^\r\n\w"\x80-\xff])"?[,;]*(?=\r?\n)')  # Excel's first line.
_SPACED_CELL = re.compile(rb'[ \t]*("(?:[^"\n]|"")*"(?!\S)|\S+)[ \t\r]*')
_SAMPLE_BYTES, _SAMPLE_ROWS = 1 << 16, 120
_CELL_BYTES = 24
_MOST_THREADS = 4  # Each holds a few blocks.


class Grid(NamedTuple):
    """Columns of text, with each row's line in the file and its own number of cells."""

    columns: list[pa.Array]
    lines: Indices
    widths: Indices


def check_size(width: int, height: int, source: str) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{source} has a row of {width:,} cells; the limit is {MAX_COLUMNS:,}.")
    remedy = "Split the file, or keep fewer columns."
    require_memory(_CELL_BYTES * (width + 1) * height, f"Reading {source}", remedy)


def padded(grid: Grid, width: int) -> list[pa.Array]:
    return grid.columns + [pa.repeat("", len(grid.lines)) for _ in range(width - len(grid.columns))]


def joined(grids: Sequence[Grid], source: str) -> Grid:
    if len(grids) == 1:
        return grids[0]
    columns, lines, widths = zip(*grids, strict=True)
    check_size(width := max(map(len, columns)), sum(map(len, lines)), source)
    parts = zip(*(padded(grid, width) for grid in grids), strict=True)
    return Grid(list(map(pa.concat_arrays, parts)), np.concatenate(lines), np.concatenate(widths))


class Separator(NamedTuple):
    """How a character splits the first rows."""

    sign: str
    rows: Sequence[Sequence[str]] = ()
    width: int = 1  # That of the usual row.
    regular: float = 0  # The share of the rows that have this width,
    numbered: float = 0  # and of those that hold a number too.
    headed: bool = False


def _tried(sign: str, sample: str, is_heading: Callable[[str], bool]) -> Separator:
    reader = csv.reader(io.StringIO(sample, None), delimiter=sign, skipinitialspace=True)
    rows = [row for row in islice(reader, _SAMPLE_ROWS) if "".join(row).strip()]
    several = [row for row in rows if len(row) > 1]
    numbered = Counter(len(row) for row in several if any(map(is_number, map(str.strip, row))))
    widths = Counter(map(len, several))
    if not widths:
        return Separator(sign, rows)
    width = (numbered if 3 * numbered.total() > len(several) else widths).most_common(1)[0][0]
    headed = sign != " " and any(any(map(is_heading, row[:30])) for row in several[:4])
    return Separator(
        sign, rows, width, widths[width] / len(rows), numbered[width] / len(rows), headed
    )


def find_separator(block: bytes, is_heading: Callable[[str], bool], spaces: bool) -> Separator:
    """The one that splits the rows most alike, and sets off numbers and a known heading."""
    declared = _DECLARED.match(block)
    end = block.rfind(b"\n", 0, _SAMPLE_BYTES) + 1 or _SAMPLE_BYTES
    sample = block[declared.end() if declared else 0 : end].decode(errors="ignore")
    if declared:
        return _tried(declared[1].decode(), sample, is_heading)._replace(regular=1, headed=True)
    if sample.count("\t") == sample.count(",\t") + sample.count(";\t"):  # Tabs as padding.
        sample = sample.replace("\t", " ")
    # A tie goes to the earlier, as commas also occur inside numbers.
    signs = [sign for sign in "\t;|," + " " * spaces if sign in sample]

    def merit(found: Separator) -> float:  # Spaces also fill phrases and titles.
        spaced = found.sign == " "
        return (
            found.numbered * 0.9 - 0.1
            if spaced
            else found.regular + found.numbered + found.headed / 2
        )

    best = Separator(NO_SEPARATOR)
    for sign in signs:
        if best.numbered < 0.95 or not (best.headed or sign == " "):
            best = max(best, _tried(sign, sample, is_heading), key=merit)
    return best


def _quotes(block: bytes, sign: str) -> Indices | None:
    """Where the quotes are, or None unless they all enclose whole cells."""
    if b'"' not in block:
        return np.zeros(0, np.int64)
    text = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(text == ord('"'))
    beside = np.concatenate([text[quotes[::2] - 1], text[quotes[1::2] + 1]]).tobytes()
    if beside.translate(None, f'{sign}"\r\n'.encode()):
        return None
    spans = sign == "\t" and (np.searchsorted(quotes, np.flatnonzero(text == 10)) % 2).any()
    return None if spans else quotes


def _requoted(block: bytes, sign: str, last: bool) -> bytes:
    """A quote that encloses no whole cell is a plain character, and is so written for Arrow."""
    # Quotes are often bare between tabs, so there a pair of them may not swallow whole rows.
    inside = r'(?:[^"\n]|"")*+|(?:[^"\t]|"")*+' if sign == "\t" else r'(?:[^"]|"")*+'
    ends, cut = re.escape(sign) + r"\r\n", "" if last else r"|\Z"
    cell = rf'(?<![^{ends}])(?: *("(?:{inside})(?:"(?= *[{ends}]){cut})) *|[^"{ends}]*+"[^{ends}]*)'
    return re.sub(cell.encode(), lambda m: m[1] or b'"%b"' % m[0].replace(b'"', b'""'), block)


def _whole_rows(blocks: Iterable[bytes], sign: str) -> Iterator[tuple[bytes, int, int]]:
    """Blocks that cut no quoted cell, each with the numbers of its first line and the next."""
    rest, line = b"", 1
    for block in blocks:
        block = rest + block if rest else block
        last = len(rest) > decoding.MAX_TEXT_BYTES
        if (quotes := _quotes(block, sign)) is None or last:
            block = _requoted(block, sign, last)
            quotes = np.flatnonzero(np.frombuffer(block, np.uint8) == ord('"'))
        end = len(block)
        while (before := np.searchsorted(quotes, end)) % 2:
            end = block.rfind(b"\n", 0, quotes[before - 1]) + 1
        block, rest = block[:end], block[end:]
        if block:
            yield block, line, (line := line + decoding.count_lines(block))
    if rest:
        yield _requoted(rest, sign, last=True), line, line + decoding.count_lines(rest)


def _split(block: bytes, sign: str, width: int, source: str) -> Grid:
    """Rows, numbered from 0. Arrow hands back those of other widths, to be split in turn."""
    names = list(map(str, range(width)))
    others: list[Any] = []
    table = pyarrow.csv.read_csv(
        pa.BufferReader(block),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=sign,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=lambda row: others.append(row) or "skip",  # type: ignore[func-returns-value]
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names, pa.string())
        ),
    )
    numbers = np.arange(len(table) + len(others))
    usual = np.delete(numbers, [row.number - 1 for row in others]) if others else numbers
    columns = table.combine_chunks().to_batches()[0].columns if len(table) else []
    grids = [Grid(columns, usual, np.full(len(table), width))]
    for other in {row.actual_columns for row in others}:
        rows = [row for row in others if row.actual_columns == other]
        check_size(other, len(rows), source)
        grid = _split("".join(f"{row.text}\n" for row in rows).encode(), sign, other, source)
        grids.append(grid._replace(lines=np.array([row.number - 1 for row in rows])))
    if not others:
        return grids[0]
    whole = joined(grids, source)
    order = np.argsort(whole.lines, kind="stable")
    return Grid([cells.take(order) for cells in whole.columns], numbers, whole.widths[order])


def split_text(blocks: Iterable[bytes], separator: Separator, source: str) -> Iterator[Grid]:
    """The cells of each block of delimited text, blank rows included."""
    sign = separator.sign
    if sign == " ":
        blocks = (_SPACED_CELL.sub(rb"\1\t", block).replace(b"\t\n", b"\n") for block in blocks)
        sign = "\t"

    def split(part: tuple[bytes, int, int]) -> Grid:
        block, line, end = part
        check_size(separator.width, end - line, source)
        declared = _DECLARED.match(block) if line == 1 else None
        grid = _split(block[declared.end() :] if declared else block, sign, separator.width, source)
        lines = grid.lines + line
        if len(lines) < end - line:
            breaks = sum(pc.count_substring(c, "\n").to_numpy() for c in grid.columns)
            lines += np.cumsum(breaks) - breaks
        return grid._replace(lines=lines)

    parts = _whole_rows(blocks, sign)
    yield from map(split, islice(parts, 1))  # Most files are one block, and need no threads.
    yield from threaded(split, parts, _MOST_THREADS)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    # A spreadsheet turns the words "true" and "false" into booleans as they are typed.
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def read_sheet(content: bytes, source: str, choose: Callable[[dict[str, Any]], str]) -> Grid:
    """The sheet that `choose` names, given the rows of each that is visible and not empty."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    remedy = "Save the table as CSV."
    sheets, starts = {}, {}
    try:
        if content.startswith(b"PK"):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
            require_memory(4 * size, f"Reading {source}", remedy)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible):
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
            require_memory(100 * cells.height * cells.width, f"Reading {source}", remedy)
            if cells.start and (rows := cells.to_python()):
                sheets[name], starts[name] = rows, cells.start[0] + 1
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source} is damaged, locked, too large or not a workbook ({error}). {remedy}"
        ) from error
    if not sheets:
        raise InputError(f"{source} is empty.")
    rows = sheets.pop(chosen := choose(sheets))
    if sheets:
        notify(f"{source}: the sheet {chosen!r} was read, and not {examples(sheets)}.")
    columns = [pa.array(map(_text, cells), pa.string()) for cells in zip(*rows, strict=True)]
    return Grid(columns, np.arange(len(rows)) + starts[chosen], np.full(len(rows), len(columns)))
