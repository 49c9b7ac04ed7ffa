"""A factorial design: each factor's levels, the words in each cell, and how likely they belong."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Real

import numpy as np

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError, examples
from affectcore.io.names import matching_name
from affectcore.stimuli.pool import Pool, Variable

MOST_CELLS = 256
_NUMBER = r"\s*(-?(?:\d+(?:\.\d+)?|\.\d+)(?:e-?\d+)?)?\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.|-|–|to){_NUMBER}")
# Where rating scales end. No rating can lie beyond, however wide an estimate's interval.
_HIGHEST_BOTTOM, _TOPS = 1, (1, 3, 4, 5, 6, 7, 9, 10, 100)


def _beyond(distances: Floats) -> Floats:
    """The chance that an error exceeds so many standard errors, in one direction.

    Held-out errors are more peaked than normal ones and have longer tails. This is Student's t on
    8 degrees of freedom, scaled to have the normal 90% interval.
    """
    t = np.minimum(distances, 1e6) * (1.859548 / 1.644854)
    rest = 8 / (8 + t**2)
    return 0.5 - t / np.sqrt(8 + t**2) * (1 + rest / 2 + 3 * rest**2 / 8 + 5 * rest**3 / 16) / 2


@dataclass(frozen=True)
class Range:
    """Its ends are included."""

    low: float
    high: float

    @classmethod
    def of(cls, given: object, name: str) -> "Range":
        """From a pair, one number, or a text such as 1-3.5. None leaves an end open."""
        ends: object = given
        if isinstance(given, str):
            if re.fullmatch(_NUMBER, given) and given.strip():
                ends = float(given)
            elif found := _RANGE.fullmatch(given):
                ends = [end and float(end) for end in found.groups()]
        match ends.tolist() if isinstance(ends, np.ndarray) else ends:
            case Real() as value:
                low = high = float(value)
            case [Real() | None as first, Real() | None as last]:
                low = -math.inf if first is None else float(first)
                high = math.inf if last is None else float(last)
            case _:
                raise InputError(
                    f"{name!r} holds numbers, so give it ranges such as (1, 3.5), or 1-3.5 in a "
                    f"command, not {given!r}."
                )
        if not low <= high:
            raise InputError(
                f"The range {low:g} to {high:g} of {name!r} must have its low end first."
            )
        return cls(low, high)

    def __str__(self) -> str:
        if self.low == self.high:
            return f"{self.low:g}"
        if self.low == -math.inf:
            return "any" if self.high == math.inf else f"up to {self.high:g}"
        if self.high == math.inf:
            return f"from {self.low:g}"
        return f"{self.low:g}{' to ' if self.low < 0 else '-'}{self.high:g}"

    def holds(self, variable: Variable) -> Mask:
        return (self.low <= variable.values) & (variable.values <= self.high)

    def probability(self, variable: Variable, rows: Indices) -> Floats:
        """That people would rate each of these words, whose values lie in the range, inside it."""
        inside = np.ones(len(rows))
        if variable.errors is None:
            return inside
        least, most = np.nanmin(variable.values), np.nanmax(variable.values)
        is_open = (
            self.low <= min(least, _HIGHEST_BOTTOM),
            any(most <= t <= self.high for t in _TOPS),
        )
        room = variable.values[rows] - self.low, self.high - variable.values[rows]
        for side, errors in enumerate(variable.errors[:, rows]):
            if not is_open[side]:
                unsure = errors > 0
                inside[unsure] -= _beyond(room[side][unsure] / errors[unsure])
        return inside


@dataclass(frozen=True, eq=False)
class Level:
    """One range of a variable, or some of its categories. `name` is the user's own."""

    variable: Variable
    span: Range | list[str]
    name: str | None
    holds: Mask

    @property
    def extent(self) -> str:
        return str(self.span) if isinstance(self.span, Range) else " or ".join(self.span)

    @property
    def label(self) -> str:
        return self.name or f"{self.variable.name} {self.extent}"


def _categories(variable: Variable, known: list[str], given: object) -> list[str]:
    if isinstance(given, str) and given not in known:
        given = given.split("+")
    found = []
    for asked in given if isinstance(given, list | tuple | set) else [given]:
        if (category := matching_name(str(asked), known)) is None:
            raise InputError(
                f"No row has {asked!r} in the column {variable.name!r}. "
                f"Its categories are {examples(known, 12)}."
            )
        found.append(category)
    return sorted(found)


def _level(variable: Variable, given: object, name: str | None) -> Level:
    if variable.levels is not None:
        categories = _categories(variable, variable.levels, given)
        codes = [variable.levels.index(category) for category in categories]
        return Level(variable, categories, name, np.isin(variable.values, codes))
    span = Range.of(given, variable.name)
    holds = span.holds(variable)
    if not holds.any():
        known = variable.values[~np.isnan(variable.values)]
        values = f"runs from {known.min():g} to {known.max():g}" if len(known) else "is empty"
        raise InputError(
            f"No word has {variable.name} {span}, so no sets are possible. The column {values}."
        )
    return Level(variable, span, name, holds)


def _factor(variable: Variable, given: object) -> list[Level]:
    if isinstance(given, Mapping):
        levels = [_level(variable, span, str(name)) for name, span in given.items()]
    else:
        is_pair = isinstance(given, tuple) and all(isinstance(end, Real | None) for end in given)
        is_one = isinstance(given, str) or (is_pair and variable.levels is None)
        spans = (
            given if isinstance(given, Sequence | np.ndarray | range) and not is_one else [given]
        )
        levels = [_level(variable, span, None) for span in spans]
    if not levels:
        raise InputError(f"Give {variable.name!r} at least one range or category.")
    if len({level.extent for level in levels}) < len(levels):
        raise InputError(f"{variable.name!r} has the same range or category twice.")
    return levels


@dataclass(frozen=True, eq=False)
class Cell:
    label: str
    levels: tuple[Level, ...]

    def holds(self, usable: Mask) -> Mask:
        holds: Mask = np.logical_and.reduce([usable, *(level.holds for level in self.levels)])
        return holds

    def probability(self, rows: Indices) -> Floats:
        """That each of these words belongs in the cell, if the factors' errors are unrelated."""
        inside = np.ones(len(rows))
        for level in self.levels:
            if isinstance(level.span, Range):
                inside *= level.span.probability(level.variable, rows)
        return inside


def factors_of(pool: Pool, cells: Mapping[str, object]) -> list[list[Level]]:
    """Each factor's levels. A factor with one level only narrows the pool."""
    return [_factor(pool.variable(str(name)), given) for name, given in cells.items()]


def crossed(factors: list[list[Level]]) -> list[Cell]:
    """A cell for each combination of levels, the last factor changing fastest."""
    if (count := math.prod(map(len, factors))) > MOST_CELLS:
        raise InputError(f"The design has {count:,} cells, and the limit is {MOST_CELLS}.")
    varying = [at for at, factor in enumerate(factors) if len(factor) > 1] or range(len(factors))
    names = [level.name for at in varying for level in factors[at] if level.name]

    def label(level: Level) -> str:  # "low, high" would not say which factor is which.
        is_shared = names.count(level.name or "") > 1
        return f"{level.name} {level.variable.name}" if is_shared else level.label

    return [
        Cell(", ".join(label(levels[at]) for at in varying) or "all", levels)
        for levels in product(*factors)
    ]
