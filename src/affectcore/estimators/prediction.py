"""Each method's estimates from its fitted state.

They stand apart from the estimators so that a saved model predicts without scikit-learn, whose
import takes longer than most predictions.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Floats
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import task
from affectcore._runtime.resources import new_run
from affectcore.numerics.similarity import directions, nearest

#: An estimator's parameters and fitted attributes, by name.
State = Mapping[str, Any]


def require_finite(values: Floats) -> None:
    """Anything computed from every cell of X shows its NaN, which saves a pass to look for them."""
    if not np.isfinite(values).all():
        raise InputError("The input contains NaN, infinity or a value too large to square.")


def linear(state: State, rows: Float32s | Floats) -> Floats:
    coefficients, intercepts = np.atleast_2d(state["coef_"]), np.atleast_1d(state["intercept_"])
    with task("Estimating") as report:
        estimates = _core.stepwise.estimate(new_run(report), rows, coefficients, intercepts)
    require_finite(estimates)
    if state.get("scale") is not None:
        estimates.clip(*state["scale"], out=estimates)
    return estimates[:, 0] if np.ndim(state["coef_"]) == 1 else estimates


def neighbours(state: State, rows: Float32s) -> Floats:
    nearby, _ = nearest(rows, state["vectors_"], state["k"])
    ratings = state["ratings_"].reshape(len(state["ratings_"]), -1)
    exists = (nearby >= 0)[:, :, None]
    counts = exists.sum(axis=1)
    means = np.sum(ratings[nearby], axis=1, where=exists) / np.maximum(counts, 1)
    estimates: Floats = np.where(counts > 0, means, ratings.mean(axis=0))
    return estimates[:, 0] if state["ratings_"].ndim == 1 else estimates


def centroids(state: State, rows: Float32s) -> Floats:
    # A word without a direction has no nearest centroid, and its -1 picks the overall mean.
    means: Floats = np.concatenate([state["cluster_means_"], state["mean_"]])
    return means[nearest(directions(rows, state["centre_"]), state["centroids_"], k=1)[0][:, 0]]


def signed_clusters(state: State, rows: Float32s) -> Floats:
    from affectcore.estimators.spectral.placement import Betas, Newcomers

    vectors, means = directions(rows, state["centre_"]), state["cluster_means_"]
    words = Newcomers.beside(state["vectors_"], vectors, state["guide_"], state["n_neighbors"])
    scores = words.scores if means.ndim == 1 else words.scores[:, None]
    return words.estimates(
        state["labels_"],
        means,
        state["scores_"],
        Betas(state["beta_plus_"], state["beta_minus_"]),
        soft=state["variant"] == "guided",
        fallback=state["mean_"] + state["spread_"] * scores,
    )


def process(state: State, rows: Float32s) -> tuple[Floats, Floats]:
    from affectcore.estimators.gp.posterior import predict

    return predict(state, rows, with_std=True)
