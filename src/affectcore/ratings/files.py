"""Ratings from a file or a catalogue name."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from affectcore.errors import InputError, examples, notify
from affectcore.outputs import PathLike
from affectcore.ratings import catalogue
from affectcore.ratings.cleaning import Values, by_word
from affectcore.ratings.columns import column_roles
from affectcore.ratings.ratings import Ratings
from affectcore.tables import Table, read_table
from affectcore.tables.names import plain
from affectcore.tables.table import find_name


def _column_names(table: Table, words: int) -> list[str]:
    """A distinct name for each column; one without a heading is named by its position."""
    names: dict[str, None] = {}
    for position, heading in enumerate(table.names):
        name = stem = heading or (
            "word" if position == words else f"col{position + (position < words)}"
        )
        copies = 1
        while name in names:
            copies += 1
            name = f"{stem}_{copies}"
        names[name] = None
    return list(names)


def _is_row_number(table: Table, position: int, values: Values) -> bool:
    """Whether this is the unnamed first column that R and pandas write."""
    if position > 0 or table.names[0] or (values != values.round()).any():
        return False
    return any(table.names) or (len(values) > 2 and bool((np.diff(values) == 1).all()))


def _numeric_columns(table: Table, words: int, wanted: list[str] | None) -> dict[str, Values]:
    """Every column of numbers. A bad cell matters only in a wanted column, if any are named."""
    found = {}
    for position, name in enumerate(table.names):
        required = wanted is not None and name in wanted
        if position == words:
            continue
        try:
            values = table.numbers(position, required=required)
        except InputError:
            if wanted is None or required:
                raise
            continue
        if values is not None:
            found[name] = values
    return found


def _unknown(table: Table, words: int, columns: list[str] | None) -> Ratings:
    if not any(table.names):
        notify(f"{table.source} has no header row, so its columns are named by position.")
    names = _column_names(table, words)
    wanted = columns and [names[find_name(name, names, table.source)] for name in columns]
    if wanted and names[words] in wanted:
        raise InputError(f"{table.source}: {names[words]!r} is the column of words, not a norm.")
    found = _numeric_columns(replace(table, names=names), words, wanted)
    if names[0] in found and not wanted and _is_row_number(table, 0, found[names[0]]):
        del found[names[0]]
    if not found:
        raise InputError(
            f"{table.source} has no column of numbers beside its words. "
            f"Its columns are {examples(names, 20)}."
        )
    frame = by_word(table.words(words), found, table.source)
    roles = column_roles(frame)
    ratings = Ratings(
        frame,
        pd.DataFrame({norm: frame[name] for norm, name in roles.sds.items()}),
        pd.DataFrame({norm: frame[name] for norm, name in roles.counts.items()}),
        name=Path(table.source).name,
    )
    return ratings.only(wanted) if wanted else ratings


def _scales(known: catalogue.NormSet, means: pd.DataFrame) -> dict[str, tuple[float, float]]:
    """The published scales, for the norms whose values are still on them."""
    stated = {name: n.scale for name, n in known.norms.items() if n.scale and name in means}
    scales = {name: s for name, s in stated.items() if means[name].dropna().between(*s).all()}
    if off := [name for name in stated if name not in scales]:
        notify(
            f"{examples(off)} of {known.title}: values lie off the published scale, so it is not used."
        )
    return scales


def _published(
    table: Table, words: int, known: catalogue.NormSet, columns: list[str] | None
) -> Ratings:
    def numbers(name: str) -> Values:
        return np.asarray(table.numbers(find_name(name, table.names, table.source)))

    tidy = {plain(norm.mean): name for name, norm in known.norms.items()}
    choices = list(dict.fromkeys([*known.norms, *table.names]))
    chosen = [choices[find_name(name, choices, table.source)] for name in columns or known.norms]
    found: dict[str, Values] = {}
    for name in (tidy.get(plain(name), name) for name in chosen):
        norm = None if known.embedded == Path(table.source) else known.norms.get(name)
        found[f"means {name}"] = numbers(norm.mean if norm else name)
        if norm:
            found[f"sds {name}"] = numbers(norm.sd)
        if norm and norm.count:
            found[f"counts {name}"] = known.raters(*map(numbers, norm.count))
    cells = table.words(words)
    frame = by_word(pc.utf8_rtrim(cells, known.footnote), found, table.source)

    def part(prefix: str) -> pd.DataFrame:
        keys = [key for key in found if key.startswith(prefix)]
        return frame[keys].rename(columns=lambda key: key.removeprefix(prefix))

    means = part("means ")
    return Ratings(
        means,
        part("sds "),
        part("counts "),
        _scales(known, means),
        known.title,
        known.citation,
        known.language,
        {name: norm.mean for name, norm in known.norms.items()},
    )


def from_file(
    spec: PathLike, columns: list[str] | None, word_column: str | None, encoding: str | None
) -> Ratings:
    """A published set's tidy norms, or every numeric column of any other table."""
    path = spec
    if known := catalogue.named_set(spec):
        path = catalogue.file_of(known)
        encoding = known.download.encoding if known.download else None
    elif str(spec).isalpha() and not Path(spec).exists():
        names = examples((n for n, s in catalogue.CATALOGUE.items() if s.download or s.embedded), 9)
        raise InputError(f"{str(spec)!r} is neither a file nor a published set ({names}).")
    table = read_table(path, encoding)
    words = table.word_position(word_column)
    if known := known or catalogue.recognise(table.names):
        return _published(table, words, known, columns)
    return _unknown(table, words, columns)
