"""Bestgen and Vincze's method: the mean rating of a word's nearest rated neighbours."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin
from sklearn.utils.validation import check_is_fitted

from affectcore._runtime.arrays import Floats
from affectcore.estimators.base import Regressor, checked
from affectcore.estimators.prediction import neighbours


class KNNRegressor(MultiOutputMixin, Regressor):  # type: ignore[misc]
    """The mean rating of the `k` nearest rows by cosine. A zero vector gets the overall mean.

    Parameters
    ----------
    k : int
        How many neighbours to average.

    Examples
    --------
    >>> X, y = [[1, 0], [2, 0.1], [0, 1], [0.1, 2]], [2, 4, 6, 8]
    >>> KNNRegressor(k=2).fit(X, y).predict([[3, 0]]).tolist()
    [3.0]
    """

    saved: ClassVar[tuple[str, ...]] = ("k", "vectors_", "ratings_")

    def __init__(self, k: int = 10) -> None:
        self.k = k

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember the rows of X. y is one norm, or has a column per norm."""
        self.vectors_, ratings = checked(
            self, X, y, dtype=np.float32, order="C", multi_output=True, y_numeric=True
        )
        self.ratings_ = np.asarray(ratings, dtype=np.float64)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The estimates for the rows of X."""
        check_is_fitted(self)
        return neighbours(vars(self), checked(self, X, reset=False, dtype=np.float32, order="C"))
