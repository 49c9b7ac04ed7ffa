"""`split_lists`: every item into one of several equivalent lists, for counterbalancing."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from affectcore import _core
from affectcore._runtime.arrays import Floats, Indices
from affectcore._runtime.errors import InputError, whole_number
from affectcore._runtime.progress import task
from affectcore._runtime.resources import new_run, require_memory
from affectcore.model import defaults
from affectcore.stimuli.design import matched_variables, names_in
from affectcore.stimuli.paragraph import lists_methods
from affectcore.stimuli.pool import Pool, TableLike, Variable
from affectcore.stimuli.results import MOST_SHOWN, Groups, Selection

# In SDs. The search ends once no two lists' means or SDs are farther apart.
_GAP = 0.0005
# Columns that number the rows, or that `select` adds, are no properties of the items.
_BOOKKEEPING = ("set", "probability", "list", "id", "index", "column1")


def split_lists(
    table: TableLike,
    k: int = 2,
    match: str | Iterable[str] | None = None,
    *,
    together: str | None = None,
    word_column: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Selection:
    """Divide all the items into lists with equal means, SDs and shares of categories.

    The lists' sizes differ by at most one, unless rows are kept `together`.

    Parameters
    ----------
    table : DataFrame or path
        A row per item, such as the `items` that `select` chose. Text columns are categories. Rows
        that lack a value are shared out evenly too.
    k : int, default 2
        The number of lists.
    match : list of str, optional
        The columns on which the lists should be alike. The default is every column of numbers,
        and every column of up to 12 categories.
    together : str, optional
        A column such as `set`. Rows with the same value in it go to the same list.
    word_column, encoding : str, optional
        The column of words and a file's text encoding, where they are not plain.
    seed : int, default 0
        The same seed gives the same lists, on any number of threads.

    Returns
    -------
    Selection
        Its `items` are the table's rows, in their order, each with its `list`, from 1. It also has
        the `summary` table and `methods` paragraph for a paper, and the `balance` reached.

    Examples
    --------
    >>> import pandas as pd
    >>> import affectcore as ac
    >>> table = pd.DataFrame(
    ...     {"length": [3, 3, 5, 5], "pos": ["noun", "verb", "noun", "verb"]},
    ...     index=["dog", "run", "house", "dance"],
    ... )
    >>> lists = ac.split_lists(table, k=2, match=["length", "pos"])
    >>> sorted(map(list, lists.items.groupby("list").groups.values()))
    [['dog', 'dance'], ['run', 'house']]
    """
    k, seed = whole_number("k", k, 2), whole_number("seed", seed, 0) % 2**64
    wanted = None if match is None else names_in(match)
    pool = Pool.of(table, wanted, word_column, encoding, defaults.LEVEL)
    variables = _usual(pool) if wanted is None else matched_variables(pool, wanted, {})[0]
    features, levels = _features(variables, len(pool)), _levels(variables, len(pool))
    if together is None:
        members = _split(features, levels, k, seed, "items")
    else:
        bond = pool.variable(together)
        together, units = bond.name, _units(bond)
        members = _split(*_by_unit(features, levels, units), k, seed, f"values of {together}")[
            units
        ]
    rows = np.arange(len(pool))
    names = [variable.name for variable in variables]
    groups = Groups("list", list(range(1, k + 1)), rows, members, variables, names)
    balance = groups.balance()
    items = pool.items(rows, {"list": members + 1})
    return Selection(
        items,
        groups.summary(balance),
        balance,
        lists_methods(groups, balance, together, seed),
        groups,
    )


def _split(features: Floats, levels: Indices, k: int, seed: int, noun: str) -> Indices:
    if k > len(features):
        raise InputError(f"There are more lists ({k:,}) than {noun} ({len(features):,}).")
    count = int(levels.max(initial=-1)) + 1
    require_memory(12 * k * count, "Counting each list's categories", "Match fewer categories.")
    with task("Splitting") as report:
        found = _core.selection.split_lists(new_run(report), features, levels, count, k, _GAP, seed)
    return found.astype(np.int64)


def _units(bond: Variable) -> Indices:
    """A number for each value, and one of its own for each row without a value."""
    codes = pd.factorize(bond.values)[0]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _by_unit(features: Floats, levels: Indices, units: Indices) -> tuple[Floats, Indices]:
    """A unit has its items' sums and counts of categories as features, and its size as a level."""
    count = int(levels.max(initial=-1)) + 1
    sizes = np.bincount(units)
    require_memory(24 * len(sizes) * count, "Counting the categories", "Match fewer categories.")
    tallies = np.zeros((len(sizes), count))
    np.add.at(tallies, (units[:, None], levels), 1)
    tallies -= np.outer(sizes, tallies.sum(0) / len(units))
    sums = pd.DataFrame(features).groupby(units).sum().to_numpy()
    return np.column_stack([sums, tallies]), np.unique(sizes, return_inverse=True)[1][:, None]


def _usual(pool: Pool) -> list[Variable]:
    def varies(variable: Variable) -> bool:
        distinct = len(np.unique(variable.values[~np.isnan(variable.values)]))
        most = len(pool) if variable.levels is None else min(MOST_SHOWN, len(pool) // 2)
        return distinct > 1 and (distinct <= most or variable.name == "cell")

    names = [n for n in pool.columns if n.lower() not in _BOOKKEEPING and not pool.is_companion(n)]
    return list(filter(varies, map(pool.variable, names)))


def _features(variables: list[Variable], count: int) -> Floats:
    """Two columns for each variable, whose means in a list move as its mean and its SD do."""
    numeric = [variable for variable in variables if variable.levels is None]
    features = np.empty((count, 2 * len(numeric)))
    for at, variable in enumerate(numeric):
        values = variable.standardised(slice(None))
        features[:, 2 * at] = values
        features[:, 2 * at + 1] = (values**2 - np.nanmean(values**2)) / 2
    return np.nan_to_num(features, copy=False)


def _levels(variables: list[Variable], count: int) -> Indices:
    """A column for each variable's categories, or for whether its value is missing."""
    columns = [np.nan_to_num(v.values, nan=-1) + 1 for v in variables if v.levels is not None]
    lacking = (np.isnan(v.values) for v in variables if v.levels is None)
    columns += list({mask.tobytes(): 1.0 * mask for mask in lacking if mask.any()}.values())
    levels = np.array(columns, dtype=np.int64).reshape(len(columns), count).T
    sizes = levels.max(0) + 1
    return np.asarray(levels + (np.cumsum(sizes) - sizes))
