"""Finding the header among a table's first rows, and naming the columns from it."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from affectcore.io.names import is_called_word, names_words, plain
from affectcore.io.numbers import is_label, is_number

Cells = Sequence[str]
Says = Callable[[str], bool]

HEAD_ROWS = 120  # Enough to reach past prose above a table.

_STATISTICS = frozenset({"m", "mean", "sd", "n"})
# What stands in the word column of a row of units, a lower header row or a Markdown rule.
_NO_WORD = re.compile(r"|[-–—:]+|[(\[].*[)\]]|text|string|str|units?", re.IGNORECASE)
_RULE = re.compile(r"[-_=]{4,}")
_MOST_DETAIL_ROWS = 20
_MOST_COLUMNS = 40  # Of numbers, that are looked at to tell a header from data.
_SURVEY_COLUMNS = frozenset({"startdate", "recordeddate", "responseid"})


class Header(NamedTuple):
    names: list[str]  # All "" if there is no header.
    row: int | None  # The main header row.
    first_data_row: int
    numeric: list[int]  # The columns that hold numbers.
    questions: Cells = ()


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


def _main_row(
    rows: Sequence[Cells], lines: Sequence[int], numeric: list[int], says: Says
) -> int | None:
    labels: list[int] = []
    data: list[int] = []
    numeric = numeric[:_MOST_COLUMNS]
    for position, row in enumerate(rows):
        cells = [row[p] for p in numeric]
        labels.append(sum(map(is_label, cells)))
        if sum(map(is_number, cells)) >= max(labels[position], 1):
            data.append(position)
        # Export details above the header may hold numbers, and so look like a few rows of data.
        if len(data) > _MOST_DETAIL_ROWS:
            break
    # A lone cell on the left is a title.
    candidates = [p for p, count in enumerate(labels) if count and any(rows[p][1:])]
    # Prose that was split at its spaces is wider than the table that it stands apart from.
    width = max((place + 1 for p in data for place, cell in enumerate(rows[p]) if cell), default=0)
    set_off = [p for p in candidates if p and lines[p] > lines[p - 1] + 1]
    fitting = [p for p in set_off if p < min(data, default=0) and all(rows[p][:width])]
    top = next((p for p in fitting if not any(rows[p][width:])), 0)
    candidates = [p for p in candidates if p >= top or not any(rows[p][width:])]
    # Among rows of data, a heading must stand over most columns of numbers to be believed.
    likely = [p for p in candidates if not data or p <= data[0] or 2 * labels[p] > len(numeric)]
    if named := [p for p in likely if any(map(says, rows[p]))]:
        return max(named, key=lambda p: any(map(is_called_word, rows[p])))
    if not top and _is_unlabelled_header(rows[0], numeric):
        return 0
    for position in set_off:
        whole = labels[position] == len(numeric) and rows[position] not in rows[:position]
        if whole and 0 < 2 * sum(row < position for row in data) < len(data):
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
    bare = _STATISTICS.issuperset(names) or "m" in names or "mean" in names  # Of what?
    return all(names) and len(set(names)) == len(names) and not bare


def _is_unlike(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row of text reads as headings: short, and not what its columns go on with."""
    for cell, *cells in zip(row, *below, strict=True):
        coded = any(cells) and all(any(map(str.isdigit, c)) for c in (cell, *filter(None, cells)))
        longest = 3 if len(row) > 1 else 1
        if (
            coded
            or (cell and cell in cells)
            or len(cell.split()) > longest
            or cell.endswith((".", "!"))
        ):
            return False
    return True


def _above_text(rows: Sequence[Cells], lines: Sequence[int], says: Says, guess: bool) -> Header:
    """Without numbers, only its wording shows a header, and only titles may come before it."""
    width = len(rows[0])
    only_titles = True
    for position, row in enumerate(rows[:_MOST_DETAIL_ROWS]):
        set_off = width == 1 or all(row)
        if any(map(says, row)) and (
            only_titles or (set_off and lines[position] > lines[position - 1] + 1)
        ):
            return Header(list(row), position, position + 1, [])
        only_titles &= row[0].startswith("# ") or (width > 1 and not any(row[1:]))
    top = next((position for position, row in enumerate(rows) if any(row[1:])), 0)
    if guess and _is_unlike(rows[top], rows[top + 1 :]):
        return Header(list(rows[top]), top, top + 1, [])
    return Header([""] * width, None, 0, [])


def survey_rows(names: Cells, below: Sequence[Cells]) -> int:
    """How many rows under these names hold Qualtrics's questions and its import ids."""
    if len(below) > 1 and any(cell.startswith('{"ImportId"') for cell in below[1]):
        return 2
    own = [p for p, name in enumerate(names) if name.lower() in _SURVEY_COLUMNS]
    # Its dates have digits, and its ids begin with R_.
    return int(
        bool(own and below) and all(re.fullmatch(r"(?i)[a-z ]+(date|id)", below[0][p]) for p in own)
    )


def find_header(rows: Sequence[Cells], lines: Sequence[int], says: Says, guess: bool) -> Header:
    """The header of a table that begins with these rows, none of them blank.

    `says` knows the heading of the column that matters. If `guess`, a table without that heading
    and without numbers may still have a header.
    """
    width = len(rows[0])
    if extra := survey_rows(rows[0], rows[1:3]):
        return Header(list(rows[0]), 0, 1 + extra, [], rows[1])
    numeric = _numeric_columns(rows) if width > 1 else []
    if not numeric:
        return _above_text(rows, lines, says, guess)
    main = _main_row(rows, lines, numeric, says)
    if main is None:
        first = next((p for p, row in enumerate(rows) if any(row[1:])), 0)
        return Header([""] * width, None, first, numeric)

    texts = [p for p in range(width) if p not in numeric]
    words = [p for p in texts if says(rows[main][p])] or texts[:1]

    def continues_header(row: Cells) -> bool:
        cells = [row[p] for p in numeric]
        if not any(cells):  # pandas names the index on a row of its own.
            named = any(is_called_word(row[p]) and not rows[main][p] for p in words)
            return named or _RULE.fullmatch("".join(row)) is not None
        if sum(map(bool, cells)) > 1 and all(plain(cell) in _STATISTICS for cell in cells if cell):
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
