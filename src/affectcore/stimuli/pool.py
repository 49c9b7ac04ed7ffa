"""The table that stimuli come from: its words, its variables and how sure their values are."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import NormalDist
from typing import Any, Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError, check_level, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore.io import Table, names, read_table
from affectcore.io.numbers import is_label, is_number
from affectcore.model.estimates import Estimates
from affectcore.ratings.columns import HIGH, HUMAN, LOW, SE
from affectcore.ratings.placeholders import rated_rows, without_missing_codes
from affectcore.words.dictionary import has_dictionary
from affectcore.words.items import Items, linked_groups
from affectcore.words.languages import language_code, tell_language

TableLike = pd.DataFrame | PathLike
_COMPANIONS = (LOW, HIGH, HUMAN, SE)
_NO_CATEGORY = ["", "NA", "N/A", "#N/A", "NaN"]
_SAMPLE = 400
_LARGEST = 1e30


@dataclass(frozen=True, eq=False)
class Variable:
    """A column of numbers, or of categories, whose `values` number its `levels`. NaN is missing.

    `errors` has the standard errors below and above each estimate, and 0 for a known value.
    """

    name: str
    values: Floats
    levels: list[str] | None = None
    errors: Floats | None = None

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and SD in the whole table. The SD of a constant is taken as 1."""
        known = self.values[~np.isnan(self.values)]
        if len(known) < 2 or known.min() == known.max():
            return float(known[:1].sum()), 1.0
        return float(known.mean()), float(known.std(ddof=1))

    def standardised(self, rows: Indices | slice) -> Floats:
        mean, sd = self.moments
        return (self.values[rows] - mean) / sd


def _as_written(values: Floats) -> Floats:
    """In single precision 3.3 is 3.29999995, which a range from 3.3 would leave out."""
    if not np.array_equal(values.astype(np.float32), values, equal_nan=True):
        return values
    unit = 10.0 ** (6 - np.floor(np.log10(np.maximum(np.abs(values), 1 / _LARGEST))))
    return np.where(values == np.round(values), values, np.round(values * unit) / unit)


def _categories(name: str, column: "pd.Series[Any]") -> Variable:
    """Noun and noun are one category, under the commoner spelling, but A and a are two."""
    codes, found = pd.factorize(column.astype(str).where(column.notna()))
    texts = [text.strip() for text in found.tolist()]
    keys = [names.plain(text) if len(text) > 1 else text for text in texts]
    by_count = np.argsort(np.bincount(codes[codes >= 0]), kind="stable").tolist()
    spellings = {keys[at]: texts[at] for at in by_count if texts[at] not in _NO_CATEGORY}
    order = {key: float(number) for number, key in enumerate(sorted(spellings))}
    numbers = np.array([*(order.get(key, np.nan) for key in keys), np.nan])
    return Variable(name, numbers[codes], [spellings[key] for key in order])


def _file_column(table: Table, position: int, is_needed: bool) -> "pd.Series[Any]":
    """Numbers if the column holds them. One that is not needed may hold anything."""
    head = [cell or "" for cell in table.columns[position][:_SAMPLE].cast("string").to_pylist()]
    is_code = not is_needed and any(cell[:1] == "0" and cell[1:2].isdigit() for cell in head)
    if not is_code and sum(map(is_label, head)) <= sum(map(is_number, head)):
        try:
            values = table.numbers(position)
        except InputError as error:
            if is_needed:  # Without the advice about options that only ratings have.
                raise InputError(
                    re.split(", declare it|, or choose", str(error))[0] + "."
                ) from None
        else:
            column = pd.Series(values)
            is_whole = ((column % 1 == 0) & (column.abs() < 2**53)).all()
            return column.astype(np.int64) if is_whole else column
    texts: pd.Series[Any] = table.words(position).to_pandas()
    return texts.mask(texts == "")


def _word_position(heads: pd.DataFrame) -> int | None:
    """The column of words, if there is one: a table of pictures or sounds may have none."""
    samples = [column.dropna().astype(str).tolist() for _, column in heads.items()]
    headings = list(map(str, heads.columns))
    for position in names.word_columns(headings, samples)[:1]:
        is_distinct = len(set(samples[position])) > 0.8 * len(samples[position])
        if is_distinct or names.is_called_word(headings[position]):
            return position
    return None


def _from_file(
    path: PathLike, needed: list[str] | None, word_column: str | None, encoding: str | None
) -> pd.DataFrame:
    table = read_table(path, encoding)
    headings = names.distinct(name or f"column{at + 1}" for at, name in enumerate(table.names))
    if word_column is None:
        heads = {h: c[:_SAMPLE].to_pandas() for h, c in zip(headings, table.columns, strict=True)}
        words = _word_position(pd.DataFrame(heads))
    else:
        words = table.word_position(word_column)
    wanted = {names.plain(name + end) for name in needed or headings for end in ("", *_COMPANIONS)}
    frame = pd.DataFrame(
        {
            heading: _file_column(table, position, names.plain(heading) in wanted)
            for position, heading in enumerate(headings)
            if position != words
        },
        pd.RangeIndex(len(table.lines)),
    )
    if words is None:
        return frame
    heading = headings[words] if table.names[words] else "word"
    spellings, numbers = table.words(words), frame.select_dtypes("number")
    columns = {str(name): column.to_numpy(np.float64) for name, column in numbers.items()}
    is_item = np.arange(len(frame)) < rated_rows(spellings, columns, table.source)
    frame = frame.set_axis(pd.Index(spellings.to_pandas(), name=heading))
    # A row with neither a word nor a number is a note, such as the columns' units.
    return frame[is_item & ((frame.index != "") | numbers.notna().any(axis=1).to_numpy())]


def _from_frame(table: pd.DataFrame, word_column: str | None) -> pd.DataFrame:
    if table.index.nlevels > 1 or (word_column and word_column not in table):
        table = table.reset_index()
    headings = names.distinct(map(str, table.columns))
    table = table.set_axis(headings, axis=1)
    position = None
    if word_column is not None:
        position = names.find_column(word_column, headings, "The table")
    elif pd.api.types.is_numeric_dtype(table.index):
        position = _word_position(table.head(_SAMPLE))
    elif not names.is_called_word(str(table.index.name)):
        position = next(
            (at for at, name in enumerate(headings) if names.is_called_word(name)), None
        )
    if position is None:
        is_unnamed = table.index.name is None and not pd.api.types.is_numeric_dtype(table.index)
        return table.rename_axis("word") if is_unnamed else table
    if table.index.name is not None and table.index.name not in table:
        table = table.reset_index()
    return table.set_index(headings[position])


@dataclass(frozen=True, eq=False)
class Pool:
    """`frame` has a row per item, and is indexed by word if its items are words."""

    frame: pd.DataFrame
    source: str
    level: float
    face_value: bool = False
    named_language: str | None = None
    _variables: dict[str, Variable] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        table: TableLike,
        needed: list[str] | None,
        word_column: str | None,
        encoding: str | None,
        level: float,
        face_value: bool = False,
        language: str | None = None,
    ) -> Self:
        """`needed` names the columns in which a stray cell is an error; None means all."""
        check_level(level)
        if isinstance(table, pd.DataFrame):
            frame, source = _from_frame(table, word_column), "The table"
        elif isinstance(table, str | os.PathLike):
            if not Path(table).suffix and not Path(table).expanduser().exists():
                raise InputError(
                    f"There is no file {table}. To choose from a published set of norms, first "
                    "make a table of it with lookup."
                )
            frame, source = _from_file(table, needed, word_column, encoding), str(table)
        else:
            raise InputError(
                f"The table must be a DataFrame or a file, not {type(table).__name__}."
            )
        if len(frame) == 0:
            raise InputError(f"{source} has no rows.")
        return cls(frame, source, level, face_value, language and language_code(language))

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    @cached_property
    def has_words(self) -> bool:
        return not pd.api.types.is_numeric_dtype(self.frame.index)

    @cached_property
    def is_named(self) -> Mask:
        """False for a row whose word is missing."""
        index = self.frame.index
        return np.asarray(index.notna() & (index != "") if self.has_words else index.notna())

    def is_companion(self, name: str) -> bool:
        """Whether the column only says how sure another is."""
        return any(name.endswith(end) and name[: -len(end)] in self.columns for end in _COMPANIONS)

    def words(self, rows: Indices | slice) -> list[str]:
        return list(map(str, self.frame.index[rows].tolist()))

    def variable(self, wanted: str) -> Variable:
        if names.matching_name(wanted, self.columns) is None and wanted in ("length", "zipf"):
            raise InputError(
                f"{self.source} has no column {wanted!r}. The table that lookup gives has it."
            )
        name = self.columns[names.find_name(wanted, self.columns, self.source)]
        if name not in self._variables:
            self._variables[name] = self._read(name)
        return self._variables[name]

    def _read(self, name: str) -> Variable:
        values = self._numbers(name)
        if values is None:
            return _categories(name, self.frame[name])
        parts = {
            end: self._numbers(name + end) for end in _COMPANIONS if name + end in self.columns
        }
        given = {name + end: part for end, part in parts.items() if part is not None}
        if not given:
            return Variable(name, values)
        standard_errors = given.pop(name + SE, None)
        # Only the columns matter here, so the rows go unnamed.
        unnamed = pd.Index(np.full(len(values), "", dtype=object), dtype=object)
        estimates = Estimates.from_frame(pd.DataFrame({name: values, **given}, unnamed))
        low, high, rating = estimates.low[:, 0], estimates.high[:, 0], estimates.rating[:, 0]
        if standard_errors is None:
            errors = self._errors(values, low, high)
        else:
            errors = np.stack([standard_errors, standard_errors])
        errors = np.where(np.isnan(rating) & (errors > 0), errors, 0)
        is_sure = self.face_value or not errors.any()
        values = np.where(np.isnan(rating), values, rating)
        return Variable(name, values, errors=None if is_sure else errors)

    def _numbers(self, name: str) -> Floats | None:
        """None for a column of categories."""
        column = self.frame[name]
        if pd.api.types.is_bool_dtype(column):
            return None
        if not pd.api.types.is_numeric_dtype(column):
            if isinstance(column.dtype, pd.CategoricalDtype):
                return None
            head = [str(cell) for cell in column.dropna().head(_SAMPLE).tolist()]
            if sum(map(is_label, head)) > sum(map(is_number, head)):
                return None
            numbers = pd.to_numeric(column, errors="coerce")
            strays = column[numbers.isna() & column.notna()].astype(str)
            if len(strays := strays[[is_label(cell) or is_number(cell) for cell in strays]]):
                raise InputError(
                    f"{self.source}, column {name!r}: {strays.iloc[0]!r}, for {strays.index[0]!r}, "
                    "is not a number. Correct or empty the cell."
                )
            column = numbers
        values: Floats = column.to_numpy(np.float64, na_value=np.nan)
        values = np.where(np.isfinite(values), values, np.nan)
        if np.nanmax(np.abs(values), initial=0) > _LARGEST:
            raise InputError(f"{self.source}, column {name!r}: the limit on numbers is {_LARGEST}.")
        return without_missing_codes({name: _as_written(values)}, self.source)[name]

    def _errors(self, values: Floats, low: Floats, high: Floats) -> Floats:
        below, above = values - low, high - values
        wider = np.fmax(below, above)
        # An interval that stops at the end of the scale understates that side's error.
        below = np.where(low <= np.nanmin(low, initial=np.inf), wider, below)
        above = np.where(high >= np.nanmax(high, initial=-np.inf), wider, above)
        return np.stack([below, above]) / NormalDist().inv_cdf(0.5 + self.level / 2)

    def mention_missing_errors(self, variables: Iterable[Variable]) -> None:
        """Say so if the table marks some values as estimates, but not how sure they are."""
        if self.face_value or "source" not in self.columns:
            return
        if (
            any(map(self.is_companion, self.columns))
            or not self.frame["source"].eq("estimated").any()
        ):
            return
        notify(
            f"Some rows are estimates, but the table does not say how sure they are, so "
            f"{examples(v.name for v in variables)} were taken at face value. Keep the columns "
            f"that end in {SE}, or in {LOW} and {HIGH}."
        )

    @cached_property
    def language(self) -> str | None:
        if self.named_language or not self.has_words:
            return self.named_language
        sample = self.words(slice(None, None, max(len(self) // _SAMPLE, 1)))
        # Codes such as img012 are in no language, and it takes seconds to try them all.
        return tell_language([word for word in sample if not any(map(str.isdigit, word))])

    @property
    def knows_lemmas(self) -> bool:
        return self.has_words and ("lemma" in self.columns or has_dictionary(self.language))

    def families(self, rows: Indices, one_per_family: bool) -> Indices:
        """Numbers from 0, shared by any of these rows that may not both be chosen."""
        if not self.has_words:
            return pd.factorize(rows)[0]
        words = self.words(rows)
        if not one_per_family:
            return pd.factorize(np.array(words, dtype=object))[0]
        if "lemma" not in self.columns:
            return Items(words, self.language).families
        lemmas = self.frame["lemma"].iloc[rows].tolist()
        differing = [
            at
            for at, lemma in enumerate(lemmas)
            if isinstance(lemma, str) and lemma not in ("", words[at])
        ]
        keys = Items(words + [lemmas[at] for at in differing]).families
        return linked_groups(
            len(rows), np.r_[np.arange(len(rows)), differing].astype(np.int64), keys
        )

    def items(self, rows: Indices, first: dict[str, Any]) -> pd.DataFrame:
        """These rows after some columns of ours, each with the values that it was chosen by."""
        table = self.frame.iloc[rows].copy()
        for name, variable in self._variables.items():
            if variable.levels is None and name + HUMAN in self.columns:
                is_rated = table[name + HUMAN].notna().to_numpy()
                table[name] = variable.values[rows]
                for column in {name + LOW, name + HIGH, name + SE}.intersection(self.columns):
                    table[column] = table[column].mask(is_rated)
        headings = names.distinct([*first, *self.columns])
        table.columns = pd.Index(headings[len(first) :])
        return pd.concat([pd.DataFrame(first, table.index), table], axis=1)
