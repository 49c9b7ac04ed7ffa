"""Plots of a validation. Each returns a figure with a panel for every norm, or for one."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from affectcore._runtime.errors import InputError, examples
from affectcore.io.names import matching_name
from affectcore.report.style import (
    BLUE,
    FAINT,
    FONT_SIZE,
    GREY,
    INK,
    MARGIN,
    RED,
    label,
    literal,
    margin_for,
    panels,
)
from affectcore.validation.display import correlation
from affectcore.validation.results import Validation


def chosen_norms(norms: list[str], norm: str | None) -> list[str]:
    if norm is not None and norm not in norms:
        raise InputError(f"There is no norm {norm!r} here, only {examples(norms, 12)}.")
    return norms if norm is None else [norm]


def _rows_by_norm(result: Validation, name: str, norm: str | None) -> dict[str, pd.DataFrame]:
    table = result.table(name)
    norms = chosen_norms(list(table.index.unique("norm")), norm)
    return {each: table.loc[[each]].droplevel("norm") for each in norms}


def _cloud(panel: Axes, x: "pd.Series[float]", y: "pd.Series[float]", colour: str = BLUE) -> None:
    """A point for each word, fainter as there are more; an image even in a vector file."""
    size, alpha = np.interp(np.log10(len(x)), [2, 4.3], [4, 1.8]), min(0.7, 18 / len(x) ** 0.5)
    panel.plot(x, y, "o", ms=size, mew=0, alpha=alpha, color=colour, rasterized=True)
    panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _note(panel: Axes, text: str) -> None:
    panel.text(0.03, 0.98, text, transform=panel.transAxes, va="top", size=FONT_SIZE, color=INK)


def plot_estimates(result: Validation, norm: str | None = None) -> Figure:
    """Ratings against estimates, with the mean rating in each band of the estimates.

    Parameters
    ----------
    result : Validation
    norm : str, optional
        The default is a panel for each norm.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="knn"))
    >>> len(plot_estimates(result).axes)
    2
    """
    bands = _rows_by_norm(result, "calibration", norm)
    figure, axes = panels(len(bands), margin=MARGIN)
    for panel, (name, band) in zip(axes, bands.items(), strict=True):
        pairs = result.pairs[name]
        _cloud(panel, pairs["estimate"], pairs["human"])
        if name not in result.on_other_scales:
            values = pairs[["estimate", "human"]].to_numpy()
            ends = [values.min(), values.max()]
            panel.plot(ends, ends, color=GREY, linewidth=0.8, linestyle="--")
        panel.plot(band["estimate"], band["human"], "o-", color=RED, ms=3.5, linewidth=1)
        _note(panel, f"r = {correlation(result.scores['r'][name])}\nn = {len(pairs):,}")
        label(panel, name, "Estimate", "Human rating")
    return figure


def circumplex_norms(result: Validation) -> tuple[str, str] | None:
    """Valence and arousal, if both are there for the same words."""
    x, y = (matching_name(name, list(result.pairs)) for name in ("valence", "arousal"))
    if x and y and len(result.pairs[x].index.intersection(result.pairs[y].index)) > 2:
        return x, y
    return None


def plot_circumplex(
    result: Validation, norms: tuple[str, str] | None = None, side: str | None = None
) -> Figure:
    """Arousal against valence, among the ratings and among the estimates.

    Parameters
    ----------
    result : Validation
    norms : (str, str), optional
        Any two other norms.
    side : {"human", "estimate"}, optional
        The default is a panel for each.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="knn"))
    >>> len(plot_circumplex(result).axes)
    2
    """
    if (norms := norms or circumplex_norms(result)) is None:
        raise InputError("The circumplex needs valence and arousal, or two norms named in `norms`.")
    for name in norms:
        chosen_norms(list(result.pairs), name)
    across, up = result.pairs[norms[0]].align(result.pairs[norms[1]], join="inner", axis=0)
    titles = {"human": "Human ratings", "estimate": "Estimates"}
    figure, axes = panels(1 if side else 2, margin=MARGIN)
    for panel, column in zip(axes, [side] if side else titles, strict=True):
        _cloud(panel, across[column], up[column])
        # Both sides get the same limits, so that shrinkage shows.
        for other in titles:
            panel.update_datalim(np.column_stack([across[other], up[other]]))
        bands = pd.qcut(across[column].rank(method="first"), min(12, max(len(up) // 30, 1)))
        trend = [table[column].groupby(bands, observed=True).mean() for table in (across, up)]
        panel.plot(*trend, color=RED, linewidth=1.4)
        label(panel, titles[column], *norms)
    return figure


def plot_contamination(result: Validation, norm: str | None = None) -> Figure:
    """The estimates' minus the ratings' correlation with each variable, and its 95% interval.

    Parameters
    ----------
    result : Validation
    norm : str, optional
        The default is a panel for each norm.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="knn"))
    >>> len(plot_contamination(result).axes)
    2
    """
    tables = _rows_by_norm(result, "contamination", norm)
    bounds = result.contamination[["difference_low", "difference_high"]]
    reach = 1.08 * max(bounds.abs().to_numpy().max(), 0.05)
    names = {name: literal(name, 24) for name in result.contamination.index.unique("variable")}
    height = 1.0 + 0.22 * max(map(len, tables.values()))
    figure, axes = panels(len(tables), height=height, margin=margin_for(list(names.values())))
    for panel, (name, table) in zip(axes, tables.items(), strict=True):
        places, differs = np.arange(len(table)), table["differs"].to_numpy()
        panel.axvline(0, color=FAINT, linewidth=1, zorder=0)
        colours = [RED if each else GREY for each in differs]
        panel.hlines(places, table["difference_low"], table["difference_high"], colours)
        for rows, face, edge in ((differs, RED, RED), (~differs, "white", GREY)):
            panel.plot(table["difference"][rows], places[rows], "o", ms=4.5, mfc=face, mec=edge)
        panel.set_yticks(places, [names[variable] for variable in table.index])
        panel.set(xlim=(-reach, reach), ylim=(len(table) - 0.5, -0.5))
        panel.xaxis.set_major_locator(MaxNLocator(4, symmetric=True, steps=[1, 2, 5, 10]))
        label(panel, name, "Difference in r")
    return figure


def plot_frequency(result: Validation, norm: str | None = None) -> Figure:
    """RMSE in each band of word frequency, with its 95% interval.

    Parameters
    ----------
    result : Validation
    norm : str, optional
        The default is a panel for each norm.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="knn"))
    >>> len(plot_frequency(result).axes)
    2
    """
    tables = _rows_by_norm(result, "by_frequency", norm)
    figure, axes = panels(len(tables), height=2.3, margin=MARGIN)
    for panel, (name, table) in zip(axes, tables.items(), strict=True):
        panel.vlines(table.index, table["rmse_low"], table["rmse_high"], BLUE)
        panel.plot(table.index, table["rmse"], "o-", color=BLUE, ms=4, linewidth=1)
        ranges = zip(table["from"], table["to"], strict=True)
        panel.set_xticks(table.index, [f"{low:.1f}–{high:.1f}" for low, high in ranges])
        panel.set(xlim=(0.5, len(table) + 0.5), ylim=(0, 1.15 * table["rmse_high"].max() or 1))
        label(panel, name, "Word frequency (Zipf)", "RMSE")
    return figure


def plot_calibration(result: Validation, norm: str | None = None) -> Figure:
    """The intervals' coverage in each band of the estimates and of word frequency.

    Parameters
    ----------
    result : Validation
    norm : str, optional
        The default is a panel for each norm.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="knn"))
    >>> len(plot_calibration(result).axes)
    2
    """
    norms = chosen_norms(list(result.table("coverage").index), norm)
    kinds = [("by estimate", result.calibration, BLUE, "o", -0.1)]
    if not result.by_frequency.empty:
        kinds.append(("by frequency", result.by_frequency, RED, "s", 0.1))
    level = result.provenance.level
    lowest = min(level - 0.1, *(kind[1]["coverage_low"].min() for kind in kinds))
    last = max(kind[1].index.get_level_values("band").max() for kind in kinds)
    figure, axes = panels(len(norms), height=2.3, margin=MARGIN)
    for panel, name in zip(axes, norms, strict=True):
        panel.axhline(level, color=GREY, linewidth=0.8, linestyle="--")
        for title, table, colour, marker, shift in kinds:
            bands = table[table.index.get_level_values("norm") == name]
            places = bands.index.get_level_values("band") + shift
            panel.vlines(places, bands["coverage_low"], bands["coverage_high"], colour)
            panel.plot(places, bands["coverage"], marker, color=colour, ms=4, label=title)
        panel.set(xlim=(0.5, last + 0.5), ylim=(lowest - 0.2 * (1 - lowest), 1.005))
        panel.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panel.legend(loc="lower center", ncols=2, frameon=False, fontsize=FONT_SIZE, borderpad=0)
        label(panel, name, "Band, from lowest to highest", "Coverage")
    return figure
