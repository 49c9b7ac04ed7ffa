"""Ordinary least squares."""

from typing import Any

import numpy as np
from scipy import linalg

from affectcore.estimators.least_squares import Sample
from affectcore.estimators.linear import LinearRegressor, through_means


class OLSRegressor(LinearRegressor):
    """Least squares on every dimension, with an intercept.

    Where many solutions fit equally well, as with duplicate columns or fewer rows than columns,
    `coef_` is the shortest.
    """

    def _solve(self, sample: Sample) -> dict[str, Any]:
        problem = sample.reduced()
        if problem.invertible:
            solved = linalg.solve_triangular(problem.x, problem.y, check_finite=False)
        elif problem.x.any():
            rounding = np.finfo(np.float64).eps * max(len(sample.rows), sample.terms, 1000)
            solved = linalg.lstsq(problem.x, problem.y, rounding, lapack_driver="gelsy")[0]
        else:
            solved = np.zeros((sample.terms, problem.y.shape[1]))
        return through_means(solved.T, problem.means)
