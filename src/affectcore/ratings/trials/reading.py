"""Finding a study's tables, telling their layout, and joining their answers."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.progress import tracked
from affectcore.io import TABLE_SUFFIXES, EmptyTable, Table, frame_table, list_files, read_table
from affectcore.ratings.trials import long, roles, wide
from affectcore.ratings.trials.blocks import finished_norms
from affectcore.ratings.trials.choices import choice_columns, read_choices
from affectcore.ratings.trials.layouts import Layout, is_finished, layout_of
from affectcore.ratings.trials.records import UNNAMED, Answers, Request, Trials
from affectcore.ratings.trials.sheet import Column, Sheet

Source: TypeAlias = "PathLike | Sequence[PathLike] | pd.DataFrame"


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


def read_tables(source: Source, encoding: str | None) -> tuple[list[Table], str]:
    """The tables, and a name for them all."""
    if isinstance(source, pd.Series):
        source = source.to_frame(UNNAMED if source.name is None else source.name)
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
        if table is None or is_finished(table):
            passed.append(path.name)
        else:
            tables.append(table)
    if not tables:
        raise InputError(f"No file of {name} has raw ratings. For finished norms, name the file.")
    if passed:
        notify(f"Files without raw ratings were passed over ({len(passed):,}): {examples(passed)}.")
    return tables, name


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
        if is_finished(tables[0]) and not (request.columns or request.rater_column):
            raise finished_norms(tables[0])
        return long.read_long(sheet, request)
    if layout is Layout.BEST_WORST:
        return read_choices(sheet, request, choice_columns(sheet.names) or [])
    by_rater = layout is Layout.BY_RATER
    if alone:
        return wide.read_wide(tables[0], request, by_rater)
    parts = [
        wide.read_wide(table, request, by_rater, name)
        for table, name in zip(tables, roles.file_names(sheet), strict=True)
    ]
    return _joined(parts, roles.file_norms(sheet))
