"""Telling how a table of raw ratings is laid out, and whether it is one at all."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from affectcore.io import Table
from affectcore.io.names import name_parts
from affectcore.io.numbers import is_label
from affectcore.ratings.trials import logs, roles, vocabulary
from affectcore.ratings.trials.blocks import is_survey
from affectcore.ratings.trials.choices import choice_columns
from affectcore.ratings.trials.records import Request
from affectcore.ratings.trials.sheet import Column, Sheet

_LEADING = 12  # The columns among which a wide table has its words or raters.
_MOST_POINTS = 101


class Layout(Enum):
    LONG = auto()
    BY_RATER = auto()
    BY_WORD = auto()
    BEST_WORST = auto()


def is_finished(table: Table) -> bool:
    """Whether it has means with SDs. Trials may carry their words' SDs too, but name a rater."""
    parts = [name_parts(name) for name in table.names if "sd" in name.lower()]
    # Among many rated words, "sd" could be one.
    sds = any("sd" in each and (len(each) > 1 or len(table.names) <= _LEADING) for each in parts)
    return sds and not _tool_layout(table) and not any(map(vocabulary.names_rater, table.names))


def _leading(table: Table) -> Sheet:
    """The columns that could hold the words or the raters, however wide the table."""
    positions = [
        position
        for position, name in enumerate(table.names)
        if position < _LEADING or not name.isalpha() or vocabulary.word_rank(name) is not None
    ][: 20 * _LEADING]
    names, columns = [table.names[p] for p in positions], [table.columns[p] for p in positions]
    return Sheet([replace(table, names=names, columns=columns)], table.source)


def _repeats(sheet: Sheet, name: str) -> bool:
    """Whether a column's cells come twice or so, on average."""
    return any(
        1.5 * len(column.present) <= column.counts[[bool(cell) for cell in column.labels]].sum()
        for column in (read(name) for read in (sheet.sample, sheet.__getitem__))
    )


def _rater_headings(table: Table) -> bool:
    """Whether several headings are like P01 or valence_rater2."""
    coded = (n for n in table.names if n[-1:].isdigit() or n[:1].isdigit() or "_" in n)
    pieces = ([n, "".join(name_parts(n)[-2:]), "".join(name_parts(n)[:2])] for n in coded)
    return sum(any(map(vocabulary.is_rater_code, each)) for each in pieces) >= 3


def _tool_layout(table: Table) -> Layout | None:
    if choice_columns(table.names):
        return Layout.BEST_WORST
    if is_survey(table):
        return Layout.BY_RATER
    return Layout.LONG if logs.tool_of(table.names) else None


def _named_raters(sheet: Sheet) -> list[str]:
    return list(filter(vocabulary.names_rater, roles.rater_columns(sheet.names)))


def _unheaded_words(sheet: Sheet, rater: str | None, width: int) -> str | None:
    """A column of words under any heading. Other text has raters' names, genders or norms."""
    word = roles.word_column(sheet)
    if word is None or word == rater or vocabulary.is_about_rater(word):
        return None
    if rater is None:
        return word if vocabulary.rater_rank(word) is None else None
    labels = sheet.sample(word).present
    trials = rater in sheet.names and _repeats(sheet, rater) and len(labels) < len(sheet)
    narrow = width <= _LEADING or any(map(vocabulary.is_answer, sheet.names))
    return word if trials and narrow and not vocabulary.are_norms(labels[:3]) else None


def layout_of(table: Table, request: Request, alone: bool) -> Layout:
    """`alone` unless it is one table of several, any of which may hold a single rater's trials."""
    if layout := _tool_layout(table):
        return layout
    if not request.word_column and len(table.names) > 2 * _LEADING:
        top = Column.of([column[:20] for column in table.columns])
        if not any(map(is_label, top.labels)):  # No column has words.
            return Layout.BY_RATER
    sheet = Sheet([table], table.source) if request.word_column else _leading(table)
    rater = request.rater_column or next(iter(_named_raters(sheet)), None)
    word = request.word_column and sheet.find(request.word_column)
    word = word or roles.named_word_column(sheet)
    if _rater_headings(table) and (word or roles.word_column(sheet) is not None):
        return Layout.BY_WORD
    if (word := word or _unheaded_words(sheet, rater, len(table.names))) is None:
        return Layout.BY_RATER
    if rater or request.norm_column or _repeats(sheet, word):
        return Layout.LONG
    answers = sum(map(vocabulary.is_answer, table.names))
    numbered = sum(any(map(str.isdigit, name)) for name in table.names)
    return Layout.LONG if not alone and (answers == 1 or numbered < 2) else Layout.BY_WORD


def _on_few_points(table: Table, positions: Sequence[int]) -> bool:
    """Whether these columns hold whole numbers, as single answers do and means do not."""
    cells = Column.of([table.columns[position][:200] for position in positions[:50]])
    values = cells.parsed.values[~np.isnan(cells.parsed.values)]
    return cells.numeric_share > 0.5 and len(values) <= _MOST_POINTS and not (values % 1).any()


def _has_rater_columns(table: Table) -> bool:
    """With means or a usual norm beside them, the table is finished."""
    names = table.names
    coded = [p for p, name in enumerate(names) if any(map(str.isdigit, name))]
    others = [name for name in names if not any(map(str.isdigit, name))]
    if any(vocabulary.is_statistic(name) or vocabulary.norm_named(name) for name in others):
        return False
    plainly = sum(vocabulary.names_rater(names[p].rstrip("0123456789")) for p in coded)
    return len(coded) > 2 and (plainly > 2 or _on_few_points(table, coded))


def _has_word_columns(table: Table, sheet: Sheet, raters: list[str]) -> bool:
    names = table.names
    if len(names) < 5 or sum(map(bool, map(vocabulary.norm_named, names))) > len(names) / 3:
        return False
    first = sheet.sample(sheet.names[0])
    coded_rows = all(map(vocabulary.is_rater_code, first.present)) or first.numeric_share > 0.5
    if sheet.names[0] in raters and coded_rows:
        return True
    if raters and (sheet.names[0] in raters or len(names) > _LEADING):
        return _on_few_points(table, range(len(names) // 2, len(names)))
    wordy = sum(map(str.isalpha, names)) > 0.7 * len(names) and roles.word_column(sheet) is None
    return coded_rows and wordy and _on_few_points(table, range(1, len(names)))


def is_raw(table: Table, request: Request) -> bool:
    """Whether a table plainly holds single answers. In doubt, it is a table of norms."""
    names = table.names
    if _tool_layout(table):
        return True
    if is_finished(table) or len(names) < 3 or not len(table.lines):
        return False
    # Raters are numbered from 1; a frame's nameless columns from 0, and years are larger.
    numbered = len(names) > 5 and all(n.isdecimal() and len(n) < 4 and int(n) for n in names[1:])
    if numbered or _rater_headings(table):
        return not request.columns and _has_rater_columns(table)
    sheet = _leading(table)
    raters = _named_raters(sheet)
    word = request.word_column or roles.named_word_column(sheet)
    if word is None and raters:
        word = _unheaded_words(sheet, raters[0], len(names))
    if word is None:
        return _has_word_columns(table, sheet, raters)
    whole = Sheet([table], table.source)
    return bool(raters) and _repeats(whole, whole.find(word))
