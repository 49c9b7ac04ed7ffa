"""Which words drive a text's score, and the difference between two groups of texts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._core.text import Batch
from affectcore._runtime.errors import InputError
from affectcore._runtime.resources import new_run
from affectcore.io.cells import composed
from affectcore.text.lexicon import Lexicon

_KEY = ["word", "negated"]


@dataclass(frozen=True)
class Tally:
    """For each matched word, its `value`, `count` and `weight`: the sum of its shares of texts."""

    words: pd.DataFrame
    texts: int
    scored: int  # The texts that have a score.
    mean: float  # Of their scores; 0 if there are none.
    squares: float  # Their squared distances from the mean, summed.

    def __add__(self, other: "Tally") -> "Tally":
        both = pd.concat([self.words, other.words]).groupby(_KEY, as_index=False, sort=False)
        scored, step = self.scored + other.scored, other.mean - self.mean
        share = other.scored / max(scored, 1)
        return Tally(
            both.agg({"value": "first", "count": "sum", "weight": "sum"}),
            self.texts + other.texts,
            scored,
            self.mean + share * step,
            self.squares + other.squares + self.scored * share * step**2,
        )


def tally(lexicon: Lexicon, batch: Batch, column: int) -> Tally:
    rows, counts = lexicon.core.matches(batch, new_run())
    texts, values = np.repeat(np.arange(len(batch)), counts), lexicon.values[:, column]
    if np.isnan(values).any():
        valued = ~np.isnan(values[rows])
        rows, texts = rows[valued], texts[valued]
        counts = np.bincount(texts, minlength=len(batch))
    shares = 1 / counts[texts]
    scores = np.bincount(texts, shares * values[rows], len(batch))[counts > 0]
    uses = np.bincount(rows)
    used = np.flatnonzero(uses)
    negated, entries = np.divmod(used, len(lexicon.table))
    words = {
        "word": composed(pa.array(lexicon.table.index[entries], pa.large_string())).to_pandas(),
        "negated": negated == 1,
        "value": values[used],
        "count": uses[used],
        "weight": np.bincount(rows, shares)[used],
    }
    mean = float(scores.mean()) if len(scores) else 0.0
    squares = float(np.square(scores - mean).sum())
    return Tally(pd.DataFrame(words), len(batch), len(scores), mean, squares)


def _strongest_first(words: pd.DataFrame) -> pd.DataFrame:
    ordered = words.sort_values(_KEY).sort_values(
        "contribution", key=np.abs, ascending=False, kind="stable"
    )
    return ordered.set_index("word")


def explain(text: Tally, midpoint: float) -> pd.DataFrame:
    words = text.words.drop(columns="weight")
    words["contribution"] = text.words["weight"] * (words["value"] - midpoint)
    return _strongest_first(words)


@dataclass(frozen=True)
class Comparison:
    """The first group's mean score minus the second's, with Welch's 95% interval and test.

    `groups` has each group's `texts`, how many were `scored`, and their `mean` and `sd`. In
    `words`, a word's `contribution` is how much more it weighs in the first group, times its
    distance from `reference`, which is halfway between the means. They add up to `difference`.
    """

    norm: str
    groups: pd.DataFrame
    difference: float
    interval: tuple[float, float]
    p_value: float
    reference: float
    words: pd.DataFrame

    def __repr__(self) -> str:
        first, second = self.groups.index
        low, high = self.interval
        chance = "p < .001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
        test = f" (95% interval {low:+.3f} to {high:+.3f}, {chance})"
        return (
            f"{self.groups.round(3).to_string()}\n\n"
            f"{self.norm}, {first} minus {second}: {self.difference:+.3f}"
            + ("" if np.isnan(low) else test)
        )


def compare(first: Tally, second: Tally, norm: str, names: tuple[str, str]) -> Comparison:
    from affectcore.validation.statistics import compare_means  # Scoring needs no SciPy.

    if names[0] == names[1]:
        raise InputError(f"Both groups are called {names[0]!r}.")
    rows, sides = [], []
    for name, group in zip(names, (first, second), strict=True):
        if not group.scored:
            raise InputError(f"None of the {group.texts:,} texts of {name!r} has a known word.")
        sd = np.sqrt(group.squares / (group.scored - 1)) if group.scored > 1 else np.nan
        rows.append({"texts": group.texts, "scored": group.scored, "mean": group.mean, "sd": sd})
        sides.append(group.words.assign(share=group.words["weight"] / group.scored))
    groups = pd.DataFrame(rows, index=list(names))
    difference, reference = first.mean - second.mean, (first.mean + second.mean) / 2

    both = sides[0].merge(sides[1], how="outer", on=_KEY)
    words = both[_KEY].assign(value=both["value_x"].fillna(both["value_y"]))
    for name, side in zip(names, ("count_x", "count_y"), strict=True):
        words[f"count_{name}"] = both[side].fillna(0).astype(np.int64)
    words["shift"] = both["share_x"].fillna(0) - both["share_y"].fillna(0)
    words["contribution"] = words["shift"] * (words["value"] - reference)
    ordered = _strongest_first(words)
    test = compare_means(difference, groups["sd"].to_numpy(), groups["scored"].to_numpy())
    interval = test.difference.low, test.difference.high
    return Comparison(norm, groups, difference, interval, test.p, reference, ordered)
