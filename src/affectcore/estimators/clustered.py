"""What the methods that estimate from cluster means share."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from affectcore._runtime.arrays import Float32s, Floats, Indices
from affectcore._runtime.errors import InputError, whole_number
from affectcore.estimators.base import Regressor

# Sedoc et al. stop here too. The time that spectral clustering takes grows with its square.
_MOST_DEFAULT_CLUSTERS = 1000


class ClusterRegressor(Regressor):
    """A method that clusters the rated words, and can list its clusters afterwards."""

    #: The cluster of each rated word.
    labels_: Indices
    #: The mean rating of each cluster.
    cluster_means_: Floats
    #: The rated words' vectors, in the space where they were clustered.
    vectors_: Float32s


def cluster_count(asked: int | None, words: int) -> int:
    """The number asked for, or by default a tenth of the words."""
    if asked is None:
        return min(max(round(words / 10), 1), _MOST_DEFAULT_CLUSTERS)
    if whole_number("n_clusters", asked) > words:
        raise InputError(f"Cannot make {asked:,} clusters of n_samples={words}. Ask for fewer.")
    return int(asked)


def generator(random_state: Any) -> np.random.Generator:
    """A generator from anything that scikit-learn takes as `random_state`, or from any seed."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        random_state = check_random_state(random_state).randint(2**31)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError) as error:
        raise InputError(f"random_state cannot be {random_state!r}: {error}") from error


def cluster_means(labels: Indices, ratings: Floats, count: int) -> Floats:
    """Each cluster's mean rating; the mean of all ratings where it has no rated word."""
    sizes = np.bincount(labels, minlength=count)
    sums = np.zeros((count, *ratings.shape[1:]))
    np.add.at(sums, labels, ratings)
    means: Floats = (sums.T / np.maximum(sizes, 1)).T
    means[sizes == 0] = ratings.mean(axis=0)
    return means
