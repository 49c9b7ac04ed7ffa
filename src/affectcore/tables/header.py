"""Finding the header among a table's first rows, and naming the columns from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from affectcore.tables.names import names_words, plain
from affectcore.tables.numbers import is_label, is_number

Cells = Sequence[str]

_STATISTICS = frozenset({"m", "mean", "sd", "n"})
# What stands in the word column of a row of units, a lower header row or a Markdown rule.
_NO_WORD = re.compile(r"|[-–—:]+|[(\[].*[)\]]|text|string|str|units?", re.IGNORECASE)
_MOST_DETAIL_ROWS = 20


@dataclass(frozen=True)
class Header:
    names: list[str]  # All "" if there is no header.
    row: int | None  # The main header row.
    first_data_row: int
    numeric: list[int]  # The columns that hold numbers.


def _numeric_columns(rows: Sequence[Cells]) -> list[int]:
    with_numbers = [row for row in rows if any(map(is_number, row))]
    # The later rows are data, even beneath export details that hold numbers.
    data = with_numbers[len(with_numbers) // 3 :][-20:]
    return [
        position
        for position, cells in enumerate(zip(*data, strict=True))
        if sum(map(is_number, cells)) >= max(sum(map(is_label, cells)), 1)
    ]


def _counts_up(cells: Cells) -> bool:
    """Whether these are headings such as 1, 2, 3 for raters, or years."""
    return (
        len(cells) > 1
        and all(cell.isdecimal() and len(cell) < 9 for cell in cells)
        and all(int(second) == int(first) + 1 for first, second in pairwise(cells))
    )


def _main_row(rows: Sequence[Cells], lines: Sequence[int], numeric: list[int]) -> int | None:
    def labels(row: Cells) -> int:
        return sum(is_label(row[p]) for p in numeric)

    def is_data(row: Cells) -> bool:
        return sum(is_number(row[p]) for p in numeric) >= max(labels(row), 1)

    seen = 0
    for position, row in enumerate(rows):
        values = [row[p] for p in numeric]
        if any(map(names_words, row)):
            if labels(row) or (position == 0 and not is_data(row) and len(row) == len(rows[-1])):
                if labels(row) or all(values):
                    return position
            elif seen == 0 and _counts_up(values):
                return position
        elif position == 0 and row[0] == "" and _counts_up(values):
            return position
        seen += is_data(row)
        if seen > _MOST_DETAIL_ROWS:
            break

    data = [position for position, row in enumerate(rows) if is_data(row)]
    # Export details may hold numbers, but a blank line sets them off from the header.
    for position in range(1, min(len(rows), _MOST_DETAIL_ROWS)):
        set_off = lines[position] > lines[position - 1] + 1
        full = labels(rows[position]) == len(numeric)
        if (
            set_off
            and full
            and not any(
                labels(row) == len(numeric) for row in rows[:position] if row == rows[position]
            )
        ):
            before = sum(row < position for row in data)
            if 2 * before < len(data):
                return position
    above = [position for position in range(data[0] if data else 0) if labels(rows[position])]
    return max(above, key=lambda position: sum(map(bool, rows[position])), default=None)


def _joined(header_rows: Sequence[Cells]) -> list[str]:
    """Each upper name carries rightwards, and joins the names beneath it with _."""
    *upper, lowest = header_rows
    names = list(lowest)
    for row in reversed(upper):
        group = ""
        for position, (cell, name) in enumerate(zip(row, names, strict=True)):
            group = cell or (group if name else "")
            if names_words(name) or names_words(cell):
                names[position], group = name if names_words(name) else cell, ""
            else:
                names[position] = "_".join(dict.fromkeys(filter(None, [group, name])))
    return names


def _suffices(row: Cells, numeric: list[int]) -> bool:
    """Whether one row tells the columns of numbers apart."""
    names = [plain(row[p]) for p in numeric if p > 0 or row[p]]
    return all(names) and len(set(names)) == len(names) and _STATISTICS.isdisjoint(names)


def find_header(rows: Sequence[Cells], lines: Sequence[int]) -> Header:
    """The header of a table that begins with these rows, none of them blank."""
    width = len(rows[0])
    numeric = _numeric_columns(rows)
    if not numeric:
        named = [p for p, row in enumerate(rows[:_MOST_DETAIL_ROWS]) if any(map(names_words, row))]
        if named and (named[0] == 0 or lines[named[0]] > lines[named[0] - 1] + 1):
            return Header(list(rows[named[0]]), named[0], named[0] + 1, [])
        return Header([""] * width, None, 0, [])

    main = _main_row(rows, lines, numeric)
    if main is None:
        # Lone cells above the data are titles.
        first = next(p for p, row in enumerate(rows) if any(row[1:]) or width == 1)
        return Header([""] * width, None, first, numeric)

    texts = [p for p in range(width) if p not in numeric]

    def continues_header(row: Cells) -> bool:
        cells = [row[p] for p in numeric]
        return not any(map(is_number, cells)) and (
            all(_NO_WORD.fullmatch(row[p]) or row[p] == rows[main][p] for p in texts)
            and any(is_label(cell) for cell in cells)
        )

    top, end = main, main + 1
    while end < len(rows) and continues_header(rows[end]):
        end += 1
    while top > max(main - 2, 0) and lines[top - 1] == lines[top] - 1:
        above = rows[top - 1]
        if not any(is_label(above[p]) for p in numeric if p > 0):
            break
        top -= 1
    names = list(rows[main]) if _suffices(rows[main], numeric) else _joined(rows[top:end])
    return Header(names, main, end, numeric)
