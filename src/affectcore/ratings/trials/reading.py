"""Finding a study's tables, telling their layout, and joining their answers."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.progress import tracked
from affectcore.io import TABLE_SUFFIXES, EmptyTable, Table, frame_table, list_files, read_table
from affectcore.io.names import name_parts
from affectcore.io.numbers import is_label
from affectcore.ratings.trials import logs, long, roles, vocabulary, wide
from affectcore.ratings.trials.blocks import is_survey
from affectcore.ratings.trials.choices import choice_columns, read_choices
from affectcore.ratings.trials.records import UNNAMED, Answers, Request, Trials
from affectcore.ratings.trials.sheet import Column, Sheet

Source: TypeAlias = "PathLike | Sequence[PathLike] | pd.DataFrame"

_LEADING = 12  # The columns among which a wide table has its words or raters.
_MOST_POINTS = 101


class Layout(Enum):
    LONG = auto()
    BY_RATER = auto()
    BY_WORD = auto()
    BEST_WORST = auto()


def input_files(source: PathLike | Sequence[PathLike]) -> list[Path]:
    """The files that are named, and the tables in the folders that are."""
    named = [source] if isinstance(source, str | os.PathLike) else source
    files = []
    for path in (Path(each).expanduser() for each in named):
        found = list_files(path, TABLE_SUFFIXES)[0] if path.is_dir() else [path]
        if not found:
            raise InputError(f"The folder {path} has no tables, such as .csv or .xlsx files.")
        files += found
    return list(dict.fromkeys(files))


def _has_summaries(names: list[str]) -> bool:
    """Whether a table gives means their SDs, which single answers do not have."""
    return any(name.lower().endswith(("_sd", ".sd", " sd")) for name in names)


def read_tables(source: Source, encoding: str | None) -> tuple[list[Table], str]:
    """The tables, and a name for them all."""
    if not isinstance(source, pd.DataFrame) and hasattr(source, "__arrow_c_stream__"):  # Polars.
        source = pa.table(source).to_pandas()
    if isinstance(source, pd.DataFrame):
        return [frame_table(source, "the table")], "the table"
    named = [source] if isinstance(source, str | os.PathLike) else source
    if not (isinstance(named, Sequence) and named) or not all(
        isinstance(each, str | os.PathLike) for each in named
    ):
        raise InputError("Raw ratings must be a file, a folder, a list of those, or a DataFrame.")
    files = input_files(named)
    name = str(named[0]) if len(named) == 1 else f"{named[0]} and the other files"
    if len(files) == 1:
        return [read_table(files[0], encoding)], name
    tables, passed = [], []
    for path in tracked(files, "Reading files"):
        try:
            table = read_table(path, encoding)
        except EmptyTable:
            table = None
        if table is None or _has_summaries(table.names):
            passed.append(path.name)
        else:
            tables.append(table)
    if not tables:
        raise InputError(f"No file of {name} has raw ratings.")
    if passed:
        notify(f"Files without raw ratings were passed over ({len(passed):,}): {examples(passed)}.")
    return tables, name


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


def layout_of(table: Table, request: Request, alone: bool) -> Layout:
    """`alone` unless it is one table of several, any of which may hold a single rater's trials."""
    if choice_columns(table.names):
        return Layout.BEST_WORST
    if is_survey(table):
        return Layout.BY_RATER
    if logs.tool_of(table.names):
        return Layout.LONG
    if not request.word_column and len(table.names) > 2 * _LEADING:
        top = Column.of([column[:20] for column in table.columns])
        if not any(map(is_label, top.labels)):  # No column has words.
            return Layout.BY_RATER
    sheet = Sheet([table], table.source) if request.word_column else _leading(table)
    word = (
        sheet.find(request.word_column) if request.word_column else roles.named_word_column(sheet)
    )
    if _rater_headings(table) and (word or roles.word_column(sheet)):
        return Layout.BY_WORD
    raters = [n for n in roles.rater_columns(sheet.names) if vocabulary.rater_rank(n) in (0, 1)]
    if word is None:
        word = roles.word_column(sheet)
        # Wide tables have text too: the raters' names, their gender, or the norm of each row.
        narrow = len(table.names) <= _LEADING or any(map(vocabulary.is_answer, table.names))
        if word is None or word == request.rater_column or vocabulary.is_about_rater(word):
            return Layout.BY_RATER
        if vocabulary.rater_rank(word) is not None and not raters:
            return Layout.BY_RATER
        if raters or request.rater_column:
            rater = request.rater_column or raters[0]
            many = rater in sheet.names and _repeats(sheet, rater)
            many = many and len(sheet.sample(word).present) < len(sheet)
            usual = any(map(vocabulary.norm_named, sheet.sample(word).present[:3]))
            return Layout.LONG if many and narrow and not usual else Layout.BY_RATER
    answers = sum(map(vocabulary.is_answer, table.names))
    if raters or request.rater_column or request.norm_column or _repeats(sheet, word):
        return Layout.LONG
    numbered = sum(any(map(str.isdigit, name)) for name in table.names)
    return Layout.LONG if not alone and (answers == 1 or numbered < 2) else Layout.BY_WORD


def _on_few_points(table: Table, positions: Sequence[int]) -> bool:
    """Whether these columns hold whole numbers, as single answers do and means do not."""
    cells = Column.of([table.columns[position][:200] for position in positions[:50]])
    values = cells.parsed.values[~np.isnan(cells.parsed.values)]
    return cells.numeric_share > 0.5 and len(values) <= _MOST_POINTS and not (values % 1).any()


def is_raw(table: Table, request: Request) -> bool:
    """Whether a table plainly holds single answers. A table of norms never passes."""
    names = table.names
    if is_survey(table) or logs.tool_of(names) or choice_columns(names):
        return True
    if _has_summaries(names) or len(names) < 3 or not len(table.lines):
        return False
    if _rater_headings(table) or all(map(str.isdecimal, names[1:])):
        coded = [p for p, name in enumerate(names) if any(map(str.isdigit, name))]
        plainly = sum(vocabulary.rater_rank(names[p].rstrip("0123456789")) == 1 for p in coded)
        return (
            not request.columns and len(coded) > 2 and (plainly > 2 or _on_few_points(table, coded))
        )
    sheet = _leading(table)
    raters = [n for n in roles.rater_columns(sheet.names) if vocabulary.rater_rank(n) in (0, 1)]
    word = request.word_column or roles.named_word_column(sheet)
    if word is None and raters:
        word = roles.word_column(sheet)
        word = word if _repeats(sheet, raters[0]) else None
    if word is not None:
        whole = Sheet([table], table.source)
        return bool(raters) and _repeats(whole, whole.find(word))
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


def _joined(parts: list[Trials], norms: list[str] | None) -> Trials:
    """Wide tables' answers as one study. A rater's name means the same rater in all."""
    sides = []
    for labels in ([part.words for part in parts], [part.raters or [] for part in parts]):
        every = [label for each in labels for label in each]
        merged = Column.labelled(every, np.arange(len(every)))
        sides.append((merged.labels, np.split(merged.codes, np.cumsum(list(map(len, labels))))))
    (words, word_codes), (raters, rater_codes) = sides
    pieces: dict[str, list[tuple[np.ndarray, ...]]] = {}
    seconds = np.full(len(raters), np.nan)
    for at, part in enumerate(parts):
        for norm, each in part.answers.items():
            piece = word_codes[at][each.words], rater_codes[at][each.raters], each.values
            pieces.setdefault(norms[at] if norms and norm == UNNAMED else norm, []).append(piece)
        if part.seconds is not None:
            seconds[rater_codes[at]] = part.seconds
    answers = {
        norm: Answers(*map(np.concatenate, zip(*each, strict=True)))
        for norm, each in pieces.items()
    }
    notes = Counter(note for part in parts for note in part.left_out)
    left_out = [f"{note} in {count:,} of the files" for note, count in notes.most_common(5)]
    timed = None if np.isnan(seconds).all() else seconds
    return Trials(words, raters, answers, parts[0].layout, timed, None, left_out)


def read_trials(tables: list[Table], source: str, request: Request) -> Trials:
    """The answers in tables of any layout."""
    alone = len(tables) == 1
    layouts: dict[tuple[str, ...], Layout] = {}
    for table in tables:
        if tuple(table.names) not in layouts:
            layouts[tuple(table.names)] = layout_of(table, request, alone)
    kinds = [layouts[tuple(table.names)] for table in tables]
    layout = Counter(kinds).most_common(1)[0][0]
    if others := [Path(t.source).name for t, k in zip(tables, kinds, strict=True) if k != layout]:
        notify(f"Files laid out unlike the rest were passed over: {examples(others, 20)}.")
        tables = [table for table, kind in zip(tables, kinds, strict=True) if kind == layout]

    sheet = Sheet(tables, source)
    if layout is Layout.LONG:
        return long.read_long(sheet, request)
    if layout is Layout.BEST_WORST:
        return read_choices(sheet, request, choice_columns(sheet.names) or [])
    by_rater = layout is Layout.BY_RATER
    if alone:
        return wide.read_wide(tables[0], request, by_rater)
    parts = [
        wide.read_wide(table, request, by_rater, f"{name}:")
        for table, name in zip(tables, roles.file_names(sheet), strict=True)
    ]
    return _joined(parts, roles.file_norms(sheet))
