"""`select`: matched stimuli for a factorial design, or an even spread over one variable."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, not_negative, notify, whole_number
from affectcore.model import defaults
from affectcore.stimuli.cells import factors_of
from affectcore.stimuli.design import Design, WordsLike, listed_words, matched_variables, names_in
from affectcore.stimuli.paragraph import selection_methods
from affectcore.stimuli.pool import Pool, TableLike, Variable
from affectcore.stimuli.results import Groups, Selection
from affectcore.stimuli.sets import choose_sets
from affectcore.stimuli.spread import choose_spread

_USUAL_MATCHES = ("length", "zipf")
# A gap in SDs, or a correlation, that is worth a notice.
_NOTABLE, _CONFOUNDING = 0.1, 0.25


def select(
    table: TableLike,
    cells: Mapping[str, object] | None = None,
    match: str | Iterable[str] | None = None,
    n: int | Literal["all"] = 40,
    *,
    tolerance: Mapping[str, float] | None = None,
    spread: str | None = None,
    include: WordsLike | None = None,
    exclude: WordsLike | None = None,
    one_per_family: bool = True,
    face_value: bool = False,
    level: float = defaults.LEVEL,
    language: str | None = None,
    word_column: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Selection:
    """Choose stimuli that differ on some variables and are matched on others.

    The words come in sets, with one word of each cell. The search makes the words of a set as alike
    as it can, while it brings the cells' means within 0.01 SD of each other and their SDs within
    0.02. Where the cells rest on estimates, it prefers words that are likely to lie in their cell.

    Parameters
    ----------
    table : DataFrame or path
        A row per item, such as the table of `lookup` or `extend`. Text columns are categories.
        Rows that lack a value which the design needs are passed over. A column `NORM` holds
        estimates if the table has `NORM_se`, or `NORM_low` and `NORM_high`. A value in
        `NORM_human` takes the estimate's place.
    cells : dict, optional
        For each factor, a list of its levels: ranges such as `(1, 3.5)`, which include their ends
        and are open where an end is None, or categories. A dict in place of the list names the
        levels. Every combination of levels is a cell, and a factor with one level is a filter.
    match : list of str, optional
        The columns to match. Categories are matched exactly within each set. A factor is matched
        between the cells that share its level. The default is `length` and `zipf`, if the table
        has them.
    n : int or "all", default 40
        The number of words in each cell. "all" asks for as many as the search can find.
    tolerance : dict, optional
        For any column, the largest range inside a set, in the column's units.
    spread : str, optional
        A column to cover evenly with `n` words, while those in `match` stay uncorrelated with it.
        `cells` may then give one range or category for any column, this one included.
    include, exclude : list of str, DataFrame or path, optional
        Words that must be chosen, and words that may not be.
    one_per_family : bool, default True
        Never choose two forms or senses of one word, such as *dog* and *dogs*. Families come from
        the table's `lemma` column, or else from the language's dictionary.
    face_value : bool, default False
        Treat estimates as if they were exact.
    level : float, default 0.9
        The level of the table's intervals, from `NORM_low` to `NORM_high`.
    language : str, optional
        The words' language, for their families. By default it is told from the words.
    word_column, encoding : str, optional
        The column of words and a file's text encoding, where they are not plain.
    seed : int, default 0
        The same seed gives the same stimuli, on any number of threads.

    Returns
    -------
    Selection
        Its `items` are the words, with their `cell` and `set`. It also has the `summary` table
        and `methods` paragraph for a paper, the `balance` reached and the expected `gaps`.

    Raises
    ------
    InputError
        If the design cannot be met. The message names the cell or tolerance at fault, and the
        number of sets that were found.

    Examples
    --------
    >>> import pandas as pd
    >>> import affectcore as ac
    >>> table = pd.DataFrame(
    ...     {"valence": [2.1, 2.5, 1.9, 7.9, 8.2, 7.0], "length": [3, 5, 8, 3, 5, 6]},
    ...     index=["war", "grief", "disaster", "joy", "peace", "garden"],
    ... )
    >>> chosen = ac.select(table, cells={"valence": [(1, 3), (7, 9)]}, match=["length"], n=2)
    >>> chosen.items["set"].to_dict()
    {'war': 1, 'grief': 2, 'joy': 1, 'peace': 2}
    >>> chosen.items.loc["joy", "cell"]
    'valence 7-9'
    """
    cells, tolerance = cells or {}, tolerance or {}
    _check_arguments(cells, tolerance, spread)
    count = None if n == "all" else whole_number('n, unless it is "all",', n)
    named = [*map(str, cells), *([] if spread is None else [str(spread)])]
    wanted = names_in(_USUAL_MATCHES if match is None else match)
    needed = [*named, *wanted, *map(str, tolerance)]
    pool = Pool.of(table, needed, word_column, encoding, level, face_value, language)
    factors = factors_of(pool, cells)
    varied = [levels[0].variable for levels in factors if len(levels) > 1]
    covered = None if spread is None else pool.variable(str(spread))
    if match is None:
        free = set(pool.columns) - {variable.name for variable in [*varied, covered] if variable}
        wanted = [name for name in wanted if name in free and (varied or covered)]
    matched, tolerances = matched_variables(pool, wanted, tolerance)
    design = Design(
        pool,
        factors,
        covered,
        matched,
        tolerances,
        listed_words(include),
        listed_words(exclude),
        one_per_family,
        whole_number("seed", seed, 0) % 2**64,
    )
    pool.mention_missing_errors(varied or design.variables[:1])
    return _factorial(design, count) if covered is None else _even(design, covered, count)


def _check_arguments(cells: object, tolerance: object, spread: str | None) -> None:
    if not isinstance(cells, Mapping) or not (cells or spread):
        raise InputError(
            'Give the design, as in cells={"valence": [(1, 3.5), (6.5, 9)]} (--cells '
            'valence=1-3.5,6.5-9), or a variable to cover, as in spread="valence" (--spread).'
        )
    if not isinstance(tolerance, Mapping):
        raise InputError(f'Give tolerances by column, as in {{"length": 1}}, not {tolerance!r}.')
    for name, limit in tolerance.items():
        not_negative(f"The tolerance on {name}", limit)
    if tolerance and spread:
        raise InputError("A tolerance limits a set of matched words, and a spread has no sets.")


def _factorial(design: Design, n: int | None) -> Selection:
    levels = {}
    for variable in design.matched:
        if factor := design.varied.get(variable.name):
            if variable.levels is not None or variable.name in design.tolerances:
                raise InputError(
                    f"{variable.name!r} differs between the cells, so the words of a set cannot "
                    "also agree on it."
                )
            levels[variable.name] = design.levels_of(factor)
    sets, probabilities = choose_sets(design, n)
    # In order of the first matched variable, the sets are easier to read through.
    keys = [variable.values[sets].mean(1) for variable in reversed(design.matched)]
    order = np.lexsort([sets[:, 0], *keys])
    rows, probabilities = sets[order].T.ravel(), probabilities[order].T.ravel()
    labels = [cell.label for cell in design.cells]
    members = np.repeat(np.arange(len(labels)), len(sets))
    first = {
        "cell": np.array(labels, dtype=object)[members],
        "set": np.tile(np.arange(1, len(sets) + 1), len(labels)),
    }
    if any(factor[0].variable.errors is not None for factor in design.factors):
        first["probability"] = probabilities
    matched = [variable.name for variable in design.matched]
    groups = Groups("cell", labels, rows, members, design.variables, matched, levels)
    balance = groups.balance()
    _mention_gap(design, groups, balance)
    _mention_confounds(design, groups)
    methods = selection_methods(design, groups, balance, first.get("probability"))
    return Selection(
        design.pool.items(rows, first), groups.summary(balance), balance, methods, groups
    )


def _mention_gap(design: Design, groups: Groups, balance: pd.DataFrame) -> None:
    gaps = {name: balance["mean_gap"][name] for name in groups.matched if name in balance.index}
    if not gaps or gaps[name := max(gaps, key=gaps.__getitem__)] < _NOTABLE:
        return
    where = ""
    if name not in design.varied:
        means = groups.moments(design.pool.variable(name).values[groups.rows])[1]
        where = f", from {means.min():.3g} in {groups.labels[means.argmin()]!r}"
        where += f" to {means.max():.3g} in {groups.labels[means.argmax()]!r}"
    notify(
        f"The cells' means of {name} still differ by {gaps[name]:.2f} SD{where}. Fewer sets, wider "
        "ranges or a larger table would leave more choice."
    )


def _mention_confounds(design: Design, groups: Groups) -> None:
    """Cells that share a level of one factor may still lie in different parts of its range."""
    free = {
        name: design.levels_of(factor)
        for name, factor in design.varied.items()
        if factor[0].variable.levels is None and name not in groups.matched
    }
    gaps = replace(groups, levels=free).balance()["mean_gap"][list(free)] if free else pd.Series()
    for name, gap in gaps[gaps >= _CONFOUNDING].items():
        notify(
            f"Cells at the same level of {name} differ in it by up to {gap:.2f} SD. To match them "
            f"on it too, add {name} to match= (--match)."
        )


def _even(design: Design, spread: Variable, n: int | None) -> Selection:
    if n is None or n < 3:
        raise InputError("For a spread, n must be a number of words, from 3.")
    if spread.levels is not None:
        raise InputError(
            f"{spread.name!r} holds categories, and a spread needs numbers. Use cells."
        )
    if design.varied:
        raise InputError(
            f"With a spread, cells can only narrow the pool, so give {next(iter(design.varied))!r} "
            "one range or category."
        )
    if spread in design.matched:
        raise InputError(
            f"{spread.name!r} cannot be uncorrelated with itself. Take it out of match."
        )
    rows = choose_spread(design, spread, n)
    matched = [variable.name for variable in design.matched]
    members = np.zeros(n, dtype=np.int64)
    groups = Groups("words", ["all"], rows, members, design.variables, matched, spread=spread)
    balance = groups.balance()
    left = groups.correlations(design.matched).abs()
    if left.max() >= _NOTABLE:
        worst = str(left.idxmax())
        notify(
            f"{spread.name} still correlates with {worst} (r = {balance['r'][worst]:.2f}). "
            "Fewer words, a narrower range or a larger table would leave more choice."
        )
    methods = selection_methods(design, groups, balance, None)
    return Selection(design.pool.items(rows, {}), groups.summary(balance), balance, methods, groups)
