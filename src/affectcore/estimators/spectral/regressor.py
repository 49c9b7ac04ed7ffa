"""Ratings from the means of signed spectral clusters (Sedoc et al. 2017)."""

from itertools import product
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from affectcore._runtime.arrays import Floats, Indices
from affectcore._runtime.errors import InputError, not_negative, whole_number
from affectcore._runtime.threads import serial_blas
from affectcore.estimators.base import checked, held_out_masks
from affectcore.estimators.clustered import (
    ClusterRegressor,
    cluster_count,
    cluster_means,
    generator,
)
from affectcore.estimators.prediction import signed_clusters
from affectcore.estimators.spectral.placement import Betas, fit_guide, standard_scores
from affectcore.estimators.spectral.tuning import MINUS_GRID, PLUS_GRID, best_betas
from affectcore.graph import neighbour_graph, partition, signed_weights
from affectcore.numerics.similarity import directions


class SignedSpectralRegressor(ClusterRegressor):
    """Clusters words by their vectors and ratings together, and estimates from cluster means.

    Neighbours are joined with the weight cos * (1 + beta t t'), where t is the standardised rating.

    Parameters
    ----------
    n_clusters : int, optional
        By default a tenth of the rated words, up to 1,000.
    beta_plus, beta_minus : float, optional
        Beta where the two t have the same sign, and opposite signs. None chooses by a grid search
        on the training words. With both 0 this is plain spectral clustering, and one clustering
        serves every column of `y`.
    n_neighbors : int
        How many nearest words each word is joined to.
    variant : {"guided", "paper"}
        With "guided", vectors are centred, an unrated word's t comes from a ridge regression, and
        its estimate is the average of the means of the clusters that attract it. With "paper", its
        t is 0 and it takes the mean of one cluster.
    random_state : int
        Seeds the eigensolver and the search.

    Attributes
    ----------
    labels_, cluster_means_
        Each rated word's cluster, and each cluster's mean rating.
    beta_plus_, beta_minus_
        The betas used.
    cut_
        The signed normalised cut.
    unrated_estimates_
        The cluster mean of each word that `fit` was given as `unrated`.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(100, 5))
    >>> SignedSpectralRegressor().fit(X, X[:, 0]).cluster_means_.shape
    (10,)
    """

    saved = (
        *("centre_", "vectors_", "scores_", "guide_", "beta_plus_", "beta_minus_"),
        *("labels_", "cluster_means_", "mean_", "spread_", "cut_", "n_neighbors", "variant"),
    )

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        beta_plus: float | None = None,
        beta_minus: float | None = None,
        n_neighbors: int = 10,
        variant: Literal["guided", "paper"] = "guided",
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.beta_plus = beta_plus
        self.beta_minus = beta_minus
        self.n_neighbors = n_neighbors
        self.variant = variant
        self.random_state = random_state

    @serial_blas()
    def fit(self, X: ArrayLike, y: ArrayLike, unrated: ArrayLike | None = None) -> Self:
        """Cluster the rated words, with any `unrated` vectors among them as in the paper."""
        self._check_parameters()
        vectors, ratings = checked(
            self, X, y, dtype=np.float32, y_numeric=True, multi_output=self._unsigned
        )
        ratings = ratings.astype(np.float64)
        others = vectors[:0]
        if unrated is not None:
            others = checked(self, unrated, dtype=np.float32, reset=False)
        count = cluster_count(self.n_clusters, len(vectors))
        random = generator(self.random_state)
        guided = self.variant == "guided"

        self.centre_ = (guided * vectors.mean(axis=0, dtype=np.float64)).astype(np.float32)
        self.vectors_, others = directions(vectors, self.centre_), directions(others, self.centre_)
        self.mean_ = ratings.mean(axis=0, keepdims=True)
        self.spread_ = ratings.std(axis=0, keepdims=True)
        self.scores_ = np.zeros(len(ratings)) if self._unsigned else standard_scores(ratings)
        self.guide_ = np.zeros(vectors.shape[1])
        if guided and not self._unsigned:
            self.guide_ = fit_guide(self.vectors_, self.scores_)
        betas = best_betas(
            self._grid(),
            self.vectors_,
            ratings,
            clusters=count,
            neighbours=self.n_neighbors,
            guided=guided,
            random=random,
        )
        self.beta_plus_, self.beta_minus_ = betas

        graph = neighbour_graph(np.vstack([self.vectors_, others]), self.n_neighbors)
        scores = np.concatenate([self.scores_, others @ self.guide_])
        found = partition(signed_weights(graph, scores, *betas), count, random)
        self.labels_, self.cut_ = found.labels[: len(ratings)], found.cut
        self.cluster_means_ = cluster_means(self.labels_, ratings, count)
        self.unrated_estimates_ = self.cluster_means_[found.labels[len(ratings) :]]
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Place each word by its signed edges to the rated words, without clustering again."""
        check_is_fitted(self)
        return signed_clusters(vars(self), checked(self, X, dtype=np.float32, reset=False))

    def predict_held_out(self, X: ArrayLike, y: ArrayLike, folds: Indices) -> Floats:
        """As for any method, but the paper's variant has the held-out words in its graph."""
        if self.variant != "paper":
            return super().predict_held_out(X, y, folds)
        vectors, ratings = np.asarray(X), np.asarray(y, dtype=np.float64)
        estimates = np.empty_like(ratings)
        for held in held_out_masks(folds):
            fitted = clone(self).fit(vectors[~held], ratings[~held], unrated=vectors[held])
            estimates[held] = fitted.unrated_estimates_
        return estimates

    @property
    def _unsigned(self) -> bool:
        return self.beta_plus == self.beta_minus == 0

    def _grid(self) -> list[Betas]:
        plus = PLUS_GRID if self.beta_plus is None else (float(self.beta_plus),)
        minus = MINUS_GRID if self.beta_minus is None else (float(self.beta_minus),)
        return [Betas(*pair) for pair in product(plus, minus)]

    def _check_parameters(self) -> None:
        whole_number("n_neighbors", self.n_neighbors)
        if self.variant not in ("guided", "paper"):
            raise InputError(f"variant must be 'guided' or 'paper', not {self.variant!r}.")
        for name, beta in (("beta_plus", self.beta_plus), ("beta_minus", self.beta_minus)):
            if beta is not None:
                not_negative(name, beta)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self._unsigned
        tags.regressor_tags.poor_score = self._unsigned or self.variant == "paper"
        return tags
