"""From a grid to a table: which rows are data, and whether each is whole."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from affectcore._runtime.arrays import Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io.escaping import unescape
from affectcore.io.grid import Grid
from affectcore.io.header import HEAD_ROWS, Header, find_header
from affectcore.io.names import names_words
from affectcore.io.numbers import is_number
from affectcore.io.table import Table

_EVERYONE = re.compile(r"\b(all|total|overall|combined)\b", re.IGNORECASE)


def _filled(cells: pa.Array) -> Mask:
    return np.asarray(pc.binary_length(cells).to_numpy() > 0)


def _equal(cells: pa.Array, text: str) -> Mask:
    return np.asarray(pc.equal(cells, text).to_numpy(zero_copy_only=False))


def _without_margin(grid: Grid) -> Grid:
    """Tables in sheets and in Markdown often begin with empty columns."""
    margin = next(p for p, column in enumerate(grid.columns) if _filled(column).any())
    return replace(grid, columns=grid.columns[margin:], widths=grid.widths - margin)


def _with_row_names(grid: Grid) -> Grid:
    """R's write.table puts no heading over its row names, so its header is one field short."""
    width = len(grid.columns)
    if len(grid.lines) < 2 or grid.widths[0] != width - 1 or (grid.widths[1:] != width).any():
        return grid
    header, first = grid.rows(2)
    if width < 3 or not _filled(grid.columns[-1])[1:].any() or any(map(is_number, header)):
        return grid
    if not any(map(is_number, first)):
        return grid
    named = [position for position, name in enumerate(header) if names_words(name)]
    if is_number(first[named[0] + 1]) if named else grid.separator not in "\t ":
        return grid
    columns = [
        pa.concat_arrays([pa.array([name]), column[1:]])
        for name, column in zip(["", *header[:-1]], grid.columns, strict=True)
    ]
    return replace(grid, columns=columns, widths=np.full_like(grid.widths, width))


def _remarks(grid: Grid, header: Header, filled: Mask, rows: Mask) -> Mask:
    """Lone cells that are section titles or footnotes, not words without a rating."""
    lone = rows & filled[0] & (filled.sum(axis=0) == 1)
    if not header.numeric or not lone.any():
        return np.zeros_like(rows)
    after_blank = np.diff(grid.lines, prepend=grid.lines[0]) > 1
    after_blank[1:] |= ~filled[:, :-1].any(axis=0)
    last_data = np.flatnonzero(rows & ~lone).max(initial=0)
    footer = np.arange(len(rows)) > last_data
    footer &= (grid.widths == 1) | np.maximum.accumulate(after_blank & footer)
    return np.asarray(lone & (after_blank | footer))


def _without_subgroups(grid: Grid, rows: Mask, titles: NDArray[np.intp]) -> Mask:
    """A table for everyone may be followed by the same words for men, for women and so on."""
    first_row = int(rows.argmax())
    later = titles[titles > first_row]
    own = [grid.columns[0][title].as_py() for title in titles[titles < first_row]]
    if not len(later) or (own and not _EVERYONE.search(own[-1])):
        return rows
    first = rows & (np.arange(len(rows)) < later[0])
    words = grid.columns[0]
    repeated = pc.is_in(words.filter(rows & ~first), words.filter(first))
    if (pc.mean(repeated).as_py() or 0) < 0.9:
        return rows
    notify(
        f"{grid.source}: only the first block was read. The same words follow from line "
        f"{grid.lines[later[0]]}, under {examples(words.take(later).to_pylist())}."
    )
    return np.asarray(first)


def _check_widths(grid: Grid, header: Header, filled: Mask, rows: Mask) -> None:
    """A row may lack trailing text cells or have extra empty ones; else its cells have slipped."""
    if header.row is None:
        expected = int(np.bincount(grid.widths[rows]).argmax())
    else:
        expected = int(grid.widths[header.row : header.first_data_row].max())
    named = max((p + 1 for p, name in enumerate(header.names) if name), default=expected)
    expected = max(expected, named)
    needed = min(max(header.numeric, default=0) + 1, expected)
    long = (grid.widths > expected) & filled[named:].any(axis=0)
    wrong = rows & (long | (grid.widths < needed))
    if wrong.any():
        row = int(wrong.argmax())
        remedy = (
            f"Put quotes around any word or number that contains {grid.separator!r}."
            if long[row]
            else "Is a cell missing, or the file cut short?"
        )
        raise InputError(
            f"{grid.source}, line {grid.lines[row]}: wrong number of fields "
            f"({grid.widths[row]}, not {expected}). {remedy}"
        )


def arrange(grid: Grid) -> Table:
    """The table in a grid, without titles, blank rows, repeated headers and footnotes."""
    if not grid.columns:
        raise InputError(f"{grid.source} is empty.")
    grid = _with_row_names(_without_margin(grid))
    head = grid.rows(HEAD_ROWS)
    header = find_header(head, grid.lines[:HEAD_ROWS].tolist())
    filled = np.array([_filled(column) for column in grid.columns])
    rows: Mask = np.asarray(filled.any(axis=0))
    rows[: header.first_data_row] = False
    if header.row is not None and header.numeric:
        # Files that were joined end to end repeat their header.
        repeats = rows.copy()
        for column, cell in zip(grid.columns, head[header.row], strict=True):
            if repeats.any():
                repeats &= _equal(column, cell)
        rows &= ~repeats

    remarks = _remarks(grid, header, filled, rows)
    if remarks.any():
        rows &= ~remarks
        kept = _without_subgroups(grid, rows, np.flatnonzero(remarks))
        if kept is rows:
            texts = examples(cell[:40] for cell in grid.columns[0].filter(remarks).to_pylist())
            notify(f"{grid.source}: left out as titles or notes ({remarks.sum():,}): {texts}.")
        rows = kept
    if not rows.any():
        raise InputError(f"{grid.source} has a header but no rows.")
    _check_widths(grid, header, filled, rows)

    start = int(rows.argmax())
    whole = rows[start:].all()
    return Table(
        grid.source,
        unescape(pa.array(header.names), formulas=grid.kind == "text").to_pylist(),
        [column[start:] if whole else column.filter(rows) for column in grid.columns],
        grid.lines[rows],
        grid.kind,
        grid.separator,
    )
