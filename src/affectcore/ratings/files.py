"""Ratings from a file or a catalogue name."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore.io import Table, read_table
from affectcore.io.names import distinct, find_name, is_called_word
from affectcore.ratings import catalogue
from affectcore.ratings.cleaning import by_word, numeric_columns
from affectcore.ratings.columns import column_roles
from affectcore.ratings.long_format import one_row_per_word
from affectcore.ratings.placeholders import rated_rows, without_missing_codes
from affectcore.ratings.ratings import Ratings


def _column_names(table: Table, words: int) -> list[str]:
    """A column without a heading is named by its position."""
    return distinct(
        heading or ("word" if position == words else f"col{position + (position < words)}")
        for position, heading in enumerate(table.names)
    )


def _is_incidental(table: Table, position: int, values: Floats) -> bool:
    """Whether a column without a heading is R's or pandas' row numbers, or a note in the margin."""
    if table.names[position]:
        return False
    if position > 0:
        stray = any(table.names) and np.isnan(values).mean() > 0.5
        if stray:
            place = table.place(int(np.isfinite(values).argmax()), position)
            notify(f"{place}: numbers beside the table, under no heading, were left out.")
        return bool(stray)
    counts_up = len(values) > 2 and bool((np.diff(values) == 1).all())
    return counts_up or (any(table.names) and not (values % 1).any())


def _ratings_only(
    words: pa.Array, found: dict[str, Floats], source: str
) -> tuple[pa.Array, dict[str, Floats]]:
    count = rated_rows(words, found, source)
    found = {name: values[:count] for name, values in found.items()}
    return words[:count], without_missing_codes(found, source)


def _unknown(table: Table, words: int, columns: list[str] | None) -> Ratings:
    source, names = table.source, _column_names(table, words)
    named = replace(table, names=names)
    others = [name for name in names if name != names[words]]

    def parse(name: str, required: bool) -> Floats | None:
        values = named.numbers(names.index(name), required=required)
        if values is not None and not required and _is_incidental(table, names.index(name), values):
            return None
        return values

    found = numeric_columns(others, columns, parse, source)
    if not any(table.names):
        notify(f"{source} has no header row, so its columns are named by position.")
    cells, found = _ratings_only(table.words(words), found, source)
    texts = {
        name: table.columns[names.index(name)][: len(cells)] for name in others if name not in found
    }
    frame = one_row_per_word(cells, found, texts, source)
    roles = column_roles(frame)
    ratings = Ratings(
        frame,
        pd.DataFrame({norm: frame[name] for norm, name in roles.sds.items()}),
        pd.DataFrame({norm: frame[name] for norm, name in roles.counts.items()}),
        name=Path(table.source).name,
    )
    return ratings.picked(columns) if columns else ratings


def _scales(known: catalogue.NormSet, means: pd.DataFrame) -> dict[str, tuple[float, float]]:
    """The published scales, for the norms whose values are still on them."""
    stated = {name: n.scale for name, n in known.norms.items() if n.scale and name in means}
    scales = {name: s for name, s in stated.items() if means[name].dropna().between(*s).all()}
    if off := [name for name in stated if name not in scales]:
        notify(
            f"{examples(off)} of {known.title}: values lie off the published scale, "
            "so it is not used."
        )
    return scales


def _published(
    table: Table, words: int, known: catalogue.NormSet, columns: list[str] | None
) -> Ratings:
    headings = {catalogue.letters(name): name for name in table.names}

    def numbers(name: str) -> Floats:
        heading = name if name in table.names else headings.get(catalogue.letters(name), name)
        return np.asarray(table.numbers(find_name(heading, table.names, table.source)))

    tidy = {catalogue.letters(norm.mean): name for name, norm in known.norms.items()}
    choices = list(dict.fromkeys([*known.norms, *table.names]))
    asked = [tidy.get(catalogue.letters(name), name) for name in columns or known.norms]
    found: dict[str, Floats] = {}
    for name in (choices[find_name(name, choices, table.source)] for name in asked):
        norm = None if known.embedded == Path(table.source) else known.norms.get(name)
        found[f"means {name}"] = numbers(norm.mean if norm else name)
        if norm:
            found[f"sds {name}"] = numbers(norm.sd)
        if norm and norm.counts:
            found[f"counts {name}"] = known.raters(*map(numbers, norm.counts))
    cells, found = _ratings_only(table.words(words), found, table.source)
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
        known.language if is_called_word(table.names[words]) else None,  # Else translations.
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
