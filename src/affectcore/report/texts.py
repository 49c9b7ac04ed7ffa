"""Plots of what drives text scores, and of classifiers' accuracy."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from affectcore._runtime.errors import InputError
from affectcore.report.style import (
    BLUE,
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
from affectcore.text.contributions import Comparison

_BAR_INCHES = 0.22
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
    """The strongest words in the result of `TextScorer.explain`."""
    if words.empty:
        raise InputError("The text has no word of the norms, so there is nothing to plot.")
    shown = words.head(max(top, 1))
    figure, panel = _word_bars(shown, [BLUE if c >= 0 else RED for c in shown["contribution"]], 1)
    norm, midpoint = words.attrs.get("norm", "score"), words.attrs.get("midpoint", 0)
    score = midpoint + words["contribution"].sum()
    label(panel, f"Mean {norm}: {score:.2f}", f"Contribution to the distance from {midpoint:g}")
    return figure


def plot_comparison(comparison: Comparison, top: int = 30) -> Figure:
    """The words that do most to make two groups of texts differ."""
    words = comparison.words.head(max(top, 1))
    first, second = (literal(name, 16) for name in comparison.groups.index)
    kinds = {  # By whether a word is high, and whether the first group uses it more.
        (False, True): (RED, f"Low word, more in {first}"),
        (True, False): (SKY, f"High word, more in {second}"),
        (True, True): (BLUE, f"High word, more in {first}"),
        (False, False): (ORANGE, f"Low word, more in {second}"),
    }
    keys = zip(words["value"] > comparison.reference, words["shift"] > 0, strict=True)
    figure, panel = _word_bars(words, [kinds[key][0] for key in keys], 1.5)
    means = [f"{name!s:.20} {mean:.2f}" for name, mean in comparison.groups["mean"].items()]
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


def plot_accuracy(
    results: Mapping[str, Mapping[str, tuple[float, float, float, int]]], chance: float = 0.5
) -> Figure:
    """A panel for each condition, with a point and an interval for each norm set's `accuracy`."""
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
