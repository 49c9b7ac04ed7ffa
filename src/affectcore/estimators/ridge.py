"""Ridge regression that chooses its own penalty."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

import numpy as np
from scipy.linalg import blas, lapack

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError
from affectcore.estimators.least_squares import Sample
from affectcore.estimators.linear import LinearRegressor, through_means

# The penalties that are tried, as multiples of the trace of X'X.
_PENALTIES = np.logspace(-10, 2, 73)
# The share of the degrees of freedom that a fit must leave. With fewer, a chance small residual
# (two copies of a row, say) would make interpolation look best.
_LEAST_FREEDOM = 0.05
_LAPACK_BLOCK = 32


class RidgeRegressor(LinearRegressor):
    """Minimises |y - Xb - intercept|^2 + alpha |b|^2.

    Parameters
    ----------
    alpha : float, optional
        The penalty. By default each norm gets the one with the least generalised cross-validation
        error on its training rows.

    Attributes
    ----------
    coef_, intercept_
        The plane, with one entry for each norm if y has several columns.
    alpha_
        The penalties that were used.

    Examples
    --------
    >>> RidgeRegressor(alpha=2).fit([[0], [1], [2]], [1, 3, 5]).coef_.round(6).tolist()
    [1.0]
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
        system = _PenalisedSystem(scatter.upper[:p, :p], scatter.upper[:p, p:])
        totals = scatter.upper.diagonal()[p:]

        def residual_squares(alpha: float, solved: Floats) -> Any:
            return totals - np.sum(solved * (system.sides + alpha * solved), axis=0)

        alphas = self._penalties(system, residual_squares, len(sample.rows))
        return {**through_means(system.solve(alphas).T, scatter.means), "alpha_": alphas}

    def _by_rows(self, sample: Sample) -> dict[str, Any]:
        problem = sample.reduced()
        system = _PenalisedSystem(problem.row_products(), problem.y)

        def residual_squares(alpha: float, solved: Floats) -> Any:
            return np.sum((alpha * solved) ** 2, axis=0)

        alphas = self._penalties(system, residual_squares, len(sample.rows))
        coefficients = blas.dgemm(1.0, problem.x.T, system.solve(alphas))
        return {**through_means(coefficients.T, problem.means), "alpha_": alphas}

    def _penalties(
        self,
        system: "_PenalisedSystem",
        residual_squares: Callable[[float, Floats], Floats],
        rows: int,
    ) -> Floats:
        if self.alpha is not None:
            return np.full(system.sides.shape[1], float(self.alpha))
        tried = _PENALTIES * (system.trace or 1.0)
        freedom = rows - 1 - system.fitted_parameters(tried)
        allowed = freedom >= _LEAST_FREEDOM * (rows - 1)
        tried, freedom = tried[allowed], freedom[allowed]
        squares = [residual_squares(alpha, system.rotated_solution(alpha)) for alpha in tried]
        chosen: Floats = tried[np.argmin(squares / freedom[:, None] ** 2, axis=0)]
        return chosen


class _PenalisedSystem:
    """(G + alpha I) s = b for many alphas, each in linear time once G is tridiagonal.

    Making it so costs about a quarter of an eigendecomposition.
    """

    def __init__(self, upper: Floats, sides: Floats) -> None:
        self.trace = float(upper.trace())
        # A spare zero row and column, as SciPy's wrappers refuse a tridiagonal of size one.
        lower = np.pad(upper.T, (0, 1))
        packed, self._diagonal, self._beside, self._factors, _ = lapack.dsytrd(
            lower, lower=True, lwork=_LAPACK_BLOCK * len(lower), overwrite_a=True
        )
        self._reflectors = np.asfortranarray(packed[1:, :-1])
        self.sides = self._rotated(np.pad(sides, [(0, 1), (0, 0)]), "T")

    def fitted_parameters(self, alphas: Floats) -> Floats:
        """The trace of G (G + alpha I)^-1. Pivots from both ends give the inverse's diagonal."""
        diagonals = self._diagonal + alphas[:, None]
        down, up = (
            np.array(
                [lapack.dpttrf(each[::way], self._beside[::way])[0][::way] for each in diagonals]
            )
            for way in (1, -1)
        )
        traces: Floats = np.sum(1 - alphas[:, None] / (down + up - diagonals), axis=1)
        return traces

    def rotated_solution(self, alpha: float) -> Floats:
        """s for every side, in the basis of `sides`, which keeps lengths and angles."""
        *_, solved, failed = lapack.dptsv(self._diagonal + alpha, self._beside, self.sides)
        if failed:
            raise InputError(f"alpha is {alpha:g}, which rounding swamps. Raise it, or use 'ols'.")
        return np.asarray(solved)

    def solve(self, alphas: Floats) -> Floats:
        """A column of s for each side, under its own alpha."""
        solved = [self.rotated_solution(alpha)[:, side] for side, alpha in enumerate(alphas)]
        return self._rotated(np.column_stack(solved), "N")[:-1]

    def _rotated(self, columns: Floats, transpose: Literal["N", "T"]) -> Floats:
        rest = lapack.dormqr(
            "L", transpose, self._reflectors, self._factors, columns[1:], columns.shape[1]
        )[0]
        return np.vstack([columns[:1], rest])
