"""How groups of texts differ in their mean score, and through which words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples
from affectcore.text.batches import Texts
from affectcore.text.groups import Grouping, Labels, Moments, by_group
from affectcore.text.matches import Matches
from affectcore.text.scales import Scale

# Some texts, their groups, and their authors or None.
Part = tuple[Texts, Labels, Labels | None]

MOST_GROUPS = 20
_WORD = ["word", "negated"]


def strongest_first(words: pd.DataFrame) -> pd.DataFrame:
    ordered = words.sort_values(_WORD).sort_values(
        "contribution", key=np.abs, ascending=False, kind="stable"
    )
    return ordered.set_index("word")


def _chance(p: float) -> str:
    return "p < .001" if p < 0.001 else f"p = {p:.3f}".replace("0.", ".")


@dataclass(frozen=True)
class Comparison:
    """How the mean scores of two or more groups differ. `TextScorer.compare` makes it.

    Attributes
    ----------
    norm
        The norm that was compared.
    groups
        A row per group: its `texts`, how many were `scored`, its `authors` if they were given,
        and its `mean`, `sd` and 95% interval from `low` to `high`.
    pairs
        A row for every two groups: the first's mean minus the second's, the effect size Hedges'
        `g`, their 95% intervals, and `p`, which Holm's method adjusts for the number of pairs.
    overall_p_value
        The test that all the means are equal: Welch's analysis of variance, or the smallest `p`
        of the pairs if some author writes in several groups.
    pair
        The two groups that the remaining attributes describe. Of more than two, they are the
        highest and the lowest.
    difference, interval, effect_size, p_value
        Their row of `pairs`.
    reference
        Halfway between their means.
    words
        A word's `contribution` is how much more it weighs in the first of them, times its
        distance from `reference`. The contributions add up to `difference`.

    Examples
    --------
    >>> import affectcore as ac
    >>> scorer = ac.TextScorer({"good": 8, "fine": 6, "bad": 2})
    >>> comparison = scorer.compare(["good", "fine"], ["bad", "fine"])
    >>> comparison.difference, comparison.words.index[0]
    (3.0, 'bad')
    """

    norm: str
    groups: pd.DataFrame
    pairs: pd.DataFrame
    overall_p_value: float
    pair: tuple[Any, Any]
    difference: float
    interval: tuple[float, float]
    effect_size: float
    p_value: float
    reference: float
    words: pd.DataFrame

    def __repr__(self) -> str:
        lines = [self.groups.round(3).to_string(), ""]
        if len(self.groups) > 2 and not np.isnan(self.overall_p_value):
            lines.append(f"{self.norm}, any difference: {_chance(self.overall_p_value)}")
        rows = self.pairs.to_dict("records")
        for (first, second), row in zip(self.pairs.index, rows, strict=True):
            line = f"{self.norm}, {first} minus {second}: {row['difference']:+.3f}"
            if not np.isnan(row["p"]):
                line += f" (95% interval {row['low']:+.3f} to {row['high']:+.3f}, "
                line += f"g = {row['g']:+.2f}, {_chance(row['p'])})"
            lines.append(line)
        return "\n".join(lines)


class Named(NamedTuple):
    """In the place of labels: all the texts are in the group of this name."""

    name: object


class Gathering:
    """The scores of groups of texts, and how much each word weighs in each group.

    Only the groups in `order` are kept, if it is given.
    """

    def __init__(
        self, column: int, period: str | None, order: Sequence[object] | None, by_word: bool
    ) -> None:
        self.column, self.order, self.by_word = column, order, by_word
        self.of_all_tokens = False
        self.seen: dict[object, None] = {}
        self._found: set[object] = set()
        self._grouping = Grouping(period)
        self._tally: pd.DataFrame | None = None
        # A text's weight is known only when all its author's texts have been seen.
        self._waiting: list[tuple[Matches, pd.DataFrame]] = []

    def add(self, found: Iterable[Matches], labels: Labels, authors: Labels | None) -> None:
        parts = list(found)
        ends = np.cumsum([len(matches.counts) for matches in parts])
        if isinstance(labels, Named):
            labels = pd.Series([labels.name]).repeat(ends[-1])
        keys = self._grouping.keys(ends[-1], labels, authors)
        for matches, end in zip(parts, ends, strict=True):
            self._add(matches, keys.iloc[end - len(matches.counts) : end])

    def _add(self, matches: Matches, keys: pd.DataFrame) -> None:
        self.of_all_tokens = matches.of_all_tokens
        if len(self.seen) <= MOST_GROUPS:
            self.seen |= dict.fromkeys(keys["group"].dropna().unique()[: MOST_GROUPS + 1])
        wanted = np.ones(len(keys), dtype=bool)
        if self.order is not None:
            if isinstance(keys["group"].dtype, pd.PeriodDtype):
                keys = keys.assign(group=keys["group"].astype(str))
            wanted = keys["group"].isin(self.order).to_numpy()
            keys = keys.assign(group=keys["group"].where(wanted))
            self._found.update(keys["group"][wanted].unique())
        elif len(self.seen) > MOST_GROUPS:
            raise InputError(
                f"There are more than {MOST_GROUPS} groups ({examples(self.seen)}). Name some with "
                "groups= (--groups), or give times a period= (--period)."
            )
        self._grouping.add(keys[wanted], matches.scores(self.column)[wanted, None])
        if self.by_word and "author" in keys:
            self._waiting.append((matches, keys))
        else:
            self._count_words(matches, keys, np.ones(len(keys)))

    def _count_words(self, matches: Matches, keys: pd.DataFrame, weights: Floats) -> None:
        codes, labels = pd.factorize(keys["group"].where(keys.notna().all(axis=1)))
        words = matches.tally(self.column, codes + 1, weights)
        words = words[(words["group"] > 0) & self.by_word]
        words = words.assign(group=labels[words["group"].to_numpy() - 1].to_numpy(object))
        if self._tally is not None:
            both = pd.concat([self._tally, words])
            grouped = both.groupby(["group", *_WORD], as_index=False, sort=False)
            words = grouped.agg({"value": "first", "count": "sum", "weight": "sum"})
        self._tally = words

    def result(self) -> tuple[Moments, pd.DataFrame]:
        if absent := [name for name in self.order or () if name not in self._found]:
            raise InputError(
                f"No text is in the group {examples(absent)}: there are only "
                f"{examples(self.seen, 20) or 'empty groups'}."
            )
        cells = self._grouping.cells()
        for matches, keys in self._waiting:
            rows = pd.MultiIndex.from_frame(cells.keys).get_indexer(pd.MultiIndex.from_frame(keys))
            self._count_words(matches, keys, 1 / np.maximum(cells.count[rows, 0], 1))
        assert self._tally is not None
        return cells, self._tally


def _contributions(
    tally: pd.DataFrame, sizes: "pd.Series[float]", reference: float
) -> pd.DataFrame:
    """`sizes` counts the texts or authors of the two groups."""
    tally = tally.astype({"word": object})  # pandas cannot merge two empty columns of str.
    sides = [
        tally.assign(share=tally["weight"] / size)[tally["group"] == name]
        for name, size in sizes.items()
    ]
    both = sides[0].merge(sides[1], how="outer", on=_WORD)
    words = both[_WORD].assign(value=both["value_x"].fillna(both["value_y"]))
    for name, side in zip(sizes.index, ("count_x", "count_y"), strict=True):
        words[f"count_{name}"] = both[side].fillna(0).astype(np.int64)
    words["shift"] = both["share_x"].fillna(0) - both["share_y"].fillna(0)
    words["contribution"] = words["shift"] * (words["value"] - reference)
    return strongest_first(words)


def _authors_means(cells: Moments, name: object) -> "pd.Series[float]":
    """Empty without authors, as then no two groups have any in common."""
    if "author" not in cells.keys:
        return pd.Series(dtype=float)
    own = (cells.keys["group"] == name).to_numpy()
    return pd.Series(cells.means[own, 0], cells.keys["author"][own]).dropna()


def compare(gathered: Gathering, norm: str, scale: Scale) -> Comparison:
    from affectcore.text import significance  # Plain scoring needs no SciPy.

    cells, tally = gathered.result()
    units, groups = by_group(cells)
    lows, highs = scale.around(units.means[:, 0], units.margins[:, 0])
    groups = groups.assign(mean=units.means[:, 0], sd=units.sds[:, 0], low=lows, high=highs)
    groups = groups.rename_axis(None)
    if gathered.order is not None:
        groups = groups.reindex(list(gathered.order), fill_value=0)
    elif isinstance(groups.index, pd.PeriodIndex):
        groups = groups.sort_index()
    if len(groups) < 2:
        raise InputError(f"A comparison needs two groups, but there is only {groups.index[0]!r}.")
    for name, texts in groups["texts"][groups["scored"] == 0].items():
        raise InputError(f"None of the {texts:,} texts of {name!r} has a known word.")

    sizes = groups["authors" if "authors" in groups else "scored"]
    samples = {
        name: significance.Sample(mean, sd, size, _authors_means(cells, name))
        for name, mean, sd, size in zip(
            groups.index, groups["mean"], groups["sd"], sizes, strict=True
        )
    }
    pairs, overall = significance.all_pairs(samples)
    pair = tuple(groups.index if len(groups) == 2 else groups["mean"].sort_values().index[[-1, 0]])
    rows = dict(zip(pairs.index, pairs.to_dict("records"), strict=True))
    sign, row = (1, rows[pair]) if pair in rows else (-1, rows[pair[::-1]])
    low, high = sorted((sign * row["low"], sign * row["high"]))
    # Where unmatched tokens count as 0, only distances from 0 add up.
    reference = 0.0 if gathered.of_all_tokens else float(groups["mean"].reindex(pair).mean())
    return Comparison(
        norm=norm,
        groups=groups,
        pairs=pairs,
        overall_p_value=overall,
        pair=(pair[0], pair[1]),
        difference=sign * row["difference"],
        interval=(low, high),
        effect_size=sign * row["g"],
        p_value=row["p"],
        reference=reference,
        words=_contributions(tally, sizes.reindex(pair), reference),
    )
