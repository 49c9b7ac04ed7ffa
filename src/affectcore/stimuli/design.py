"""What `select` is asked for, checked against the table, and the words that it may choose."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Indices, Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore.stimuli.cells import Cell, Level, crossed
from affectcore.stimuli.pool import Pool, Variable
from affectcore.words.items import Items

WordsLike = Iterable[str] | pd.DataFrame | PathLike


def names_in(given: str | Iterable[str]) -> list[str]:
    """Columns' names, each once."""
    if not isinstance(given, Iterable):
        raise InputError(f"Give a list of columns, such as ['length', 'zipf'], not {given!r}.")
    return list(dict.fromkeys([given] if isinstance(given, str) else map(str, given)))


def listed_words(given: WordsLike | None) -> list[str]:
    """From a list, a file or a table, such as the items of an earlier selection."""
    if given is None:
        return []
    if isinstance(given, pd.DataFrame):
        return Pool.of(given, [], None, None, 0.9).words(slice(None))
    if isinstance(given, str | os.PathLike):
        if isinstance(given, str) and not os.path.splitext(given)[1]:  # noqa: PTH122
            return [given]
        from affectcore.ratings import read_words

        return read_words(given)
    return list(map(str, given))


@dataclass(frozen=True, eq=False)
class Candidates:
    """Rows of the pool, cell by cell. A word that fits two cells is here twice."""

    rows: Indices
    cells: Indices
    families: Indices
    forced: Mask


@dataclass(frozen=True, eq=False)
class Design:
    """`tolerances` are by the name of a variable in `matched`. `spread` is evenly covered."""

    pool: Pool
    factors: list[list[Level]]
    spread: Variable | None
    matched: list[Variable]
    tolerances: dict[str, float]
    include: list[str]
    exclude: list[str]
    one_per_family: bool
    seed: int

    @cached_property
    def cells(self) -> list[Cell]:
        return crossed(self.factors)

    @cached_property
    def varied(self) -> dict[str, list[Level]]:
        """The factors that have several levels, by name."""
        return {levels[0].variable.name: levels for levels in self.factors if len(levels) > 1}

    def levels_of(self, factor: list[Level]) -> Indices:
        """Which of the factor's levels each cell has."""
        place = self.factors.index(factor)
        return np.array([factor.index(cell.levels[place]) for cell in self.cells])

    @cached_property
    def variables(self) -> list[Variable]:
        """All that the design names, each once."""
        factors = [levels[0].variable for levels in self.factors]
        return list(dict.fromkeys([*filter(None, [self.spread]), *factors, *self.matched]))

    @cached_property
    def _items(self) -> Items:
        return Items(self.pool.words(slice(None)), self.pool.language)

    @cached_property
    def complete(self) -> Mask:
        """The rows that have a word and all the values that the design needs."""
        known = [~np.isnan(variable.values) for variable in self.variables]
        complete: Mask = np.logical_and.reduce([self.pool.is_named, *known])
        return complete

    @cached_property
    def excluded(self) -> Mask:
        """A word is kept out with all its senses."""
        if not self.exclude:
            return np.zeros(len(self.pool), dtype=bool)
        unwanted, items = Items(self.exclude, self.pool.language), self._items
        excluded: Mask = unwanted.match(items) >= 0
        if items.senses:
            excluded |= unwanted.match(Items(items.bases, items.language)) >= 0
        if not excluded.any():
            notify(f"None of the words to exclude is in the table: {examples(self.exclude)}.")
        return excluded

    @cached_property
    def members(self) -> list[Indices]:
        """For each cell, the rows that may be chosen."""
        usable = self.complete & ~self.excluded
        return [np.flatnonzero(cell.holds(usable)) for cell in self.cells]

    @cached_property
    def forced(self) -> Indices:
        """The rows of the words to include."""
        if not self.include:
            return np.empty(0, dtype=np.int64)
        rows = self._items.match(Items(self.include, self.pool.language))
        if (rows < 0).any():
            absent = [word for word, row in zip(self.include, rows, strict=True) if row < 0]
            raise InputError(f"These words to include are not in the table: {examples(absent)}.")
        rows = np.unique(rows)
        for row in np.setdiff1d(rows, np.concatenate(self.members))[:1]:
            raise InputError(
                f"{self._items.spellings[row]!r} cannot be included: {self._bar(row)}."
            )
        families = pd.Series(self.pool.families(rows, self.one_per_family))
        for family in families[families.duplicated()][:1]:
            raise InputError(
                f"These words to include are of one family: "
                f"{examples(self.pool.words(rows[families == family]))}. Keep one, or allow them "
                "with one_per_family=False (--no-one-per-family)."
            )
        return rows

    def _bar(self, row: int) -> str:
        """Why a row is in no cell."""
        if self.excluded[row]:
            return "it is also among the words to exclude"
        if lacking := [v.name for v in self.variables if np.isnan(v.values[row])]:
            return f"it has no value for {examples(lacking)}"
        levels = next(f for f in self.factors if not any(level.holds[row] for level in f))
        variable = levels[0].variable
        value = variable.values[row]
        shown = variable.levels[int(value)] if variable.levels else f"{value:g}"
        return f"its {variable.name} is {shown}, which is in no cell"

    def candidates(self, most: int | None) -> Candidates:
        """With `most`, a larger cell gives a random sample, as finding families takes time."""
        random = np.random.default_rng(self.seed)
        parts = []
        for rows in self.members:
            if most is not None and len(rows) > most:
                rows = np.union1d(
                    random.choice(rows, most, replace=False), np.intersect1d(rows, self.forced)
                )
            parts.append(rows)
        rows = np.concatenate(parts)
        cells = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        families = self.pool.families(rows, self.one_per_family)
        forced = np.isin(rows, self.forced)
        kept = forced | ~np.isin(families, families[forced])
        return Candidates(rows[kept], cells[kept], pd.factorize(families[kept])[0], forced[kept])


def matched_variables(
    pool: Pool, match: list[str], tolerance: Mapping[str, float]
) -> tuple[list[Variable], dict[str, float]]:
    """The variables to match, with any that has a tolerance, and the tolerances by true name."""
    tolerances = {pool.variable(str(name)).name: limit for name, limit in tolerance.items()}
    matched = list(dict.fromkeys(map(pool.variable, [*match, *tolerances])))
    for variable in matched:
        if np.isnan(variable.values).all():
            raise InputError(f"{pool.source} has no values in the column {variable.name!r}.")
        if variable.levels is not None and tolerances.pop(variable.name, 0):
            raise InputError(
                f"{variable.name!r} holds categories, which are matched exactly, so it takes no "
                "tolerance."
            )
    return matched, tolerances
