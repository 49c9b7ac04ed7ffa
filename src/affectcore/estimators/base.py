"""What every method offers beyond scikit-learn's `fit` and `predict`."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import tracked


def checked(estimator: BaseEstimator, *arrays: ArrayLike, **options: Any) -> Any:
    """scikit-learn's `validate_data`, raising our error."""
    try:
        return validate_data(estimator, *arrays, **options)
    except ValueError as error:
        raise InputError(str(error)) from error


def held_out_masks(folds: Indices) -> Iterator[Mask]:
    """The rows of each fold in turn."""
    for fold in tracked(np.unique(folds).tolist(), "Holding out folds"):
        yield folds == fold


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A method of estimating ratings from vectors."""

    #: The attributes that `predict` needs: arrays or JSON values. Model files hold them.
    saved: ClassVar[tuple[str, ...]] = ()
    #: Whether it models each rating's noise. It then takes empty cells in y, `raters` shaped
    #: like y, and `return_std`, in `predict_held_out` too.
    probabilistic: ClassVar[bool] = False

    def predict_held_out(self, X: ArrayLike, y: ArrayLike, folds: Indices) -> Floats:
        """Predict each fold from the ratings of the other folds alone, tuning included.

        A method overrides this to share between folds whatever does not depend on the ratings.
        """
        vectors, ratings = np.asarray(X), np.asarray(y, dtype=np.float64)
        estimates = np.empty_like(ratings)
        for held in held_out_masks(folds):
            estimates[held] = clone(self).fit(vectors[~held], ratings[~held]).predict(vectors[held])
        return estimates

    def fit_predict_held_out(self, X: ArrayLike, y: ArrayLike, folds: Indices) -> Floats:
        """`fit` and `predict_held_out` together, which a method overrides to share their work."""
        self.fit(X, y)
        return self.predict_held_out(X, y, folds)

    def state(self) -> dict[str, Any]:
        """What `prediction` and `restored` need to predict as this estimator does."""
        check_is_fitted(self)
        return {name: getattr(self, name) for name in ("n_features_in_", *self.saved)}

    def restored(self, state: dict[str, Any]) -> Self:
        """This estimator, fitted from a saved `state`."""
        for name in ("n_features_in_", *self.saved):
            setattr(self, name, state[name])
        return self


class ForeignRegressor(Regressor):
    """Any scikit-learn regressor, as a method."""

    def __init__(self, estimator: BaseEstimator) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.fitted_ = clone(self.estimator).fit(X, y)
        return self

    def predict(self, X: ArrayLike) -> Any:
        return self.fitted_.predict(X)
