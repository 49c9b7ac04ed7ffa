"""How a word that was not clustered gets its estimate from the clusters that it has edges to."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from affectcore._runtime.arrays import Float32s, Floats, Indices
from affectcore.graph import signed_weights
from affectcore.numerics.similarity import nearest

# A word in the graph also has the edges of those that list it; a new word makes up for them.
_EDGES_PER_NEIGHBOUR = 3


class Betas(NamedTuple):
    """How much ratings on the same side of the mean attract, and on opposite sides repel."""

    plus: float
    minus: float


def standard_scores(ratings: Floats) -> Floats:
    """The paper's t. Dividing by the spread lets one grid of betas serve every rating scale."""
    if np.ptp(ratings) == 0:
        return np.zeros(len(ratings))
    scores: Floats = (ratings - ratings.mean()) / ratings.std()
    return scores


def fit_guide(rated: Float32s, scores: Floats) -> Floats:
    """Ridge coefficients that give an unrated word a provisional t from its unit vector."""
    from sklearn.linear_model import ridge_regression

    guide = ridge_regression(rated, scores.astype(np.float32), alpha=1.0, check_input=False)
    return np.asarray(guide, dtype=np.float64)


@dataclass(frozen=True)
class Newcomers:
    """Words outside the graph: their cosines to the nearest rated words, and their t."""

    similarities: sparse.csr_array
    scores: Floats

    @classmethod
    def beside(cls, rated: Float32s, vectors: Float32s, guide: Floats, neighbours: int) -> Self:
        listed = min(_EDGES_PER_NEIGHBOUR * neighbours, len(rated))
        indices, cosines = nearest(vectors, rated, k=listed)
        linked = cosines > 0
        starts = np.concatenate([[0], np.cumsum(linked.sum(axis=1))])
        similarities = sparse.csr_array(
            (cosines[linked], indices[linked], starts), shape=(len(vectors), len(rated))
        )
        return cls(similarities, np.einsum("ij,j->i", vectors, guide))

    def estimates(
        self,
        labels: Indices,
        means: Floats,
        rated_scores: Floats,
        betas: Betas,
        *,
        soft: bool,
        fallback: Floats,
    ) -> Floats:
        """Cluster means, weighted by each cluster's pull if `soft`, or else of the strongest.

        A pull is the sum of the word's signed edges to the cluster. A word that no cluster attracts
        gets `fallback`.
        """
        edges = signed_weights(self.similarities, self.scores, *betas, column_scores=rated_scores)
        by_cluster = edges.data, labels[edges.indices], edges.indptr
        pulls = sparse.csr_array(by_cluster, shape=(len(self.scores), len(means)))
        pulls.sum_duplicates()
        pulls.data.clip(min=0, out=pulls.data)
        totals = pulls @ np.ones(len(means))
        if soft:
            estimates = ((pulls @ means).T / np.where(totals > 0, totals, 1)).T
        else:
            estimates = means[pulls.argmax(axis=1)]
        return np.where(totals > 0, estimates.T, fallback.T).T
