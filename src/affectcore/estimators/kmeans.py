"""The mean rating of a word's k-means cluster: a baseline in Sedoc et al. (2017)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin
from sklearn.utils.validation import check_is_fitted

from affectcore._runtime.arrays import Float32s, Floats, Indices
from affectcore.estimators import prediction
from affectcore.estimators.base import checked
from affectcore.estimators.clustered import (
    ClusterRegressor,
    cluster_count,
    cluster_means,
    generator,
)
from affectcore.graph.clusters import membership
from affectcore.numerics.similarity import directions, nearest

_MOST_ROUNDS = 30


class KMeansRegressor(MultiOutputMixin, ClusterRegressor):  # type: ignore[misc]
    """Clusters the rated words by cosine; a new word gets the mean of the nearest centroid's words.

    Clusters that lose all their words are dropped. Ratings play no part in the clustering, so one
    serves every column of `y`.

    Parameters
    ----------
    n_clusters : int, optional
        The default is a tenth of the words, up to 1,000.
    random_state : int
        Seeds the first centroids.

    Attributes
    ----------
    labels_, cluster_means_
        Each rated word's cluster, and each cluster's mean rating.

    Examples
    --------
    >>> X, y = [[1, 0], [2, 0.1], [0, 1], [0.1, 2]], [2, 4, 6, 8]
    >>> KMeansRegressor(4).fit(X, y).predict([[0, 1]]).tolist()
    [6.0]
    """

    saved = ("centre_", "centroids_", "cluster_means_", "mean_", "labels_", "vectors_")

    def __init__(self, n_clusters: int | None = None, *, random_state: Any = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        vectors, ratings = checked(self, X, y, dtype=np.float32, y_numeric=True, multi_output=True)
        ratings = ratings.astype(np.float64)
        count = cluster_count(self.n_clusters, len(vectors))
        self.centre_ = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        self.vectors_ = directions(vectors, self.centre_)
        self.labels_, self.centroids_ = lloyd(self.vectors_, count, generator(self.random_state))
        self.cluster_means_ = cluster_means(self.labels_, ratings, len(self.centroids_))
        self.mean_ = ratings.mean(axis=0, keepdims=True)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return prediction.centroids(vars(self), checked(self, X, dtype=np.float32, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        return tags


def lloyd(
    vectors: Float32s, count: int, random: np.random.Generator, rounds: int = _MOST_ROUNDS
) -> tuple[Indices, Float32s]:
    """k-means by cosine: each row's cluster, and each cluster's sum."""
    centroids = vectors[random.choice(len(vectors), count, replace=False)]
    labels = np.full(len(vectors), -1)
    for _ in range(rounds):
        previous = labels
        used, labels = np.unique(nearest(vectors, centroids, k=1)[0][:, 0], return_inverse=True)
        centroids = membership(labels, len(used)) @ vectors
        if np.array_equal(labels, previous):
            break
    return labels, centroids
