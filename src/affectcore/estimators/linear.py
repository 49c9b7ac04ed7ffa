"""What the linear methods share: checking input, predicting, and held-out folds."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, clone
from sklearn.utils.validation import check_is_fitted

from affectcore._runtime.arrays import Floats, Indices
from affectcore._runtime.errors import InputError
from affectcore._runtime.resources import require_memory
from affectcore._runtime.threads import serial_blas
from affectcore.estimators.base import Regressor, checked, held_out_masks
from affectcore.estimators.least_squares import Sample
from affectcore.estimators.prediction import linear

# float32 stays as it is, and NaN shows in the results, so X is neither copied nor read twice.
_IN_PLACE = {"dtype": [np.float64, np.float32], "order": "C", "ensure_all_finite": False}
# Square matrices that are alive at once, in a fit and for each fold.
_FIT_SQUARES, _FOLD_SQUARES = 8, 4
_SMALL_SQUARE = 512


class LinearRegressor(MultiOutputMixin, Regressor):  # type: ignore[misc]
    """Estimates `X @ coef_.T + intercept_`, for one norm or a column of y per norm."""

    saved: ClassVar[tuple[str, ...]] = ("coef_", "intercept_")
    coef_: Floats
    intercept_: Floats | float

    def _solve(self, sample: Sample) -> dict[str, Any]:
        """The fitted attributes by name, each with one entry per column of y."""
        raise NotImplementedError

    def _require_rows(self, sample: Sample, held_out: int = 0) -> None:
        """Refuse a sample that is too small for the method once `held_out` rows have left it."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows of X. y is one norm, or has a column per norm."""
        return self._fit(X, y)

    def predict(self, X: ArrayLike) -> Floats:
        """The estimates for the rows of X, in float64."""
        check_is_fitted(self)
        return linear(vars(self), checked(self, X, reset=False, **_IN_PLACE))

    def predict_held_out(self, X: ArrayLike, y: ArrayLike, folds: Indices) -> Floats:
        """Predict each fold from a fit to the others, reading every row once."""
        model = clone(self)
        sample, flat = model._sample(X, y)
        folds = np.asarray(folds)
        groups = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
        if folds.shape != sample.rows.shape or len(groups) < 2:
            raise InputError("Give each row the number of its fold, with at least two folds.")
        self._require_rows(sample, held_out=max(map(len, groups)))
        kept = min(len(groups), len(sample.rows) // sample.terms)
        _require_room(sample, _FIT_SQUARES + _FOLD_SQUARES * kept)
        estimates: Floats = np.empty_like(sample.y)
        with _fitting_threads(sample):
            for held, rest in zip(held_out_masks(folds), sample.without_each(groups), strict=True):
                vars(model).update(model._solve(rest))
                estimates[held] = linear(vars(model), sample.X[held])
        return estimates[:, 0] if flat else estimates

    def _fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        sample, flat = self._sample(X, y, sample_weight)
        self._require_rows(sample)
        _require_room(sample, _FIT_SQUARES)
        with _fitting_threads(sample):
            solved = self._solve(sample)
        for name, values in solved.items():
            setattr(self, name, values[0] if flat else values)
        return self

    def _sample(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> tuple[Sample, bool]:
        """The checked rows, and whether y had one dimension."""
        rows, given = checked(self, X, y, multi_output=True, y_numeric=True, **_IN_PLACE)
        ratings = _numbers(given, "y")
        weights = _weights(sample_weight, len(rows))
        columns = ratings.reshape(len(rows), -1)
        return Sample(rows, columns, weights, np.flatnonzero(weights)), ratings.ndim == 1


def through_means(coefficients: Floats, means: Floats) -> dict[str, Any]:
    """`coef_`, a row per norm, and the `intercept_` that puts each plane through the means."""
    x, y = np.split(means, [coefficients.shape[1]])
    coefficients = np.ascontiguousarray(coefficients)
    return {"coef_": coefficients, "intercept_": y - np.sum(coefficients * x, axis=1)}


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a dense array of numbers: {error}") from error


def _weights(given: ArrayLike | None, count: int) -> Floats:
    if given is None:
        return np.ones(count)
    weights = _numbers(given, "sample_weight")
    if weights.shape != (count,):
        raise InputError(f"sample_weight has shape {weights.shape}, and X has {count:,} rows.")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError("Each sample_weight must be finite and not negative, and not all zero.")
    return weights


def _fitting_threads(sample: Sample) -> AbstractContextManager[None]:
    """On small squares, BLAS's threads gain nothing and then spin, taking cores from ours."""
    return serial_blas() if sample.terms <= _SMALL_SQUARE else nullcontext()


def _require_room(sample: Sample, squares: int) -> None:
    width = sample.terms + sample.y.shape[1]
    require_memory(
        8 * squares * width * (len(sample.rows) if sample.wide else width),
        f"A linear fit to {sample.terms:,} dimensions",
        "Use vectors with fewer dimensions.",
    )
