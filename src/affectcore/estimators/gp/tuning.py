"""Chooses the gammas, and each norm's noise and use of evidence, from a sample of the words."""

from functools import reduce
from operator import iadd
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from affectcore import _blas
from affectcore._runtime.arrays import Float32s, Floats, Mask
from affectcore.estimators.gp.points import Points

_SAMPLE = 800
# Fewer ratings than these cannot judge the evidence, and more are not misled by it.
_JUDGING = range(15, 301)
# A fine kernel and noise look alike in a small sample, so both have a prior: normal in their logs.
_USUAL_GAMMA, _USUAL_NOISE = 2.6, 0.3
_TOTAL_SD, _SHARE_SD, _NOISE_SD = 0.2, 0.4, 0.7
# The stored cosines' rounding needs at least this much noise.
_NOISES = np.geomspace(0.01, 30, 60)
_NOISE_PRIORS = (np.log(_NOISES / _USUAL_NOISE) / _NOISE_SD) ** 2
_RELEVANCES = np.array([0.001, 0.1, 1])
_GAMMAS = (0.02, 30.0)
_TINY = 1e-6
# About the variance that the kernel gives to ratings around their mean.
_SIGNAL = 0.9
# The unit of the search, in logs: about as well as a sample can tell the settings.
_STEP = 0.25


class Hyperparameters(NamedTuple):
    """`noise` is that of the ratings once `mean` and `spread` have standardised them."""

    mean: Floats
    spread: Floats
    gammas: Floats
    noise: Floats
    #: For each norm, the weight of the kernel's linear term in the evidence.
    relevance: Floats


def _kernel(distances: list[Float32s], gammas: Floats) -> Float32s:
    exponent = reduce(iadd, (-g * d for g, d in zip(gammas.tolist(), distances, strict=True)))
    kernel: Float32s = np.exp(np.maximum(exponent, -30, out=exponent), out=exponent)
    return kernel


def _prior(logs: Floats, usual: Floats) -> tuple[float, Floats]:
    """Minus the log density of the gammas' and the noise's logs, and its gradient."""
    gammas = np.exp(logs[:-1])
    total = np.log(gammas.sum() / _USUAL_GAMMA) / _TOTAL_SD
    spreads = np.array([*[_SHARE_SD] * len(gammas), _NOISE_SD])
    offsets = (logs - usual) / spreads
    slopes = offsets / spreads + np.append(gammas / gammas.sum(), 0) * total / _TOTAL_SD
    return 0.5 * (total**2 + offsets @ offsets), slopes


def _gammas(distances: list[Float32s], linear: Float32s, ratings: Float32s) -> Floats:
    """The best gammas, with one noise level for all norms."""
    count, norms = ratings.shape
    usual = np.log([*[_USUAL_GAMMA / len(distances)] * len(distances), _USUAL_NOISE])

    def misfit(steps: Floats) -> tuple[float, Floats]:
        logs = usual + _STEP * steps
        gammas, noise = np.exp(logs[:-1]), float(np.exp(logs[-1]))
        kernel = _kernel(distances, gammas)
        covariance = kernel + linear
        covariance[np.diag_indices(count)] += noise
        inverse = _blas.invert_definite(covariance)
        weights, precisions = inverse @ ratings, inverse.diagonal()[:, None]
        residuals = weights / precisions
        variances = np.mean(residuals**2, axis=0) + _TINY
        # The derivative by each entry of the covariance, through the weights and the precisions.
        pulls = residuals / (variances * precisions * norms)
        scaled = inverse * np.sqrt(np.sum(pulls * residuals, axis=1))
        by_entry = scaled @ scaled.T
        by_entry -= (inverse @ pulls) @ weights.T
        by_noise = noise * by_entry.trace()
        by_entry *= kernel
        by_gamma = -gammas * [np.vdot(by_entry, distance) for distance in distances]
        penalty, slopes = _prior(logs, usual)
        value = 0.5 * count * float(np.log(variances).mean())
        return value + penalty, _STEP * (np.append(by_gamma, by_noise) + slopes)

    bounds = np.log([*[_GAMMAS] * len(distances), (_NOISES.min(), _NOISES.max())])
    limits = (bounds - usual[:, None]) / _STEP
    options = {"gtol": 0.5, "maxfun": 15}
    found = optimize.minimize(misfit, 0 * usual, jac=True, bounds=limits, options=options)
    gammas: Floats = np.exp(usual + _STEP * found.x)[:-1]
    return gammas


def _noise(covariance: Float32s, ratings: Float32s, shares: Floats) -> Floats:
    """The best noise for each norm. One eigendecomposition serves every level.

    Only `shares` of the ratings were given. Taking the others as zero leaves the signal as it is
    and adds a known amount of noise, which is taken off again.
    """
    values, vectors = _blas.eigenpairs(covariance)
    inverses = (1 / (np.maximum(values, 0)[:, None] + _NOISES)).astype(np.float32)
    precisions = vectors**2 @ inverses
    best = []
    for rotated, share in zip(ratings.T @ vectors, shares, strict=True):
        residuals = vectors @ (inverses * rotated[:, None]) / precisions
        misfits = len(values) * np.log(np.mean(residuals**2, axis=0) + _TINY)
        apparent = (_NOISES + _SIGNAL * (1 - share)) / share
        best.append(np.argmin(np.interp(apparent, _NOISES, misfits) + _NOISE_PRIORS))
    return _NOISES[best]


def _relevance(kernel: Float32s, linear: Float32s, ratings: Float32s) -> Floats:
    """Each norm's posterior mean, in logs, from the marginal likelihood at every noise level.

    Few ratings would otherwise fit chance slopes to evidence that says nothing about them.
    """
    count, norms = ratings.shape
    if count not in _JUDGING or not linear.any():
        return np.ones(norms)
    likelihoods = []
    for relevance in _RELEVANCES.tolist():
        values, vectors = _blas.eigenpairs(kernel + relevance * linear)
        variances = np.maximum(values, 0)[:, None] + _NOISES
        amplitudes = (ratings.T @ vectors) ** 2 @ (1 / variances) + _TINY
        deviances = count * np.log(amplitudes) + np.log(variances).sum(axis=0) + _NOISE_PRIORS
        likelihoods.append(special.logsumexp(-deviances / 2, axis=1))
    best: Floats = np.exp(np.log(_RELEVANCES) @ special.softmax(likelihoods, axis=0))
    return best


def tune(points: Points, ratings: Floats, rows: Mask, seed: int) -> Hyperparameters:
    """By closed-form leave-one-out error. No rating outside `rows` is read."""
    own = np.ma.masked_invalid(ratings[rows])
    mean, spread = own.mean(axis=0).filled(0), own.std(axis=0).filled(1)
    spread[spread == 0] = 1
    order = np.random.default_rng(seed).permutation(len(points))
    chosen = order[rows[order]][:_SAMPLE]
    shares = np.maximum(np.isfinite(ratings[chosen]).mean(axis=0), 1 / len(chosen))
    targets = np.nan_to_num((ratings[chosen] - mean) / spread / shares).astype(np.float32)
    sample = points[chosen]
    distances = [1 - view @ view.T for view in sample.views]
    for distance in distances:
        np.fill_diagonal(distance, 0)
    linear = sample.evidence @ sample.evidence.T
    gammas = _gammas(distances, linear, targets)
    kernel = _kernel(distances, gammas)
    relevance = _relevance(kernel, linear, targets)
    noise = _noise(kernel + float(relevance.mean()) * linear, targets, shares)
    return Hyperparameters(mean, spread, gammas, noise, relevance)
