"""Finding the header among a table's first rows, and naming the columns from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from affectcore.io.names import is_called_word, is_list_heading, names_words, plain
from affectcore.io.numbers import is_label, is_number

Cells = Sequence[str]

HEAD_ROWS = 120  # Enough to reach past prose above a table.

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
    data = [*with_numbers[len(with_numbers) // 3 :][-20:], *rows[(len(rows) + 1) // 2 :][-20:]]
    return [
        position
        for position, cells in enumerate(zip(*data, strict=True))
        if sum(map(is_number, cells)) >= max(sum(map(is_label, cells)), 1)
    ]


def _is_unlabelled_header(row: Cells, numeric: list[int]) -> bool:
    """Whether a first row is a header although it has no text above the numbers."""
    cells = [row[p] for p in numeric]
    if row[0] and not any(map(names_words, row)):
        return False
    if all(cell.isdecimal() and len(cell) < 9 for cell in cells):  # Raters, years, pandas' 0.
        steps = {int(second) - int(first) for first, second in pairwise(cells)}
        return steps == {1} or cells == ["0"]
    # Row numbers have no heading, and NA is also negative affect.
    return cells == [""] if numeric == [0] else all(cells) and not any(map(is_number, cells))


def _main_row(rows: Sequence[Cells], lines: Sequence[int], numeric: list[int]) -> int | None:
    labels: list[int] = []
    data: list[int] = []
    for position, row in enumerate(rows):
        labels.append(sum(is_label(row[p]) for p in numeric))
        if sum(is_number(row[p]) for p in numeric) >= max(labels[position], 1):
            data.append(position)
        # Export details above the header may hold numbers, and so look like a few rows of data.
        if len(data) > _MOST_DETAIL_ROWS:
            break
    # A lone cell on the left is a title.
    candidates = [p for p, count in enumerate(labels) if count and any(rows[p][1:])]
    for says_word in (is_called_word, names_words):
        if named := [p for p in candidates if any(map(says_word, rows[p]))]:
            return named[0]
    if _is_unlabelled_header(rows[0], numeric):
        return 0
    for position in candidates:
        set_off = (
            lines[position] > lines[position - 1] + 1 and rows[position] not in rows[:position]
        )
        details = sum(row < position for row in data)
        if set_off and labels[position] == len(numeric) and 0 < 2 * details < len(data):
            return position
    above = [position for position in candidates if not data or position < data[0]]
    return max(above, key=lambda position: sum(map(bool, rows[position])), default=None)


def _joined(header_rows: Sequence[Cells]) -> list[str]:
    """Each upper name carries rightwards, and joins the names beneath it with _."""
    *upper, lowest = header_rows
    names = list(lowest)
    for row in reversed(upper):
        group = ""
        spelled_out = any(left and left == right for left, right in pairwise(row))
        for position, (cell, name) in enumerate(zip(row, names, strict=True)):
            group = cell or (group if name and not spelled_out else "")
            if names_words(name) or names_words(cell):
                names[position], group = name if names_words(name) else cell, ""
            else:
                names[position] = "_".join(dict.fromkeys(filter(None, [group, name])))
    return names


def _suffices(row: Cells, numeric: list[int]) -> bool:
    """Whether one row tells the columns of numbers apart."""
    names = [plain(row[p]) for p in numeric if p > 0 or row[p]]
    return all(names) and len(set(names)) == len(names) and _STATISTICS.isdisjoint(names)


def _above_words_alone(rows: Sequence[Cells], lines: Sequence[int]) -> Header:
    """Without numbers, only its wording shows a header, and only titles may come before it."""
    width = len(rows[0])
    # In a plain list, "target" or "item" is likelier to be the first word than a heading.
    says_word = names_words if width > 1 else is_list_heading
    only_titles = True
    for position, row in enumerate(rows[:_MOST_DETAIL_ROWS]):
        if any(map(says_word, row)) and (only_titles or lines[position] > lines[position - 1] + 1):
            return Header(list(row), position, position + 1, [])
        only_titles &= row[0].startswith("# ") or (width > 1 and not any(row[1:]))
    return Header([""] * width, None, 0, [])


def find_header(rows: Sequence[Cells], lines: Sequence[int]) -> Header:
    """The header of a table that begins with these rows, none of them blank."""
    width = len(rows[0])
    numeric = _numeric_columns(rows) if width > 1 else []
    if not numeric:
        return _above_words_alone(rows, lines)
    main = _main_row(rows, lines, numeric)
    if main is None:
        first = next((p for p, row in enumerate(rows) if any(row[1:])), 0)
        return Header([""] * width, None, first, numeric)

    texts = [p for p in range(width) if p not in numeric]
    words = [p for p in texts if names_words(rows[main][p])] or texts[:1]

    def continues_header(row: Cells) -> bool:
        cells = [row[p] for p in numeric]
        if not any(cells):  # pandas names the index on a row of its own.
            return any(is_called_word(row[p]) and not rows[main][p] for p in words)
        if (
            _STATISTICS.issuperset(plain(cell) for cell in cells if cell)
            and sum(map(bool, cells)) > 1
        ):
            return True
        no_word = all(_NO_WORD.fullmatch(row[p]) or row[p] == rows[main][p] for p in words)
        return no_word and any(map(is_label, cells)) and not any(map(is_number, cells))

    top, end = main, main + 1
    while end < len(rows) and continues_header(rows[end]):
        end += 1
    while top > max(main - 2, 0) and lines[top - 1] == lines[top] - 1:
        if not any(is_label(rows[top - 1][p]) for p in numeric if p > 0):
            break
        top -= 1
    names = list(rows[main]) if _suffices(rows[main], numeric) else _joined(rows[top:end])
    return Header(names, main, end, numeric)
