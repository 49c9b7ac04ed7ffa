"""The plot of a rating study's raters."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from affectcore._runtime.errors import InputError
from affectcore.ratings import raters as reasons
from affectcore.ratings.study import Study
from affectcore.report import style

_FEW, _FEW_ANSWERS = "too few answers to judge", 10
_MARKS = {
    _FEW: (style.GREY, "."),
    reasons.RANDOM: (style.RED, "X"),
    reasons.REVERSED: (style.PINK, "v"),
    reasons.CONSTANT: (style.ORANGE, "s"),
    reasons.FAST: (style.GREEN, "D"),
    reasons.NAMED: (style.GREY, "P"),
}
_MOST_NAMED = 12


def _draw(panel: Axes, raters: pd.DataFrame, x: "pd.Series[float]") -> None:
    # A rater who never varies has no correlation, and is drawn at 0.
    y, kinds = raters["r"].fillna(0), raters["suspect"].str.partition(" (")[0]
    size = float(np.interp(np.log10(len(raters)), [1.5, 3.5], [6, 2.5]))
    alpha = float(np.interp(np.log10(len(raters)), [1.5, 3.5], [0.85, 0.5]))
    kinds = kinds.mask((kinds == "") & (raters["n"] < _FEW_ANSWERS), _FEW)
    panel.axhline(0, color=style.FAINT, lw=1, zorder=0)
    for kind, (colour, marker) in {"": (style.BLUE, "o"), **_MARKS}.items():
        if count := (rows := kinds == kind).sum():
            name = f"{kind or 'no fault found'} ({count:,})"
            panel.plot(x[rows], y[rows], marker, ms=size, mew=0, alpha=alpha, c=colour, label=name)
    panel.set_ylim(min(y.min(), 0) - 0.12, 1.03)
    panel.margins(x=0.12)


def _name_suspects(panel: Axes, raters: pd.DataFrame, x: "pd.Series[float]") -> None:
    suspects = raters[(raters["suspect"] != "") & x.notna()]
    if len(suspects) > _MOST_NAMED:
        return
    points = np.column_stack([x[suspects.index], suspects["r"].fillna(0)])
    panel.autoscale_view()
    shares = (panel.transScale + panel.transLimits).transform(points)
    taken: list[tuple[float, float]] = []
    for at in np.argsort(-shares[:, 1]):
        across, up = shares[at]
        while any(abs(across - left) < 0.15 and abs(up - top) < 0.045 for left, top in taken):
            up -= 0.046
        taken.append((across, up))
        side = -1 if across > 0.75 else 1
        panel.text(
            across + 0.025 * side,
            up,
            style.literal(suspects.index[at], 14),
            transform=panel.transAxes,
            ha="right" if side < 0 else "left",
            va="center",
            size=style.FONT_SIZE - 1,
            color=style.INK,
        )


def plot_raters(study: Study) -> Figure:
    """Each rater's agreement with the others, against how alike and how fast their answers were.

    Parameters
    ----------
    study : Study
        The result of `aggregate`.

    Returns
    -------
    matplotlib.figure.Figure
        A point for each rater, marked by the reason to leave them out. There is a panel for
        speed if the export has times.

    Examples
    --------
    >>> import pandas as pd
    >>> from affectcore.ratings.aggregation import aggregate
    >>> wide = pd.DataFrame({"word": ["sun", "war"], "P1": [8, 1], "P2": [9, 2], "P3": [7, 3]})
    >>> len(plot_raters(aggregate(wide)).axes)
    1
    """
    raters = study.raters
    if raters.empty:
        raise InputError(
            "There are no raters to plot. Name their column with rater_column= (--rater-column)."
        )
    views = {}
    if not study.best_worst:
        views["Same answer"] = 100 * raters["same_answer"], "Share of the commonest answer (%)"
    if (raters["seconds"] > 0).any():
        views["Speed"] = raters["seconds"].where(raters["seconds"] > 0), "Seconds for an answer"
    if not views:
        views["Agreement"] = raters["r"].rank(method="first"), "Raters, in order of agreement"
    figure, axes = style.panels(len(views), width=4.4 if len(views) > 1 else 5.6, height=4)
    for panel, (title, (x, name)) in zip(axes, views.items(), strict=True):
        if title == "Speed":
            panel.set_xscale("log")
            panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            panel.xaxis.set_major_formatter("{x:g}")
            panel.minorticks_off()
        _draw(panel, raters, x)
        _name_suspects(panel, raters, x)
        style.label(panel, title, name, "Correlation with the other raters")
    figure.legend(
        *axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=len(views) + 1,
        frameon=False,
        fontsize=style.FONT_SIZE,
    )
    return figure
