"""The grid search for the betas, on the training words alone.

Eigenvectors for every point of the grid would cost twenty times the fit. The search clusters by
the local search on the signed cut alone, which keeps the graph at its full size and density.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse

from affectcore._runtime.arrays import Float32s, Floats, Indices
from affectcore._runtime.threads import threaded
from affectcore.estimators.clustered import cluster_means
from affectcore.estimators.spectral.placement import Betas, Newcomers, fit_guide, standard_scores
from affectcore.graph import neighbour_graph, signed_weights
from affectcore.graph.clusters import lower_cut

PLUS_GRID = (0.0, 0.5, 1.0, 2.0)
MINUS_GRID = (0.25, 0.5, 1.0, 2.0, 4.0)

_FOLDS = 5
_ENOUGH_TESTED = 1500  # Further inner folds are skipped once this many words have been tested.


def best_betas(
    grid: Sequence[Betas],
    vectors: Float32s,
    ratings: Floats,
    *,
    clusters: int,
    neighbours: int,
    guided: bool,
    random: np.random.Generator,
) -> Betas:
    """The betas with the least squared error on inner folds; the earlier on a tie."""
    if len(grid) == 1 or len(ratings) < _FOLDS:
        return grid[0]
    folds = random.permutation(len(ratings)) % _FOLDS
    errors = np.zeros(len(grid))
    for fold in range(_FOLDS):
        held = folds == fold
        rated, known = vectors[~held], ratings[~held]
        graph = neighbour_graph(rated, neighbours)
        count = max(clusters * len(known) // len(ratings), 1)
        start = lower_cut(graph, random.permutation(len(known)) % count)
        guide = fit_guide(rated, standard_scores(known)) if guided else np.zeros(rated.shape[1])
        newcomers = Newcomers.beside(rated, vectors[held], guide, neighbours)
        trial = partial(_rough_estimates, graph, start, known, newcomers, guided)
        errors += [np.sum((estimates - ratings[held]) ** 2) for estimates in threaded(trial, grid)]
        if np.sum(folds <= fold) >= _ENOUGH_TESTED:
            break
    return grid[int(errors.argmin())]


def _rough_estimates(
    graph: sparse.csr_array,
    start: Indices,
    ratings: Floats,
    newcomers: Newcomers,
    soft: bool,
    betas: Betas,
) -> Floats:
    scores = standard_scores(ratings)
    labels = lower_cut(signed_weights(graph, scores, *betas), start)
    means = cluster_means(labels, ratings, int(start.max()) + 1)
    fallback = ratings.mean() + ratings.std() * newcomers.scores
    return newcomers.estimates(labels, means, scores, betas, soft=soft, fallback=fallback)
