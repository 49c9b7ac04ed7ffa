"""Words spread evenly over one variable, with the others uncorrelated with it."""

import numpy as np

from affectcore import _core
from affectcore._runtime.arrays import Indices
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import task
from affectcore._runtime.resources import new_run
from affectcore.stimuli.cells import Range
from affectcore.stimuli.design import Design
from affectcore.stimuli.pool import Variable
from affectcore.stimuli.results import columns_of
from affectcore.stimuli.sets import SAMPLE

MOST_CATEGORIES = 50
# The share of the words that is left out at each end.
_THINNEST = 0.005


def _ends(design: Design, spread: Variable, n: int) -> tuple[float, float]:
    """Where no range is given, the few most extreme words are left out: they offer no choice."""
    values = spread.values[design.members[0]]
    trimmed = min(_THINNEST, (1 - n / len(values)) / 2)
    low, high = np.quantile(values, [trimmed, 1 - trimmed]).tolist()
    for (level,) in design.factors:
        if level.variable is spread and isinstance(level.span, Range):
            low = max(level.span.low, values.min()) if level.span.low > -np.inf else low
            high = min(level.span.high, values.max()) if level.span.high < np.inf else high
    return low, high


def choose_spread(design: Design, spread: Variable, n: int) -> Indices:
    """The pool's rows, in rising order of `spread`."""
    if len(design.forced) > n:
        raise InputError(f"There are {len(design.forced):,} words to include, but n is {n:,}.")
    words = design.candidates(5 * SAMPLE + 100 * n)
    if (possible := len(np.unique(words.families))) < n:
        raise InputError(
            f"Only {possible:,} words can be chosen, not {n:,}. Words with a missing value, "
            "excluded words and further words of a family do not count."
        )
    order = np.argsort(spread.values[words.rows], kind="stable")
    rows = words.rows[order]
    columns = [spread.standardised(rows)]
    for variable in design.matched:
        if variable.levels is None:
            columns.append(variable.standardised(rows))
        elif len(np.unique(variable.values[rows])) > MOST_CATEGORIES:
            raise InputError(
                f"{variable.name!r} has more than {MOST_CATEGORIES} categories, which is the limit "
                "for a spread."
            )
        else:
            columns.extend(columns_of(variable, rows).values())
    low, high = _ends(design, spread, n)
    if low == high:
        raise InputError(f"Nearly every word has {spread.name} {low:g}, so there is no spread.")
    mean, sd = spread.moments
    # Like a word's distance from its target, its error is counted in squared steps, but mildly.
    variances = (
        np.zeros(len(rows)) if spread.errors is None else spread.errors[:, rows].mean(0) ** 2
    )
    costs = variances / (variances.mean() or 1)
    arrays = _core.selection.Candidates(
        np.stack(columns, axis=1), costs, words.families[order], words.forced[order]
    )
    with task("Spreading") as report:
        targets = (np.linspace(low, high, n) - mean) / sd
        return rows[_core.selection.spread_evenly(new_run(report), arrays, targets, design.seed)]
