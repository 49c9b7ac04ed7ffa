"""Pearson's r and its confidence interval."""

import math
from typing import NamedTuple

import numpy as np

from affectcore._runtime.arrays import Floats

#: The normal quantile for a 95% confidence interval.
Z = 1.959963984540054
ALMOST_ONE = 1 - 1e-12


class Interval(NamedTuple):
    """A statistic and its 95% confidence interval."""

    value: float
    low: float
    high: float

    def named(self, name: str) -> dict[str, float]:
        """As three columns of a table."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def is_constant(values: Floats) -> bool:
    """Whether the values differ by no more than rounding."""
    return not len(values) or bool(np.ptp(values) <= 1e-12 * np.abs(values).max())


def pearson(first: Floats, second: Floats) -> float:
    """Pearson's r; 0 if either side is constant, as a constant predicts nothing."""
    if is_constant(first) or is_constant(second):
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])


def fisher(r: float) -> float:
    return math.atanh(min(max(r, -ALMOST_ONE), ALMOST_ONE))


def correlation_interval(r: float, n: int) -> Interval:
    """By Fisher's transformation."""
    margin = Z / math.sqrt(n - 3)
    return Interval(r, math.tanh(fisher(r) - margin), math.tanh(fisher(r) + margin))
