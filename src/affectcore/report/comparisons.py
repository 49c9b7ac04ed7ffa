"""Plots of an evaluation. Each returns a figure with a panel for every norm, or for one."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from affectcore.report.plots import chosen_norms
from affectcore.report.style import BLUE, FONT_SIZE, label, literal, panels
from affectcore.validation.results import Evaluation

_MARKERS = "os^vDP<>X"


def plot_methods(result: Evaluation, norm: str | None = None) -> Figure:
    """Each method's held-out r, with its 95% interval.

    Parameters
    ----------
    result : Evaluation
    norm : str, optional
        The default is a panel for each norm.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.cross_validate(ratings, "spelling", ["knn", "mean"], learning_curve=[30])
    >>> len(plot_methods(result).axes)
    2
    """
    norms = chosen_norms(list(result.scores.index.unique("norm")), norm)
    count = len(result.scores.index.unique("method"))
    figure, axes = panels(len(norms), height=1.0 + 0.25 * count)
    for panel, name in zip(axes, norms, strict=True):
        scores, places = result.scores.xs(name, level="norm"), np.arange(count)
        panel.hlines(places, scores["r_low"], scores["r_high"], BLUE)
        panel.plot(scores["r"], places, "o", color=BLUE, ms=4.5)
        panel.set_yticks(places, [literal(method, 24) for method in scores.index])
        panel.set_ylim(count - 0.5, -0.5)
        panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        label(panel, name, "Held-out r")
    return figure


def plot_learning_curve(result: Evaluation, norm: str | None = None, measure: str = "r") -> Figure:
    """Held-out "r" or "rmse" against the number of ratings, as in Sedoc et al.'s Figure 2.

    Parameters
    ----------
    result : Evaluation
    norm : str, optional
        The default is a panel for each norm.
    measure : {"r", "rmse"}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.cross_validate(ratings, "spelling", ["knn", "mean"], learning_curve=[30])
    >>> len(plot_learning_curve(result).axes)
    2
    """
    curves = result.table("learning_curve").reset_index()
    norms = chosen_norms(list(curves["norm"].unique()), norm)
    figure, axes = panels(len(norms))
    for panel, name in zip(axes, norms, strict=True):
        methods = curves[curves["norm"] == name].groupby("method", sort=False)
        lines = []
        for place, (_, curve) in enumerate(methods):
            marker = _MARKERS[place % len(_MARKERS)]
            lines += panel.plot(
                curve["ratings"], curve[measure], marker=marker, ms=4, linewidth=1.2
            )
            bounds = curve[f"{measure}_low"], curve[f"{measure}_high"]
            colour = lines[-1].get_color()
            panel.fill_between(curve["ratings"], *bounds, color=colour, alpha=0.15, linewidth=0)
        panel.set_xscale("log")
        panel.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        panel.xaxis.set_major_formatter("{x:,.0f}")
        panel.xaxis.set_minor_locator(NullLocator())
        names = [literal(method, 24) for method, _ in methods]
        panel.legend(lines, names, frameon=False, fontsize=FONT_SIZE)
        label(
            panel, name, "Ratings learned from", "Held-out " + ("r" if measure == "r" else "RMSE")
        )
    return figure
