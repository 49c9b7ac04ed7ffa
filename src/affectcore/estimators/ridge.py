"""Ridge regression that chooses its own penalty."""

from typing import Any, ClassVar

import numpy as np
from scipy import linalg
from scipy.linalg import blas

from affectcore.arrays import Floats
from affectcore.errors import InputError
from affectcore.estimators.least_squares import Sample
from affectcore.estimators.linear import LinearRegressor, through_means

# The penalties that are tried, as multiples of the largest eigenvalue of X'X.
_PENALTIES = np.logspace(-10, 3, 131)


class RidgeRegressor(LinearRegressor):
    """Minimises |y - Xb - intercept|^2 + alpha |b|^2.

    Unless `alpha` is given, each norm gets the penalty under which its training ratings are most
    likely (restricted maximum likelihood). `alpha_` holds the penalties that were used.
    """

    saved: ClassVar[tuple[str, ...]] = (*LinearRegressor.saved, "alpha_")
    alpha_: Floats | float

    def __init__(self, alpha: float | None = None) -> None:
        self.alpha = alpha

    def _solve(self, sample: Sample) -> dict[str, Any]:
        if self.alpha is not None and not 0 < self.alpha < np.inf:
            raise InputError(f"alpha is {self.alpha!r}; it must be above 0, or None to tune it.")
        if len(sample.rows) == 1:
            raise InputError("Ridge regression needs at least 2 rated words, and has 1 sample.")
        return self._by_rows(sample) if sample.wide else self._by_columns(sample)

    def _by_columns(self, sample: Sample) -> dict[str, Any]:
        scatter, p = sample.scatter(), sample.terms
        values, vectors = _eigen(scatter.upper[:p, :p])
        products = blas.dgemm(1.0, vectors, scatter.upper[:p, p:], trans_a=True)
        totals = scatter.upper.diagonal()[p:]
        alphas = self._penalties(values, products**2, totals, len(sample.rows))
        solved = blas.dgemm(1.0, vectors, products / (values[:, None] + alphas))
        return {**through_means(solved.T, scatter.means), "alpha_": alphas}

    def _by_rows(self, sample: Sample) -> dict[str, Any]:
        problem = sample.reduced()
        values, vectors = _eigen(blas.dsyrk(1.0, problem.x.T, trans=True))
        rotated = blas.dgemm(1.0, vectors, problem.y, trans_a=True)
        totals = np.sum(problem.y**2, axis=0)
        alphas = self._penalties(values, values[:, None] * rotated**2, totals, len(sample.rows))
        dual = blas.dgemm(1.0, vectors, rotated / (values[:, None] + alphas))
        solved = blas.dgemm(1.0, problem.x.T, dual)
        return {**through_means(solved.T, problem.means), "alpha_": alphas}

    def _penalties(self, values: Floats, squares: Floats, totals: Floats, rows: int) -> Floats:
        """One per norm, from the eigenvalues of X'X, the squares of X'y along them, and y'y."""
        if self.alpha is not None:
            return np.full(len(totals), float(self.alpha))
        tried = _PENALTIES[:, None] * (values.max() or 1.0)
        misfits = totals - blas.dgemm(1.0, 1 / (values + tried), squares)
        deviances = (rows - 1) * np.log(np.maximum(misfits, np.finfo(np.float64).tiny))
        deviances += np.log1p(values / tried).sum(axis=1, keepdims=True)
        chosen: Floats = tried[deviances.argmin(axis=0), 0]
        return chosen


def _eigen(upper: Floats) -> tuple[Floats, Floats]:
    values, vectors = linalg.eigh(upper, lower=False, driver="evd", check_finite=False)
    return np.maximum(values, 0), vectors
