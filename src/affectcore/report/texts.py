"""Plots of text scores: their words, arcs and groups, and classifiers' accuracy."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, notify
from affectcore.io.names import find_name
from affectcore.ratings.columns import HIGH, LOW
from affectcore.report.style import (
    BLUE,
    FAINT,
    FONT_SIZE,
    GREY,
    INK,
    ORANGE,
    RED,
    SKY,
    label,
    literal,
    panels,
)
from affectcore.text.arcs import ARC_COLUMNS
from affectcore.text.comparisons import Comparison

_BAR_INCHES = 0.22
_MOST_PANELS, _MOST_CATEGORIES, _MOST_ERROR_BARS = 12, 60, 40
_ACCURACY_COLOURS = (GREY, ORANGE, SKY, BLUE)


def _word_bars(words: pd.DataFrame, colours: list[str], margin: float) -> tuple[Figure, Axes]:
    """A bar for each word's contribution, with the word across the axis from its bar."""
    figure, (panel,) = panels(width=6.4, height=margin + _BAR_INCHES * len(words))
    contributions = words["contribution"].to_numpy()
    panel.barh(np.arange(len(words)), contributions, color=colours, height=0.75)
    for place, (word, negated) in enumerate(zip(words.index, words["negated"], strict=True)):
        raises = contributions[place] >= 0
        panel.annotate(
            literal(word, 24) + (" (negated)" if negated else ""),
            (0, place),
            xytext=(-4 if raises else 4, 0),
            textcoords="offset points",
            ha="right" if raises else "left",
            va="center",
            fontsize=FONT_SIZE,
            color=INK,
        )
    reach = 1.05 * (np.abs(contributions).max() or 1)
    panel.set(xlim=(-reach, reach), ylim=(len(words) - 0.4, -0.6), yticks=[])
    panel.axvline(0, color=GREY, linewidth=0.8)
    panel.spines["left"].set_visible(False)
    return figure, panel


def plot_explanation(words: pd.DataFrame, top: int = 20) -> Figure:
    """The words that do most for one text's score.

    Parameters
    ----------
    words
        The result of `TextScorer.explain`.
    top
        How many words to show.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> scorer = ac.TextScorer({"good": 8, "bad": 2})
    >>> figure = plot_explanation(scorer.explain("good, good, bad"))
    """
    if words.empty:
        raise InputError("The text has no word of the norms, so there is nothing to plot.")
    shown = words.head(max(top, 1))
    figure, panel = _word_bars(shown, [BLUE if c >= 0 else RED for c in shown["contribution"]], 1)
    norm, midpoint = words.attrs.get("norm", "score"), words.attrs.get("midpoint", 0)
    score = midpoint + words["contribution"].sum()
    label(panel, f"Mean {norm}: {score:.2f}", f"Contribution to the distance from {midpoint:g}")
    return figure


def plot_comparison(comparison: Comparison, top: int = 30) -> Figure:
    """The words that do most to make two groups of texts differ.

    Parameters
    ----------
    comparison
        The result of `TextScorer.compare`. Of several groups, its highest and lowest are drawn.
    top
        How many words to show.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> scorer = ac.TextScorer({"good": 8, "bad": 2})
    >>> figure = plot_comparison(scorer.compare(["good"], ["bad"]))
    """
    words = comparison.words.head(max(top, 1))
    if words.empty:
        raise InputError("Whole-text estimates have no words to plot. Use plot_groups.")
    first, second = (literal(name, 16) for name in comparison.pair)
    kinds = {  # By whether a word is high, and whether the first group uses it more.
        (False, True): (RED, f"Low word, more in {first}"),
        (True, False): (SKY, f"High word, more in {second}"),
        (True, True): (BLUE, f"High word, more in {first}"),
        (False, False): (ORANGE, f"Low word, more in {second}"),
    }
    keys = zip(words["value"] > comparison.reference, words["shift"] > 0, strict=True)
    figure, panel = _word_bars(words, [kinds[key][0] for key in keys], 1.5)
    pair = comparison.groups.reindex(comparison.pair)
    means = [f"{name!s:.20} {mean:.2f}" for name, mean in pair["mean"].items()]
    label(
        panel,
        f"Mean {comparison.norm}: {', '.join(means)}",
        f"Contribution to the difference of {comparison.difference:+.3f}",
    )
    handles = [Patch(color=colour, label=text) for colour, text in kinds.values()]
    figure.legend(
        handles=handles, loc="outside lower center", ncols=2, frameon=False, fontsize=FONT_SIZE
    )
    return figure


def _chosen(norms: list[str], columns: str | Sequence[str] | None) -> list[str]:
    named = [columns] if isinstance(columns, str) else columns or norms[:_MOST_PANELS]
    if len(norms) > _MOST_PANELS and not columns:
        notify(
            f"Only the first {_MOST_PANELS} of {len(norms)} norms are drawn; columns= picks some."
        )
    return [norms[find_name(name, norms, "The table")] for name in named]


def _quote(panel: Axes, place: float, value: float, text: str, above: bool) -> None:
    panel.plot(place, value, "o", color=INK, markersize=3)
    panel.annotate(
        literal(text, 60),
        (place, value),
        xytext=(0, 5 if above else -5),
        textcoords="offset points",
        ha="left" if place < 0.25 else "right" if place > 0.75 else "center",
        va="bottom" if above else "top",
        fontsize=FONT_SIZE - 1,
        color=GREY,
        style="italic",
    )


def plot_arc(arc: pd.DataFrame, columns: str | Sequence[str] | None = None) -> Figure:
    """Each norm from a text's start to its end, with the sentences at its peak and its trough.

    Parameters
    ----------
    arc
        The result of `TextScorer.arc`.
    columns
        The norms to draw; by default all, up to twelve.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> scorer = ac.TextScorer({"good": 8, "bad": 2})
    >>> figure = plot_arc(scorer.arc("Good, good. Bad, bad.", window=2))
    """
    if not set(ARC_COLUMNS) <= set(arc.columns):
        raise InputError("plot_arc takes the table that TextScorer.arc gives.")
    norms = _chosen([name for name in arc.columns if name not in ARC_COLUMNS], columns)
    figure, axes = panels(len(norms), width=7.2, height=2.3, across=1 + (len(norms) > 4))
    window = arc["end"].iloc[0] - arc["start"].iloc[0] + 1
    for panel, norm in zip(axes, norms, strict=True):
        scores = arc[norm]
        panel.axhline(mean := scores.mean(), color=GREY, linewidth=0.8, linestyle=":")
        panel.fill_between(arc.index, mean, scores, color=BLUE, alpha=0.12, linewidth=0)
        panel.plot(arc.index, scores, color=BLUE, linewidth=1.5)
        if scores.nunique() > 1:
            for row, above in ((int(scores.argmax()), True), (int(scores.argmin()), False)):
                _quote(panel, arc.index[row], scores.iloc[row], arc["middle"].iloc[row], above)
        panel.set_xlim(0, 1)
        panel.margins(y=0.18)
        panel.xaxis.set_major_formatter(PercentFormatter(1))
        across = f"Place in the text (windows of {window:,} tokens)"
        label(panel, norm, across if panel.get_subplotspec().is_last_row() else "")  # type: ignore[union-attr]
    return figure


def _over_time(panel: Axes, periods: pd.PeriodIndex, ends: Floats) -> None:
    times, (mean, low, high) = periods.to_timestamp().to_numpy(), ends
    # A period without texts breaks the line.
    gaps = np.flatnonzero(np.diff(periods.asi8) > 1) + 1
    across, broken = np.insert(times, gaps, times[gaps]), np.insert(ends, gaps, np.nan, axis=1)
    if len(times) > _MOST_ERROR_BARS:
        panel.fill_between(across, broken[1], broken[2], color=BLUE, alpha=0.18, linewidth=0)
    else:
        panel.vlines(times, low, high, color=BLUE, alpha=0.6)
    panel.plot(across, broken[0], color=BLUE, linewidth=1.2)
    panel.plot(times, mean, "o", color=BLUE, markersize=2 if len(times) > _MOST_ERROR_BARS else 4)
    # The wide interval of a period with two texts must not flatten the rest.
    if (widths := (high - low)[high > low]).size:
        reach, (bottom, top) = 1.5 * np.median(widths), panel.get_ylim()
        panel.set_ylim(max(bottom, np.nanmin(mean) - reach), min(top, np.nanmax(mean) + reach))
    locator = AutoDateLocator(minticks=3)  # type: ignore[no-untyped-call]
    panel.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]


def _by_category(panel: Axes, names: list[str], ends: Floats) -> None:
    places, (mean, low, high) = np.arange(len(names)), ends
    panel.hlines(places, low, high, color=BLUE)
    panel.plot(mean, places, "o", color=BLUE, markersize=5)
    panel.set_yticks(places, names)
    panel.set_ylim(len(names) - 0.5, -0.5)
    panel.grid(axis="y", color=FAINT, linewidth=0.5)
    panel.set_axisbelow(True)
    panel.locator_params(axis="x", nbins=5)


def plot_groups(
    groups: pd.DataFrame | Comparison, columns: str | Sequence[str] | None = None
) -> Figure:
    """Each group's mean score and 95% interval: a line over time, or a point for each category.

    Parameters
    ----------
    groups
        The result of `TextScorer.score_groups` or of `TextScorer.compare`.
    columns
        The norms to draw; by default all, up to twelve.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> scorer = ac.TextScorer({"good": 8, "bad": 2})
    >>> figure = plot_groups(scorer.score_groups(["good", "bad", "bad"], ["a", "a", "b"]))
    """
    if isinstance(groups, Comparison):
        norm = groups.norm
        groups = groups.groups.rename(
            columns={"mean": norm, "low": norm + LOW, "high": norm + HIGH}
        )
    norms = _chosen([name for name in groups.columns if f"{name}{LOW}" in groups], columns)
    if not norms:
        raise InputError("plot_groups takes what TextScorer.score_groups or compare gives.")
    if isinstance(groups.index, pd.PeriodIndex):
        figure, axes = panels(len(norms), width=7.2, height=2.3, across=1 + (len(norms) > 4))
    else:
        if len(groups) > _MOST_CATEGORIES:
            notify(f"Only the {_MOST_CATEGORIES} largest of {len(groups):,} groups are drawn.")
            groups = groups[
                groups["texts"].rank(method="first", ascending=False) <= _MOST_CATEGORIES
            ]
        figure, axes = panels(len(norms), 3.4 if norms[1:] else 5, 1.1 + _BAR_INCHES * len(groups))
    for panel, norm in zip(axes, norms, strict=True):
        ends = groups[[norm, norm + LOW, norm + HIGH]].to_numpy(np.float64).T
        if isinstance(groups.index, pd.PeriodIndex):
            _over_time(panel, groups.index, ends)
            label(panel, norm, y="Mean and 95% interval")
        else:
            _by_category(panel, [literal(name, 24) for name in groups.index], ends)
            label(panel, norm, "Mean and 95% interval")
    return figure


def plot_accuracy(
    results: Mapping[str, Mapping[str, tuple[float, float, float, int]]], chance: float = 0.5
) -> Figure:
    """A panel for each condition, with a point and an interval for each norm set.

    Parameters
    ----------
    results
        By condition and then by norm set, what `affectcore.text.accuracy` gives.
    chance
        Where to draw a dotted line.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> figure = plot_accuracy({"Reviews": {"ANEW": (0.56, 0.54, 0.58, 2000)}})
    """
    figure, axes = panels(len(results), width=3.4)
    names = list(dict.fromkeys(name for bars in results.values() for name in bars))
    ends = [end for bars in results.values() for result in bars.values() for end in result[1:3]]
    floor = max(min(*ends, chance) - 0.04, 0)
    for panel, (title, bars) in zip(axes, results.items(), strict=True):
        for place, (name, (share, low, high, _)) in enumerate(bars.items()):
            colour = _ACCURACY_COLOURS[names.index(name) % len(_ACCURACY_COLOURS)]
            error = [[share - low], [high - share]]
            panel.errorbar(place, share, error, fmt="o", color=colour, capsize=4, markersize=7)
            panel.annotate(
                f"{share:.1%}",
                (place, high),
                xytext=(0, 4),
                textcoords="offset points",
                ha="center",
                fontsize=FONT_SIZE,
                color=INK,
            )
        panel.axhline(chance, color=GREY, linewidth=0.8, linestyle=":")
        panel.set_xticks(range(len(bars)), [literal(name, 14) for name in bars])
        panel.set(xlim=(-0.6, len(bars) - 0.4), ylim=(floor, max(ends) + 0.04))
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        label(panel, title, y="Accuracy" if panel is axes[0] else "")
    return figure
