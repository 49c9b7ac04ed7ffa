"""Ordinary least squares."""

from typing import Any

import numpy as np
from scipy import linalg

from affectcore.estimators.least_squares import Reduced, Sample, safe_cholesky
from affectcore.estimators.linear import LinearRegressor, through_means


class OLSRegressor(LinearRegressor):
    """Least squares on every dimension, with an intercept.

    Where many solutions fit equally well, as with duplicate columns or fewer rows than columns,
    `coef_` is the shortest.

    Attributes
    ----------
    coef_, intercept_
        The plane, with one entry for each norm if y has several columns.

    Examples
    --------
    >>> OLSRegressor().fit([[0], [1], [2]], [1, 3, 5]).coef_.round(6).tolist()
    [2.0]
    """

    def _solve(self, sample: Sample) -> dict[str, Any]:
        problem = sample.reduced()
        return through_means(_shortest_solution(problem, sample).T, problem.means)


def _shortest_solution(problem: Reduced, sample: Sample) -> Any:
    x, y = problem.x, problem.y
    if problem.invertible:
        return linalg.solve_triangular(x, y, check_finite=False)
    if not x.any():
        return np.zeros((sample.terms, y.shape[1]))
    if sample.wide and (triangle := safe_cholesky(problem.row_products())) is not None:
        return linalg.blas.dgemm(
            1.0, x.T, linalg.cho_solve((triangle, False), y, check_finite=False)
        )
    rounding = np.finfo(np.float64).eps * max(len(sample.rows), sample.terms, 1000)
    return linalg.lstsq(x, y, rounding, lapack_driver="gelsy")[0]
