"""A rating and its held-out estimate are two measures of one value, and better together."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from affectcore.ratings import Ratings

# However noisy the ratings seem, this share of an estimate's squared error stays its own.
_LEAST_OWN_ERROR = 0.1


class Pooling(NamedTuple):
    values: pd.DataFrame
    standard_errors: pd.DataFrame
    #: For each norm with SDs and counts, how many raters an estimate is worth.
    worth: dict[str, float]


def pool(ratings: Ratings, estimates: pd.DataFrame) -> Pooling:
    """Weight the two by their precisions.

    A mean's variance is the pooled SD squared over its count, as one word's SD is itself noisy. An
    estimate's is its mean squared error less that.
    """
    means = ratings.means
    sds, counts, estimates = (
        t.reindex_like(means) for t in (ratings.sds, ratings.counts, estimates)
    )
    rater_variance = (sds**2).mean()
    sampling = rater_variance / counts.where((counts > 0) & means.notna())
    squared_error = ((estimates - means) ** 2).mean()
    variance = np.maximum(squared_error - sampling.mean(), _LEAST_OWN_ERROR * squared_error)
    weights = (sampling / (sampling + variance)).where(estimates.notna()).fillna(0)
    values = means + weights * (estimates - means).fillna(0)
    worth = {str(norm): count for norm, count in (rater_variance / variance).dropna().items()}
    return Pooling(values, (sampling * (1 - weights)) ** 0.5, worth)
