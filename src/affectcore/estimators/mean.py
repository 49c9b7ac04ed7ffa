"""The baseline that ignores the vectors."""

from typing import Any

import numpy as np

from affectcore.estimators.least_squares import Sample
from affectcore.estimators.linear import LinearRegressor
from affectcore.estimators.prediction import require_finite


class MeanRegressor(LinearRegressor):
    """Gives every word the mean training rating, `intercept_`.

    Attributes
    ----------
    intercept_
        The mean of each norm.

    Examples
    --------
    >>> X, y = [[1, 0], [2, 0.1], [0, 1], [0.1, 2]], [2, 4, 6, 8]
    >>> MeanRegressor().fit(X, y).predict([[3, 0]]).tolist()
    [5.0]
    """

    def _solve(self, sample: Sample) -> dict[str, Any]:
        require_finite(np.array([sample.X.min(), sample.X.max()]))
        means = sample.y[sample.rows].mean(axis=0)
        return {"coef_": np.zeros((len(means), sample.terms)), "intercept_": means}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        return tags
