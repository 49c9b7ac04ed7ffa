"""Correlations, errors and the tests between them, on plain numbers and arrays.

They rest on scipy.special, as scipy.stats takes longer to import than a command takes to run.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from affectcore._runtime.arrays import Floats
from affectcore.numerics.correlation import (
    ALMOST_ONE,
    Interval,
    correlation_interval,
    fisher,
    pearson,
)

#: Tests are two-sided at this level, and confidence intervals are its complement.
ALPHA = 0.05


class Comparison(NamedTuple):
    """One statistic minus another, with the test that they are equal."""

    difference: Interval
    statistic: float
    p: float


class FTest(NamedTuple):
    f: float
    added: int
    remaining: int
    p: float


def is_same_variable(first: Floats, second: Floats) -> bool:
    """Whether one is the other, but for its scale and the digits that a file keeps."""
    return pearson(first, second) > 0.9999


def _two_sided_t(t: float, freedom: float) -> float:
    return float(2 * special.stdtr(freedom, -abs(t)))


def mean_interval(values: Floats) -> Interval:
    """By Student's t."""
    n, mean = len(values), float(values.mean())
    margin = float(special.stdtrit(n - 1, 1 - ALPHA / 2) * values.std(ddof=1)) / math.sqrt(n)
    return Interval(mean, mean - margin, mean + margin)


def rmse(errors: Floats) -> float:
    return math.sqrt(np.mean(errors**2))


def rmse_interval(errors: Floats) -> Interval:
    """The root of the interval for the mean squared error, which assumes no normal errors."""
    return Interval(*(math.sqrt(max(bound, 0)) for bound in mean_interval(errors**2)))


def proportion_interval(hits: int, n: int, level: float = 1 - ALPHA) -> Interval:
    """Wilson's score interval."""
    z = float(special.ndtri((1 + level) / 2))
    centre = (hits + z**2 / 2) / (n + z**2)
    margin = z * math.sqrt(hits * (n - hits) / n + z**2 / 4) / (n + z**2)
    return Interval(hits / n, max(centre - margin, 0.0), min(centre + margin, 1.0))


def _zou(first: Interval, second: Interval, link: float) -> Interval:
    """Zou's (2007) interval for a difference of two correlations that correlate by `link`."""

    def margin(a: float, b: float) -> float:
        return math.sqrt(max(a * a + b * b - 2 * link * a * b, 0))

    difference = first.value - second.value
    return Interval(
        difference,
        difference - margin(first.value - first.low, second.high - second.value),
        difference + margin(first.high - first.value, second.value - second.low),
    )


def compare_independent(first: float, first_n: int, second: float, second_n: int) -> Comparison:
    """Fisher's z for correlations from separate samples, the test that Hollis et al. use."""
    z = (fisher(first) - fisher(second)) / math.sqrt(1 / (first_n - 3) + 1 / (second_n - 3))
    interval = _zou(correlation_interval(first, first_n), correlation_interval(second, second_n), 0)
    return Comparison(interval, z, float(2 * special.ndtr(-abs(z))))


def compare_dependent(first: float, second: float, between: float, n: int) -> Comparison:
    """Williams's t (Steiger 1980) for the correlations of two variables with a third.

    `between` is the two variables' correlation with each other, on the same `n` cases.
    """
    if between >= ALMOST_ONE:  # One variable twice over: any difference is rounding.
        return Comparison(Interval(0.0, 0.0, 0.0), 0.0, 1.0)
    between = max(between, -ALMOST_ONE)
    unexplained = 1 - first**2 - second**2
    determinant = max(unexplained - between**2 + 2 * first * second * between, 0)
    spread = 2 * (n - 1) / (n - 3) * determinant + (first + second) ** 2 / 4 * (1 - between) ** 3
    t = (first - second) * math.sqrt((n - 1) * (1 + between) / max(spread, 1e-300))

    covariance = (between - first * second / 2) * (unexplained - between**2) + between**3
    link = covariance / max((1 - first**2) * (1 - second**2), 1e-12)
    interval = _zou(correlation_interval(first, n), correlation_interval(second, n), link)
    return Comparison(interval, t, _two_sided_t(t, n - 3))


def compare_rmse(first: Floats, second: Floats) -> Interval:
    """The RMSE of the `first` errors minus that of the `second`, paired by word."""
    # a - b = (a² - b²) / (a + b), and the numerator is a mean over words.
    total = (rmse(first) + rmse(second)) or 1.0
    return Interval(*(bound / total for bound in mean_interval(first**2 - second**2)))


def holm(p: Floats) -> Floats:
    """p-values adjusted for their number by Holm's method, which allows any dependence."""
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def reliability(means: Floats, sds: Floats, counts: Floats) -> float:
    """The share of the mean ratings' variance that is not sampling error among raters.

    Its square root is the correlation with them that a perfect estimate would reach.
    """
    return max(float(1 - np.mean(sds**2 / counts) / means.var(ddof=1)), 0.0)


def attainable_share(estimated: float, human: float) -> float:
    """The variance that estimates explain in a second norm set, over what the first explains."""
    return estimated**2 / human**2


def least_squares(predictors: Floats, target: Floats) -> tuple[Floats, int]:
    """The fitted values of a regression with an intercept, and its number of free parameters."""
    centred = predictors - predictors.mean(axis=0)
    weights, _, rank, _ = np.linalg.lstsq(centred, target - target.mean(), rcond=1e-10)
    return target.mean() + centred @ weights, int(rank) + 1


def nested_f(target: Floats, smaller: tuple[Floats, int], larger: tuple[Floats, int]) -> FTest:
    """Whether the `larger` of two nested `least_squares` fits explains more."""
    before, after = (float(np.sum((target - fitted) ** 2)) for fitted, _ in (smaller, larger))
    added, remaining = larger[1] - smaller[1], len(target) - larger[1]
    if added == 0:
        return FTest(0.0, 0, remaining, 1.0)
    f = max(before - after, 0) / added / (max(after, 1e-300) / remaining)
    return FTest(f, added, remaining, float(special.fdtrc(added, remaining, f)))
