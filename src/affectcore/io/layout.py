"""From a grid to a table: which rows are data, and whether each is whole."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.arrays import Indices, Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io.cells import filled, matches, trim, unescape
from affectcore.io.grids import Grid
from affectcore.io.header import HEAD_ROWS, Cells, Says, find_header
from affectcore.io.names import names_words
from affectcore.io.numbers import is_number
from affectcore.io.table import Kind, Table

_EVERYONE = re.compile(r"\b(all|total|overall|combined)\b", re.IGNORECASE)


class EmptyTable(InputError):
    """A file has no rows, or a header alone."""


def first_rows(columns: Sequence[pa.Array], start: int = 0) -> tuple[list[Cells], list[int]]:
    """The first rows that are not blank, and their positions."""
    columns = [column[start : start + HEAD_ROWS].to_pylist() for column in columns]
    rows = {p: row for p, row in enumerate(zip(*columns, strict=True), start) if any(row)}
    return list(rows.values()), list(rows)


def repeats_of(header: Cells, columns: Sequence[pa.Array], rows: Mask) -> Mask:
    """Those `rows` in which files that were joined end to end repeat their header."""
    repeats = rows.copy()
    for column, cell in zip(columns, header, strict=False):
        repeats &= np.asarray(pc.equal(column, pa.scalar(cell, column.type)))
        if not repeats.any():
            break
    return repeats


def check_widths(grid: Grid, rows: Mask, least: int, most: int, source: str, sign: str) -> None:
    """Refuse a row whose cells have slipped: it has too few, or filled ones past the last."""
    long = np.any([np.zeros_like(rows), *(filled(trim(c)) for c in grid.columns[most:])], axis=0)
    if (wrong := rows & (long | (grid.widths < least))).any():
        row = int(wrong.argmax())
        remedy = "Is a cell missing, or the file cut short?"
        if long[row]:
            remedy = (
                f"Put quotes around any cell that contains {sign!r}, or remove the extra cells."
            )
        raise InputError(
            f"{source}, line {grid.lines[row]}: wrong number of fields "
            f"({grid.widths[row]}, not {most}). {remedy}"
        )


def _with_row_names(grid: Grid, sign: str) -> Grid:
    """R's write.table puts no heading over its row names, so its header is one field short."""
    width = len(grid.columns)
    if (
        width < 3
        or len(grid.lines) < 2
        or grid.widths[0] != width - 1
        or (grid.widths[1:] != width).any()
    ):
        return grid
    header, first = zip(*(column[:2].to_pylist() for column in grid.columns), strict=True)
    named = [position for position, name in enumerate(header) if names_words(name)]
    slipped = is_number(first[named[0] + 1]) if named else sign not in "\t "
    if (
        slipped
        or not filled(grid.columns[-1]).any()
        or any(map(is_number, header))
        or not any(map(is_number, first))
    ):
        return grid
    names = zip(["", *header[:-1]], grid.columns, strict=True)
    columns = [pa.concat_arrays([pa.array([name]), column[1:]]) for name, column in names]
    return Grid(columns, grid.lines, np.full_like(grid.widths, width))


def _remarks(grid: Grid, lone: Mask, rows: Mask, blank: Mask) -> Mask:
    """Those `lone` cells that are section titles or footnotes, not words without a rating."""
    after_blank = np.concatenate([[False], blank[:-1]])
    footer = np.arange(len(rows)) > np.flatnonzero(rows & ~lone).max(initial=0)
    footer &= (grid.widths == 1) | np.maximum.accumulate(after_blank & footer)
    return np.asarray(lone & (after_blank | footer))


def _without_remarks(grid: Grid, rows: Mask, titles: Indices, source: str) -> Mask:
    """A table for everyone may be followed by the same words for men, for women and so on."""
    words, start = grid.columns[0], int(rows.argmax())
    own, later = words.take(titles[titles < start]).to_pylist(), titles[titles > start]
    if len(later) and (not own or _EVERYONE.search(own[-1])):
        first: Mask = rows & (np.arange(len(rows)) < later[0])
        if (pc.mean(pc.is_in(words.filter(rows & ~first), words.filter(first))).as_py() or 0) > 0.9:
            notify(
                f"{source}: only the first block was read. The same words follow from line "
                f"{grid.lines[later[0]]}, under {examples(words.take(later).to_pylist())}."
            )
            return first
    texts = examples(cell[:40] for cell in words.take(titles).to_pylist())
    notify(f"{source}: left out as titles or notes ({len(titles):,}): {texts}.")
    return rows


def arrange(
    grid: Grid,
    source: str,
    kind: Kind,
    sign: str = "",
    says: Says = names_words,
    guess: bool = True,
) -> Table:
    """The table in a grid, without titles, blank rows, repeated headers and footnotes."""
    columns = list(map(trim, grid.columns))
    given = np.array(list(map(filled, columns)))
    if not given.any():
        raise EmptyTable(f"{source} is empty.")
    # Tables in sheets and in Markdown often begin with empty columns.
    margin = int(given.any(axis=1).argmax())
    given, blank = given[margin:], np.asarray(~given.any(axis=0))
    grid = _with_row_names(Grid(columns[margin:], grid.lines, grid.widths - margin), sign)
    head, positions = first_rows(grid.columns, int(blank.argmin()))
    header = find_header(head, positions, says, guess)
    rows = ~blank
    rows[: positions[header.first_data_row - 1] + 1 if header.first_data_row else 0] = False

    if header.numeric:
        if header.row is not None:
            rows &= ~repeats_of(head[header.row], grid.columns, rows)
        lone = rows & ~given[1:].any(axis=0)
        if sign == " ":  # Its spaces split a remark too.
            lone = rows & ~np.any([matches(column, r"\d") for column in grid.columns[1:]], axis=0)
        if lone.any() and (remarks := _remarks(grid, lone, rows, blank)).any():
            rows = _without_remarks(grid, rows & ~remarks, np.flatnonzero(remarks), source)
    if not rows.any():
        raise EmptyTable(f"{source} has a header but no rows.")

    if header.row is None:
        width = int(np.bincount(grid.widths[rows]).argmax())
    else:
        width = int(grid.widths[positions[header.row : header.first_data_row]].max())
    last = max((p for p in header.numeric if p < width), default=0) + 1
    if (
        sign == "\t" and 1 < last < width and given[width - 1, rows].any()
    ):  # A closing comment may have tabs of its own.
        grid = grid._replace(columns=grid.columns[:width])
    check_widths(grid, rows, last, width, source, sign)

    start = int(rows.argmax())
    whole = rows[start:].all()
    return Table(
        source,
        unescape(pa.array(header.names[:width]), formulas=kind == "text").to_pylist(),
        [column[start:] if whole else column.filter(rows) for column in grid.columns[:width]],
        grid.lines[rows],
        kind,
        sign,
        list(header.questions[:width]),
    )
