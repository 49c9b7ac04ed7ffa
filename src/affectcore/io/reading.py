"""Tables and word lists, from a file in any format, told by its content, or from a frame."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.errors import InputError, notify
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.resources import require_memory
from affectcore.io import decoding, grids
from affectcore.io.cells import as_text, trim
from affectcore.io.header import find_header, survey_rows
from affectcore.io.layout import EmptyTable, arrange, first_rows
from affectcore.io.mistaken_files import mistake
from affectcore.io.names import is_list_heading, names_words, word_columns
from affectcore.io.numbers import is_number
from affectcore.io.table import Table
from affectcore.io.unpacking import suffix_of

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
MAX_LINE_BYTES = 16 << 20
MAX_TABLE_BYTES = 1 << 30

_MEMORY_PER_BYTE = 4  # The text and its cells, twice.
_MOST_BATCH_ROWS = 1 << 16
_LONGEST_PHRASE = 5  # In words, for a list that is one line.
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*"')


def whole_chunks(path: PathLike) -> Iterator[bytes]:
    """The chunks of a file that is held whole, refused as soon as it passes a limit."""
    size = 0
    for chunk in decoding.chunks(path):
        if (size := size + len(chunk)) > MAX_TABLE_BYTES:
            raise InputError(f"{path} holds over {MAX_TABLE_BYTES >> 30} GB, a table's limit.")
        require_memory(
            (_MEMORY_PER_BYTE - 1) * size, f"Reading {path}", "Keep fewer rows or columns."
        )
        yield chunk


def parquet_tables(file: IO[bytes], source: str) -> Iterator[pa.Table]:
    """A few megabytes of rows at a time, with their types as they are."""
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        if not parquet.metadata.num_rows:
            yield parquet.schema_arrow.empty_table()
        for group in range(parquet.num_row_groups):
            facts = parquet.metadata.row_group(group)
            rows = facts.num_rows * decoding.BLOCK_BYTES // max(facts.total_byte_size, 1)
            for batch in parquet.iter_batches(min(max(rows, 1), _MOST_BATCH_ROWS), [group]):
                yield pa.Table.from_batches([batch])
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{source} is a truncated or damaged Parquet file: {error}") from error


def _typed_table(names: list[str], columns: list[pa.Array], source: str) -> Table:
    cells = [c if c.type == pa.float64() else as_text(c).fill_null("") for c in columns]
    below = zip(*([str(cell) for cell in c[:2].to_pylist()] for c in cells), strict=True)
    extra = survey_rows(names, rows := list(below))
    lines = np.arange(extra, len(cells[0]) if cells else 0) + 1
    questions = list(rows[0]) if extra else []
    return Table(source, names, [c[extra:] for c in cells], lines, "parquet", "", questions)


def frame_table(frame: pd.DataFrame, source: str) -> Table:
    """A frame as the table that its file would give. An index that is named or text comes first."""

    def cells(values: "pd.Series[Any] | pd.Index[Any]") -> pa.Array:
        if values.dtype.kind == "f":
            return pa.array(values.to_numpy(np.float64, na_value=np.nan))
        whole = values if values.dtype.kind in "iu" else values.astype("string")
        column = pa.chunked_array(pa.array(whole, from_pandas=True)).combine_chunks()
        return trim(as_text(column).fill_null(""))

    def heading(name: object) -> str:
        parts = name if isinstance(name, tuple) else [name]
        texts = (str(part).strip() for part in parts if part is not None)
        return "_".join(text for text in texts if text and not text.startswith("Unnamed: "))

    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    columns: list[Any] = [
        level for level in levels if level.name is not None or level.dtype.kind not in "iuf"
    ]
    columns += [column for _, column in frame.items()]
    return _typed_table([heading(c.name) for c in columns], list(map(cells, columns)), source)


def _sheet_of_numbers(sheets: dict[str, list[list[object]]]) -> str:
    """The first sheet with numbers that is not dwarfed by another, as notes and summaries are."""
    tables = [
        name
        for name, rows in sheets.items()
        if len(rows[0]) > 1 and any(is_number(str(cell)) for row in rows[:100] for cell in row)
    ] or list(sheets)
    most = max(len(sheets[name]) for name in tables)
    return next(name for name in tables if 2 * len(sheets[name]) >= most)


def _content(path: PathLike, encoding: str | None, guess: bool) -> Table | list[bytes]:
    """The table in a binary format, or else the blocks of the file's text."""
    source, chunks = str(path), whole_chunks(path)
    start = next(chunks, b"")
    if start.startswith(grids.WORKBOOK_MARKS):
        grid = grids.read_sheet(b"".join([start, *chunks]), source, _sheet_of_numbers)
        says = names_words if len(grid.columns) > 1 else is_list_heading
        return arrange(grid, source, "workbook", "", says, guess)
    if start.startswith(b"PAR1"):
        table = pa.concat_tables(parquet_tables(io.BytesIO(b"".join([start, *chunks])), source))
        names = ["" if name.startswith("__index_level_") else name for name in table.column_names]
        return _typed_table(names, [column.combine_chunks() for column in table.columns], source)
    if (
        other := "it is JSON, not a table. Save it as CSV."
        if _JSON.match(start)
        else mistake(start)
    ):
        raise InputError(f"Cannot read {path}: {other}")
    blocks = list(decoding.decode(chain([start], chunks), path, encoding, MAX_LINE_BYTES))
    if not any(block and not block.isspace() for block in blocks):
        raise EmptyTable(f"{source} is empty.")
    if blocks[0].startswith(b"```"):  # Pasted with its code fence.
        return [re.sub(rb"(?m)^```\w*\r?$", b"", block) for block in blocks]
    return blocks


def _grid(blocks: list[bytes], separator: grids.Separator, source: str) -> grids.Grid:
    return grids.joined(list(grids.split_text(blocks, separator, source)), source)


def read_table(path: PathLike, encoding: str | None = None) -> Table:
    """The table in a delimited text file, a workbook or a Parquet file, compressed or not."""
    if isinstance(blocks := _content(path, encoding, guess=True), Table):
        return blocks
    separator = grids.find_separator(blocks[0], names_words, spaces=True)
    return arrange(_grid(blocks, separator, str(path)), str(path), "text", separator.sign)


def _list_of(cells: list[str], lines: Any, source: str) -> Table:
    return Table(source, ["word"], [trim(pa.array(cells, pa.string()))], lines, "text")


def _runs_on(grid: grids.Grid) -> bool:
    """Whether words follow each other along the lines, and not down one column."""
    head, positions = first_rows(list(map(trim, grid.columns)))
    if not head or (header := find_header(head, positions, names_words, False)).row is not None:
        return False
    return not header.numeric and len(word_columns(header.names, [*zip(*head, strict=True)])) > 1


def read_word_list(path: PathLike, encoding: str | None = None) -> Table:
    """A list of words as a table of one column, or any other table as it is."""
    if isinstance(blocks := _content(path, encoding, guess=False), Table):
        return blocks
    source, top = str(path), blocks[0]
    found = grids.find_separator(top, names_words, spaces=True)
    one_line = b"\n" not in top.strip()
    if found.sign == " ":
        is_table = len(found.rows) > 2 and found.numbered >= 0.9 * (1 - 1 / len(found.rows))
    else:  # One line with one comma is a phrase, such as "well, well".
        several = sum(len(row) > 1 for row in found.rows) / max(len(found.rows), 1)
        is_table = several > (0.5 if found.headed else 0.7) and found.width > 1 + one_line
    if is_table:
        grid = _grid(blocks, found, source)
        if not one_line and not _runs_on(grid):
            return arrange(grid, source, "text", found.sign, guess=False)
        if not one_line:
            notify(f"{source} has several words on a line and no header, so all were read.")
        rows = zip(*(column.to_pylist() for column in grid.columns), strict=True)
        return _list_of(list(chain(*rows)), grid.lines.repeat(len(grid.columns)), source)
    if one_line and len(words := top.decode().split()) > _LONGEST_PHRASE:
        notify(f"{source} is one line, so it was split into {len(words):,} words at its spaces.")
        return _list_of(words, np.ones(len(words), np.int64), source)
    if suffix_of(path) in (".csv", ".tsv") or top.replace(b"\r", b"").count(b'"\n') == top.count(
        b"\n"
    ):
        grid = _grid(blocks, grids.Separator(grids.NO_SEPARATOR), source)
        return arrange(grid, source, "text", grids.NO_SEPARATOR, is_list_heading, guess=False)
    cells = pa.concat_arrays(list(map(decoding.lines_of, blocks)))
    return Table(source, ["word"], [trim(cells)], np.arange(len(cells)) + 1, "text")
