"""The distributions of chosen stimuli, cell by cell or list by list."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from affectcore._runtime.errors import InputError
from affectcore.report import style
from affectcore.stimuli.pool import Variable
from affectcore.stimuli.results import Groups, Selection, columns_of

_MOST_GROUPS, _MOST_PANELS = 64, 24
# In one panel. More would only hide each other, and swell a vector file.
_MOST_DOTS = 3000


def plot_stimuli(selection: Selection) -> Figure:
    """Draw each variable's distribution in each cell or list.

    A dot is an item, and a black mark is the mean, with one SD to either side. Categories are
    drawn as shares. For an even spread, each variable is drawn against the one that is spread.

    Parameters
    ----------
    selection : Selection
        What `select` or `split_lists` returned.

    Returns
    -------
    matplotlib.figure.Figure
        A panel for each of the first 24 variables. Save it with its `savefig`.

    Examples
    --------
    >>> import pandas as pd
    >>> import affectcore as ac
    >>> lists = ac.split_lists(pd.DataFrame({"length": range(20), "zipf": [2, 3, 4, 5] * 5}))
    >>> len(ac.report.plot_stimuli(lists).axes)
    2
    """
    if not isinstance(selection, Selection):
        raise InputError("plot_stimuli draws what select or split_lists returned, not its items.")
    groups = selection.groups
    variables = groups.shown[:_MOST_PANELS]
    if not variables or len(groups.labels) > _MOST_GROUPS:
        raise InputError(
            f"A plot needs a variable to show, and at most {_MOST_GROUPS} {groups.by}s."
        )
    if groups.spread is not None:
        return _spread(groups, variables)
    names = [
        style.literal(name if groups.by == "cell" else f"list {name}", 48) for name in groups.labels
    ]
    across = len(variables) if len(variables) <= 4 else 3 if len(variables) in (5, 6, 9) else 4
    width = 2.6 + style.margin_for(names) / across
    figure, axes = style.panels(len(variables), width, 1.1 + 0.34 * len(names), across)
    for place, (panel, variable) in enumerate(zip(axes, variables, strict=True)):
        if variable.levels is None:
            _distributions(panel, groups, variable)
            d = selection.balance["d"][variable.name]
            among = " within a level" if variable.name in groups.levels else ""
            style.label(panel, variable.name, "" if np.isnan(d) else f"largest d{among} = {d:.2f}")
        else:
            _shares(panel, groups, variable)
        panel.set_yticks(range(len(names)), names if place % across == 0 else [""] * len(names))
        panel.set_ylim(len(names) - 0.5, -0.5)
    return figure


def _distributions(panel: Axes, groups: Groups, variable: Variable) -> None:
    values = variable.values[groups.rows]
    random = np.random.default_rng(0)
    drawn = random.permutation(len(values))[:_MOST_DOTS]
    members = groups.members[drawn]
    colours = np.array(style.COLOURS[:6])[members % 6]
    heights = members + random.uniform(-0.3, 0.3, len(drawn))
    panel.scatter(values[drawn], heights, s=9, c=colours, alpha=0.5, linewidths=0)
    _, means, sds = groups.moments(values)
    panel.errorbar(
        means, range(len(means)), xerr=sds, fmt="|", color=style.INK, ms=10, mew=1.6, lw=1.1
    )


def _shares(panel: Axes, groups: Groups, variable: Variable) -> None:
    left = np.zeros(len(groups.labels))
    bars, names = [], []
    for place, (name, values) in enumerate(columns_of(variable, groups.rows).items()):
        shares = 100 * groups.moments(values)[1]
        colour, alpha = style.COLOURS[place % 8], 0.8 if place < 8 else 0.4
        bars.append(panel.barh(range(len(left)), shares, 0.6, left=left, color=colour, alpha=alpha))
        names.append(style.literal(name[len(variable.name) + 1 :], 30))
        left = left + shares
    panel.set_xlim(0, 100)
    style.label(panel, variable.name, "% of items")
    panel.legend(
        bars,
        names,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        handlelength=0.8,
        fontsize=style.FONT_SIZE - 1,
    )


def _spread(groups: Groups, variables: list[Variable]) -> Figure:
    spread, *others = variables
    figure, axes = style.panels(len(variables), 3.2, 2.7, 2 if len(variables) == 4 else 3)
    along = spread.values[groups.rows]
    axes[0].hist(along, min(10, len(along)), color=style.BLUE, alpha=0.8, rwidth=0.94)
    style.label(axes[0], spread.name, spread.name, "items")
    drawn = slice(None, None, -(-len(along) // _MOST_DOTS))
    for panel, variable in zip(axes[1:], others, strict=True):
        values, title = variable.values[groups.rows], variable.name
        if variable.levels is None:
            title += f" (r = {groups.correlations([variable]).iloc[0]:z.2f})"
            slope = np.cov(along, values)[0, 1] / (along.var(ddof=1) or 1)
            ends = along[[0, -1]]
            panel.plot(ends, values.mean() + slope * (ends - along.mean()), color=style.INK, lw=1.1)
        else:
            codes = np.unique(values)
            values = np.searchsorted(codes, values).astype(np.float64)
            panel.set_yticks(
                range(len(codes)), [style.literal(variable.levels[int(c)], 20) for c in codes]
            )
        panel.scatter(along[drawn], values[drawn], s=10, color=style.BLUE, alpha=0.6, linewidths=0)
        style.label(panel, title, spread.name)
    return figure
