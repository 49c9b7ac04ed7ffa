"""Matched sets, one word of each cell: the search, and why a design cannot be met."""

from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

import numpy as np
import pandas as pd

from affectcore import _core
from affectcore._runtime.arrays import Floats, Indices
from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.progress import task
from affectcore._runtime.resources import new_run
from affectcore.stimuli.design import Candidates, Design
from affectcore.stimuli.pool import Variable
from affectcore.validation.display import listed

#: The gaps between the cells' means, and between their SDs, that the search keeps within.
MEAN_GAP, SD_GAP = 0.009, 0.018
#: Of a larger cell, only so many words are searched at first.
SAMPLE = 10_000
# So that 3.45 and 3.05, which differ by 0.4000000000000004, are within 0.4.
_SLACK = 1e-10


@dataclass(frozen=True, eq=False)
class _Search:
    """The design as the core takes it: numbers in SDs of the pool, then the categories."""

    design: Design
    words: Candidates

    @cached_property
    def numeric(self) -> list[Variable]:
        compared = self.design.matched if self.design.varied else []  # One cell has no partners.
        return [variable for variable in compared if variable.levels is None]

    @cached_property
    def limits(self) -> dict[str, float]:
        """The largest range in a set, for each variable in the core's order."""
        given = self.design.tolerances
        limits = {v.name: given.get(v.name, np.inf) / v.moments[1] for v in self.numeric}
        exact = [v.name for v in self.design.matched if v.levels and self.design.varied]
        return limits | dict.fromkeys(exact, 0)

    @cached_property
    def starts(self) -> Indices:
        return np.searchsorted(self.words.cells, np.arange(len(self.design.cells) + 1))

    @cached_property
    def probabilities(self) -> Floats:
        parts = np.split(self.words.rows, self.starts[1:-1])
        return np.concatenate(
            [c.probability(p) for c, p in zip(self.design.cells, parts, strict=True)]
        )

    def _column(self, variable: Variable) -> Floats:
        if variable.levels is not None:
            return variable.values[self.words.rows]
        values = variable.standardised(self.words.rows)
        if levels := self.design.varied.get(variable.name):
            # A factor is matched by each word's standing among the words of its level.
            by_level = pd.Series(values).groupby(self.design.levels_of(levels)[self.words.cells])
            sds = by_level.transform("std", ddof=0).to_numpy()
            standing = (values - by_level.transform("mean").to_numpy()) / np.maximum(sds, 1e-6)
            return np.asarray(standing * sds.max(initial=0))
        return values

    @cached_property
    def _arrays(self) -> "_core.selection.Candidates":
        values = np.empty((len(self.words.rows), len(self.limits)))
        for at, name in enumerate(self.limits):
            values[:, at] = self._column(self.design.pool.variable(name))
        # A word outside its cell is as bad as a set that is an SD wider on every variable.
        costs = max(len(self.numeric), 1) * (1 - self.probabilities)
        return _core.selection.Candidates(values, costs, self.words.families, self.words.forced)

    def _problem(
        self, without: str | None = None
    ) -> "tuple[_core.selection.Candidates, Indices, list[float], int, int]":
        limits = [np.inf if n == without else limit + _SLACK for n, limit in self.limits.items()]
        return self._arrays, self.starts, limits, len(self.numeric), self.design.seed

    def packed(self, wanted: int, without: str | None = None, patience: float = 1) -> Indices:
        """Up to so many sets within the tolerances, as sets x cells of the candidates."""
        with task("Finding sets") as report:
            found = _core.selection.pack_sets(
                new_run(report), *self._problem(without), min(wanted, *self.sizes), patience
            )
        return found.astype(np.int64).reshape(-1, len(self.design.cells))

    def matched(self, sets: Indices) -> Indices:
        with task("Matching") as report:
            found = _core.selection.match_sets(
                new_run(report), *self._problem(), sets, MEAN_GAP, SD_GAP
            )
        return found.astype(np.int64).reshape(sets.shape)

    def left_out(self, sets: Indices) -> Indices:
        """The rows of the forced words that these sets lack."""
        return np.setdiff1d(self.design.forced, self.words.rows[sets])

    @cached_property
    def rules(self) -> dict[str, str]:
        """What limits the sets, in words, by variable."""
        given = self.design.tolerances
        exact = {v.name: f"exact matching on {v.name}" for v in self.design.matched if v.levels}
        return {name: f"the tolerance of {given[name]:g} on {name}" for name in given} | exact

    @cached_property
    def sizes(self) -> list[int]:
        """How many sets each cell could supply."""
        return [len(np.unique(part)) for part in np.split(self.words.families, self.starts[1:-1])]


def _count(number: int, noun: str) -> str:
    return {0: f"no {noun}s", 1: f"1 {noun}"}.get(number, f"{number:,} {noun}s")


def _supply(search: _Search, cell: int) -> str:
    """The words that a cell offers, and those that it loses."""
    design, size = search.design, search.sizes[cell]
    inside = design.cells[cell].holds(design.pool.is_named)
    lacking = [v.name for v in design.variables if np.isnan(v.values[inside]).any()]
    losses = {
        f"with no {' or '.join(lacking)}": np.sum(inside & ~design.complete),
        "excluded": np.sum(inside & design.complete & design.excluded),
        "in the family of another": len(design.members[cell]) - size,
    }
    lost = listed([f"{count:,} {why}" for why, count in losses.items() if count])
    return _count(size, "word") + (f", not counting {lost}" if lost else "")


def _blame_rules(search: _Search, found: int, wanted: int) -> str:
    """What dropping each tolerance in turn would bring."""
    counts = {name: len(search.packed(wanted, name, patience=0.2)) for name in search.rules}
    helps = sorted((name for name in counts if counts[name] > found), key=lambda k: -counts[k])
    if not helps:
        return f"The cause is {listed(list(search.rules.values()))}."
    gains = [f"{counts[name]:,} without {search.rules[name]}" for name in helps]
    return f"There would be {listed(gains)}."


def _refuse(search: _Search, found: int, n: int | None) -> NoReturn:
    sizes, cells = search.sizes, search.design.cells
    possible = f"Only {_count(found, 'set')}" if found else "No sets"
    sentences = [f"{possible} could be found" + (f", not {n:,}." if n and found else ".")]
    remedies = [f"ask for {_count(found, 'set')}"] if found else []
    by_size = sorted(range(len(cells)), key=sizes.__getitem__)
    smallest, short = by_size[0], [cell for cell in by_size if sizes[cell] < (n or 1)]
    for cell in short[:3]:
        sentences.append(f"The cell {cells[cell].label!r} has {_supply(search, cell)}.")
    if short[3:]:
        sentences.append(f"There are too few in {_count(len(short) - 3, 'more cell')}.")
    if search.rules and found < sizes[smallest]:
        sentences.append(_blame_rules(search, found, n or sizes[smallest]))
        remedies.append("loosen the matching")
    elif not short:
        sentences.append("The cells share words or families, and each can be used only once.")
    if not short:
        label = cells[smallest].label
        sentences.append(f"The smallest cell, {label!r}, has {_supply(search, smallest)}.")
    remedies.append("widen the cells' ranges")
    raise InputError(f"{' '.join(sentences)} You can {', '.join(remedies)} or use a larger table.")


def _refuse_forced(search: _Search, rows: Indices, n: int | None) -> NoReturn:
    design, rules = search.design, search.rules
    wanted = n or len(design.forced)
    at_fault = [k for k in rules if not len(search.left_out(search.packed(wanted, k, 0.2)))]
    within = listed([rules[name] for name in at_fault or rules])
    raise InputError(
        f"No place was found for {examples(design.pool.words(rows))}, of the words to include"
        + (f", because of {within}. Loosen the matching" if rules else ". Widen the cells' ranges")
        + (", ask for more sets" if n and len(design.forced) > n else "")
        + " or include fewer words."
    )


def _check_forced(design: Design, n: int) -> None:
    inside = np.array([np.isin(design.forced, rows) for rows in design.members])
    for cell, count in zip(design.cells, (inside & (inside.sum(0) == 1)).sum(1), strict=True):
        if count > n:
            raise InputError(
                f"{count:,} of the words to include are in the cell {cell.label!r}, but n is {n:,}."
            )


def choose_sets(design: Design, n: int | None) -> tuple[Indices, Floats]:
    """The pool's rows as sets x cells, and their probabilities. Without `n`, all the sets."""
    samples: list[int | None] = [None]
    if n is not None:
        _check_forced(design, n)
        if max(map(len, design.members)) > SAMPLE + 20 * n:
            samples.insert(0, SAMPLE + 20 * n)
    for sample in samples:
        search = _Search(design, design.candidates(sample))
        sets = search.packed(n or len(design.pool), patience=0.1 if sample else 1)
        left_out = search.left_out(sets)
        if len(sets) >= (n or 1) and not len(left_out):
            sets = search.matched(sets)
            return search.words.rows[sets], search.probabilities[sets]
    if len(sets) < (n or 1):
        _refuse(search, len(sets), n)
    _refuse_forced(search, left_out, n)
