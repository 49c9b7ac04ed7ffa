"""Signed spectral clustering of any graph."""

from typing import Any, Self

from sklearn.base import BaseEstimator, ClusterMixin

from affectcore._runtime.errors import not_negative, whole_number
from affectcore.estimators.clustered import cluster_count, generator
from affectcore.graph import as_graph, partition
from affectcore.graph.eigen import TOLERANCE


class SignedSpectralClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Clusters with strong positive edges inside them and the negative edges between them.

    `fit` takes a symmetric matrix of signed weights, sparse or dense, and makes exactly
    `n_clusters` clusters.

    Parameters
    ----------
    n_clusters : int
    eigen_tol : float
        Bounds each eigenvector's residual, as a share of the largest eigenvalue used.
    random_state : int
        Seeds the eigensolver.

    Attributes
    ----------
    labels_
        Each node's cluster, numbered in order of first appearance.
    cut_
        The signed normalised cut of those clusters; lower is better.
    eigenvalues_, residuals_
        The lowest eigenvalues of the normalised Laplacian of the nodes with edges, and
        |L v - eigenvalue v| for each.
    isolated_
        Which nodes have no edge. They join the largest cluster, unless too few other nodes exist
        to make up `n_clusters`.

    Examples
    --------
    >>> W = [[0, 1, -1, 0], [1, 0, 0, -1], [-1, 0, 0, 1], [0, -1, 1, 0]]
    >>> SignedSpectralClustering(n_clusters=2).fit(W).labels_.tolist()
    [0, 0, 1, 1]
    """

    def __init__(
        self, n_clusters: int = 8, *, eigen_tol: float = TOLERANCE, random_state: Any = 0
    ) -> None:
        self.n_clusters = n_clusters
        self.eigen_tol = eigen_tol
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:
        not_negative("eigen_tol", self.eigen_tol)
        graph = as_graph(X)
        count = cluster_count(whole_number("n_clusters", self.n_clusters), graph.shape[0])
        found = partition(graph, count, generator(self.random_state), self.eigen_tol)
        self.n_features_in_ = graph.shape[1]
        self.labels_ = found.labels
        self.cut_ = found.cut
        self.eigenvalues_ = found.eigenvalues
        self.residuals_ = found.residuals
        self.isolated_ = found.isolated
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = True
        tags.input_tags.sparse = True
        return tags
