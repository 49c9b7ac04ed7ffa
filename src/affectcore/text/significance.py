"""Tests and effect sizes for the means of groups that may have some authors in common."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from affectcore.numerics.correlation import pearson
from affectcore.validation.statistics import ALPHA, holm


class Sample(NamedTuple):
    """Of a group's texts, or of its authors, whose means are then in `authors`."""

    mean: float
    sd: float
    size: int
    authors: "pd.Series[float]"


def _error(first: Sample, second: Sample) -> tuple[float, float]:
    """The standard error of the difference, and its degrees of freedom.

    Derrick, Toher and White's (2017) test for partially overlapping samples. It is Welch's test if
    no author is in both groups, and the paired t-test if all are.
    """
    ours, theirs = first.sd**2 / first.size, second.sd**2 / second.size
    if not ours + theirs > 0:
        return math.nan, math.nan
    welch = (ours + theirs) ** 2 / (ours**2 / (first.size - 1) + theirs**2 / (second.size - 1))
    one, two = first.authors.align(second.authors, join="inner")
    if (paired := len(one)) < 2:
        return math.sqrt(ours + theirs), welch
    covariance = pearson(one.to_numpy(), two.to_numpy()) * first.sd * second.sd
    variance = ours + theirs - 2 * covariance * paired / (first.size * second.size)
    total = first.size + second.size
    # From the paired test's to Welch's, as the share of unpaired authors grows.
    freedom = paired - 1 + (welch - paired + 1) * (total - 2 * paired) / total
    return (math.sqrt(variance) if variance > 1e-12 * (ours + theirs) else math.nan), freedom


def _pair(first: Sample, second: Sample) -> dict[str, float]:
    difference = first.mean - second.mean
    error, freedom = _error(first, second)
    critical = float(special.stdtrit(freedom, 1 - ALPHA / 2))
    g = g_margin = math.nan
    if error > 0:
        within = first.size + second.size - 2
        sd = math.sqrt(sum((side.size - 1) * side.sd**2 for side in (first, second)) / within)
        correction = 1 - 3 / (4 * within - 1)
        g = correction * difference / sd
        g_margin = critical * math.sqrt((correction * error / sd) ** 2 + g**2 / (2 * freedom))
    return {
        "difference": difference,
        "low": difference - critical * error,
        "high": difference + critical * error,
        "g": g,
        "g_low": g - g_margin,
        "g_high": g + g_margin,
        "p": float(2 * special.stdtr(freedom, -abs(difference) / error)),
    }


def _welch_anova(samples: list[Sample]) -> float:
    means, sds, sizes = np.array([sample[:3] for sample in samples]).T
    if not (sds > 0).all():
        return math.nan
    k, weights = len(samples), sizes / sds**2
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (k - 1)
    spread = np.sum((1 - weights / weights.sum()) ** 2 / (sizes - 1)) / (k**2 - 1)
    return float(special.fdtrc(k - 1, 1 / (3 * spread), between / (1 + 2 * (k - 2) * spread)))


def all_pairs(samples: Mapping[object, Sample]) -> tuple[pd.DataFrame, float]:
    """A row for every two groups, and the p-value of the test that no two differ."""
    names = list(combinations(samples, 2))
    index = pd.MultiIndex.from_tuples(names, names=["first", "second"])
    pairs = pd.DataFrame([_pair(samples[one], samples[two]) for one, two in names], index)
    tested = pairs["p"].notna()
    pairs.loc[tested, "p"] = holm(pairs["p"][tested].to_numpy())
    authors = pd.concat([sample.authors for sample in samples.values()]).index
    independent = authors.is_unique and len(samples) > 2
    return pairs, _welch_anova(list(samples.values())) if independent else float(pairs["p"].min())
