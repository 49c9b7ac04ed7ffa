"""From a table to its numbers by word. A path and a frame take the same way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io import Table
from affectcore.io.cells import as_text, filled
from affectcore.io.names import distinct, find_name, is_called_word, plain
from affectcore.io.numbers import split_codes
from affectcore.io.table import Codes
from affectcore.ratings import catalogue
from affectcore.ratings.cleaning import by_word
from affectcore.ratings.columns import (
    HIGH,
    HUMAN,
    LOW,
    Roles,
    column_roles,
    meaning,
    roles_line,
)
from affectcore.ratings.origin import restored
from affectcore.ratings.placeholders import rated_rows, refuse_wild, without_missing_codes
from affectcore.ratings.ratings import Ratings
from affectcore.ratings.shapes import norm_labels, stacked, widened, without_tags
from affectcore.ratings.sources import Source

Scale = tuple[float, float]
_STATED_SCALE = re.compile(r"(-?\d+(?:\.\d+)?) to (-?\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class Request:
    """Which columns are wanted, and what is known about their values."""

    # Unless they are named: the norms; all but ids and statistics; or every column of numbers.
    take: Literal["norms", "variables", "all"]
    columns: list[str] | None = None
    word_column: str | None = None
    scale: Scale | None = None
    missing: Codes = None
    missing_codes: bool = True  # Whether 99 and the like, far off a short scale, are missing.
    absent_as_zero: bool = False


@dataclass
class _Rows:
    """A table's numbers, still with a row for each of its own."""

    words: pa.Array
    numbers: dict[str, Floats] = field(default_factory=dict)
    texts: dict[str, pa.Array] = field(default_factory=dict)
    faults: dict[str, InputError] = field(default_factory=dict)  # They matter only if it is used.
    roles: Roles | None = None
    # The table's own columns behind each of ours, where the names differ.
    headings: dict[str, list[str]] = field(default_factory=dict)


def refuse_off_scale(words: pa.Array, norm: str, values: Floats, scale: Scale, source: str) -> None:
    if (outside := (values < scale[0]) | (values > scale[1])).any():
        row = int(outside.argmax())
        raise InputError(
            f"{source}: {words[row].as_py()!r} has {norm} {values[row]:g}, outside the scale "
            f"{scale[0]:g} to {scale[1]:g}. Correct it or, if it marks a missing rating, pass "
            f"missing=[{values[row]:g}] (--missing)."
        )


def _is_incidental(table: Table, position: int, values: Floats) -> bool:
    """Whether a column without a heading is R's or pandas' row numbers, or a note in the margin."""
    if position == 0:
        counts_up = len(values) > 2 and bool((np.diff(values) == 1).all())
        return counts_up or (any(table.names) and not (values % 1).any())
    if stray := any(table.names) and np.isnan(values).mean() > 0.5:
        place = table.place(int(np.isfinite(values).argmax()), position)
        notify(f"{place}: numbers beside the table, under no heading, were left out.")
    return bool(stray)


def _states_scale(cells: pa.Array) -> bool:
    """Whether a column starts like the "1 to 9" that `aggregate` writes beside each norm."""
    return any(_STATED_SCALE.fullmatch(cell or "") for cell in cells[:1].to_pylist())


def _own_columns(table: Table, names: list[str], words: int, request: Request) -> _Rows:
    named, rows = replace(table, names=names), _Rows(table.words(words))
    asked, (_, codes) = set(map(plain, request.columns or [])), split_codes(request.missing)
    for position, name in enumerate(names):
        if position == words:
            continue
        if name.endswith("_scale") and _states_scale(cells := as_text(table.columns[position])):
            rows.texts[name] = cells.fill_null("")
            continue
        required = plain(name) in asked
        try:
            values = named.numbers(position, required=required, missing=codes)
        except InputError as error:
            rows.faults[name], values = error, np.full(len(rows.words), np.nan)
        if values is None:
            if filled(cells := as_text(table.columns[position]).fill_null("")).any():
                rows.texts[name] = cells
        elif (
            required
            or table.names[position]
            or name in rows.faults
            or not _is_incidental(table, position, values)
        ):
            rows.numbers[name] = values
    if not rows.numbers:
        others = f" Its other columns are {examples(rows.texts, 20)}." if rows.texts else ""
        raise InputError(f"{table.source} has no column of numbers beside its words.{others}")
    if not any(table.names):
        notify(f"{table.source} has no header row, so its columns are named by position.")
    return rows


def _published_columns(
    table: Table, words: int, known: catalogue.NormSet, request: Request
) -> _Rows:
    """A published set's norms under their tidy names; other columns only if they are named."""
    headings = {catalogue.letters(name): name for name in table.names}
    rows = _Rows(pc.utf8_rtrim(table.words(words), known.footnote))
    rows.roles = roles = Roles([])

    def numbers(name: str, *columns: str) -> list[Floats]:
        own = [c if c in table.names else headings.get(catalogue.letters(c), c) for c in columns]
        rows.headings[name] = own
        codes = split_codes(request.missing)[1]
        return [
            np.asarray(table.numbers(find_name(c, table.names, table.source), missing=codes))
            for c in own
        ]

    tidy = {catalogue.letters(norm.mean): name for name, norm in known.norms.items()}
    choices = list(dict.fromkeys([*known.norms, *table.names]))
    for asked in request.columns or known.norms:
        name = choices[find_name(tidy.get(catalogue.letters(asked), asked), choices, table.source)]
        norm = None if known.embedded == Path(table.source) else known.norms.get(name)
        [rows.numbers[name]] = numbers(name, norm.mean if norm else name)
        roles.norms += [] if name in roles.norms else [name]
        if norm:
            roles.sds[name] = sd = f"{name}_sd"
            [rows.numbers[sd]] = numbers(sd, norm.sd)
        if norm and norm.counts:
            roles.counts[name] = count = f"{name}_n"
            rows.numbers[count] = known.raters(*numbers(count, *norm.counts))
    return rows


def _drop_placeholders(rows: _Rows, request: Request, source: str) -> None:
    count = rated_rows(rows.words, rows.numbers, source)
    rows.words = without_tags(rows.words[:count], source)
    rows.texts = {name: cells[:count] for name, cells in rows.texts.items()}
    codes = split_codes(request.missing)[0]
    for name, values in rows.numbers.items():
        # An SD of 0 or a count of 9 is real, even where no rating can be.
        own = [c for c in codes if c < 0 or meaning(name).statistic not in ("sd", "count")]
        values = values[:count]
        rows.numbers[name] = np.where(np.isin(values, own), np.nan, values) if own else values
    if request.missing_codes and (request.scale is None or request.scale[1] < 99):
        rows.numbers = without_missing_codes(rows.numbers, source)


def _chosen(rows: _Rows, roles: Roles, request: Request, source: Source) -> list[str]:
    names, place = list(rows.numbers), source.table.source
    if rows.roles:
        return roles.norms
    if request.columns:
        tidy = source.origin.tidy_name if source.origin else str
        asked = [
            names[find_name(n if n in names else tidy(n), names, place)] for n in request.columns
        ]
        suffixes = ["", LOW, HIGH, HUMAN] if request.take == "variables" else [""]
        return list(dict.fromkeys(n + s for n in asked for s in suffixes if n + s in names))
    if request.take != "norms":
        return [n for n in names if request.take == "all" or n not in roles.accessories] or names
    if not roles.norms:
        raise InputError(
            f"{place}: {examples(names, 20)} look like ids, ranks, counts or response times, and "
            "not like ratings. To use one, name it in columns= (--columns)."
        )
    used = {*roles.norms, *roles.accessories, *(n + s for n in names for s in (LOW, HIGH, HUMAN))}
    if others := [name for name in names if name not in used]:
        notify(
            f"{place}: columns not taken as norms ({len(others):,}): {examples(others)}. "
            "To use one, name it in columns= (--columns)."
        )
    return roles.norms


def _scales(rows: _Rows, norms: list[str], request: Request, source: Source) -> dict[str, Scale]:
    """The given scale, or else the one that the publisher or the table states."""
    scales, place = {}, source.table.source
    for norm in norms:
        values, scale = rows.numbers[norm], None
        if source.known and norm in source.known.norms:
            scale = source.known.norms[norm].scale
        elif (cells := rows.texts.get(f"{norm}_scale")) is not None:
            stated = _STATED_SCALE.fullmatch(cells[0].as_py())
            scale = (float(stated[1]), float(stated[2])) if stated else None
        off = np.count_nonzero((values < scale[0]) | (values > scale[1])) if scale else 0
        # A few values off the scale are slips, and many mean that the norm was rescaled.
        if off > (len(values) / 100 if request.take == "norms" else 0) and not request.scale:
            notify(f"{place}: values of {norm!r} lie off the published scale, so it is not used.")
            scale = None
        if scale := request.scale or scale:
            refuse_off_scale(rows.words, norm, values, scale, place)
            scales[norm] = scale
        elif request.take == "norms":
            refuse_wild(rows.words, norm, values, place)
    return scales


def _line(rows: _Rows, taken: Roles, names: list[str], words: str, labels: str | None) -> str:
    def headed(ours: Iterable[str]) -> list[str]:
        return [heading for name in ours for heading in rows.headings.get(name, [name])]

    sds, counts = headed(taken.sds.values()), headed(taken.counts.values())
    used = {words, labels, *headed(taken.norms), *sds, *counts}
    used |= {f"{norm}_scale" for norm in taken.norms}
    norms = [n if headed([n]) == [n] else f"{n} ({headed([n])[0]})" for n in taken.norms]
    return roles_line(words, norms, sds, counts, [name for name in names if name not in used])


def read_numbers(source: Source, request: Request) -> Ratings:
    """The columns that were asked for, by word, with their SDs, rater counts and scales."""
    table, known, place = source.table, source.known, source.table.source
    words = table.word_position(request.word_column)
    table = table if known else stacked(table, words)
    names = distinct(  # A column without a heading is named by its position.
        heading or ("word" if position == words else f"col{position + (position < words)}")
        for position, heading in enumerate(table.names)
    )
    if known:
        rows = _published_columns(table, words, known, request)
    else:
        rows = _own_columns(table, names, words, request)
    _drop_placeholders(rows, request, place)
    present = [
        n
        for n, own in zip(names, table.names, strict=True)
        if own or n in rows.numbers or n in rows.texts
    ]
    if labels := norm_labels(rows.words, rows.numbers, rows.texts):
        rows.numbers, rows.headings = widened(rows.numbers, rows.texts[labels], place)

    roles = rows.roles or column_roles(rows.numbers)
    norms = _chosen(rows, roles, request, source)
    sds, counts = ({n: of[n] for n in norms if n in of} for of in (roles.sds, roles.counts))
    taken = Roles(norms, sds, counts)
    used = list(dict.fromkeys([*norms, *sds.values(), *counts.values()]))
    for name in norms if request.columns else used:
        if fault := rows.faults.get(rows.headings.get(name, [name])[0]):
            raise fault
    scales = _scales(rows, norms, request, source)
    frame = by_word(rows.words, {name: rows.numbers[name] for name in used}, taken, place)

    def part(columns: dict[str, str]) -> pd.DataFrame:
        values = frame.to_numpy()[:, list(map(used.index, columns.values()))]
        return pd.DataFrame(values, frame.index, list(columns), copy=False)

    means = frame if norms == used else part({norm: norm for norm in norms})
    if request.absent_as_zero:
        means = means.fillna(0)
    elif labels and (absent := int(means.isna().sum().sum())) > means.size / 10:
        notify(
            f"{place}: {absent:,} pairs of a word and a norm have no row, and count as unrated. "
            "If they mean 0, pass absent_as_zero=True (--absent-as-zero)."
        )
    line = _line(rows, taken, present, names[words], labels)
    ratings = Ratings(means, part(sds), part(counts), scales, source.name, roles=line)
    if known:
        return replace(
            ratings,
            name=known.title,
            citation=known.citation,
            language=known.language if is_called_word(names[words]) else None,  # Else translations.
            original_names={name: norm.mean for name, norm in known.norms.items()},
        )
    return restored(ratings, source.origin) if source.origin else ratings
