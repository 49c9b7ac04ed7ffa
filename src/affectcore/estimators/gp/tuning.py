"""Chooses each view's gamma and each norm's noise from a sample of the training words."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from affectcore.arrays import Float32s, Floats
from affectcore.estimators.gp.points import Points

SAMPLE = 800
# Where the search starts, and what it falls back on when there are few ratings.
_USUAL_GAMMA, _USUAL_NOISE = 3.0, 0.2
# The stored cosines' rounding needs at least this much noise.
_NOISES = np.geomspace(0.01, 30, 60)
_GAMMAS = (0.02, 30.0)


class Settings(NamedTuple):
    gammas: Floats
    noise: Floats


def _kernel(distances: list[Float32s], gammas: Floats) -> Float32s:
    exponent = sum(-gamma * d for gamma, d in zip(gammas.tolist(), distances, strict=True))
    return np.exp(np.maximum(exponent, np.float32(-30)))


def _gammas(distances: list[Float32s], linear: Float32s, ratings: Float32s) -> Floats:
    """The most probable gammas, with one noise level for all norms and a weak prior."""
    count, norms = ratings.shape
    usual = np.log([*[_USUAL_GAMMA / len(distances)] * len(distances), _USUAL_NOISE])

    def misfit(logs: Floats) -> tuple[float, Floats]:
        *gammas, noise = np.exp(logs)
        kernel = _kernel(distances, np.array(gammas))
        covariance = kernel + linear
        covariance[np.diag_indices(count)] += noise
        root = linalg.cholesky(covariance.T, overwrite_a=True, check_finite=False)
        log_determinant = 2 * float(np.log(root.diagonal()).sum())
        upper = linalg.lapack.spotri(root, overwrite_c=True)[0]
        weights = linalg.blas.ssymm(1.0, upper, ratings)
        variances = np.maximum(np.mean(weights * ratings, axis=0), 1e-6)
        # One triangle of a symmetric matrix, whose diagonal meets only zero distances.
        pull = linalg.blas.ssyrk(
            -1 / norms, weights / np.sqrt(variances), 1.0, upper, overwrite_c=True
        ).T
        slopes = [0.5 * noise * pull.trace()]
        pull *= kernel
        slopes[:0] = [-g * np.vdot(pull, d) for g, d in zip(gammas, distances, strict=True)]
        value = 0.5 * (log_determinant + count * np.log(variances).mean())
        return value + 0.5 * np.sum((logs - usual) ** 2), np.array(slopes) + logs - usual

    bounds = np.log([*[_GAMMAS] * len(distances), _NOISES[[0, -1]]])
    found = optimize.minimize(
        misfit,
        usual,
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        options={"gtol": 0.5, "maxfun": 20},
    )
    gammas: Floats = np.exp(found.x[:-1])
    return gammas


def _noise(covariance: Float32s, ratings: Float32s) -> Floats:
    values, vectors = linalg.eigh(covariance, driver="evd", check_finite=False)
    totals = np.maximum(values, 0) + _NOISES[:, None]
    variances = np.maximum((1 / totals) @ (vectors.T @ ratings) ** 2, 1e-6)
    priors = np.log(_NOISES / _USUAL_NOISE) ** 2 + np.log(totals).sum(axis=1)
    noise: Floats = _NOISES[np.argmin(priors[:, None] + len(values) * np.log(variances), axis=0)]
    return noise


def tune(points: Points, ratings: Floats, population: int) -> Settings:
    """By marginal likelihood, for a fit to `population` words. `ratings` are standardised."""
    distances = [1 - view @ view.T for view in points.views]
    for distance in distances:
        np.fill_diagonal(distance, 0)
    linear, single = points.evidence @ points.evidence.T, ratings.astype(np.float32)
    gammas = _gammas(distances, linear, single)
    noise = _noise(_kernel(distances, gammas) + linear, single)
    # More words support a finer kernel, as in any smoother. Its slope grows with gamma, so the
    # noise grows too, to keep the two in proportion.
    sharper = (population / len(points)) ** 0.25
    return Settings(gammas * sharper, noise * sharper)
