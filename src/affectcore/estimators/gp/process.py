"""Fitting both stages to some of the points."""

import numpy as np

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.threads import serial_blas
from affectcore.estimators.gp.gram import Gram, Kernel
from affectcore.estimators.gp.points import Points
from affectcore.estimators.gp.posterior import MASS_GAMMA, Posterior, density
from affectcore.estimators.gp.tuning import Hyperparameters

# How strongly a difference in the first stage's estimates, in SDs of the ratings, parts two words.
_SEPARATION = 0.25
# The second kernel is sharper than the tuned one, so it needs more noise. The first stage loses
# nothing by sharing that, or by a rougher solution, and both save passes.
_NOISE_FACTOR, _FIRST_FINENESS = 2.0, 0.5
# The share of a typical rating's noise that more raters would remove.
_RATER_SHARE = 0.7
_PROBED_VALUES, _MOST_PROBES, _MOST_KNOTS = 16_000, 64, 8


def _variance_curve(densities: Floats, precisions: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """The posterior variance as a falling function of density, from noisy 1 / (it + noise)."""
    knots = min(max(len(densities) // 10, 1), _MOST_KNOTS)
    bands = np.array_split(np.argsort(densities, kind="stable"), knots)
    variances = [1 / max(precisions[band].mean(), 1e-3) - noise[band].mean() for band in bands]
    places = [0, *(densities[band].mean() for band in bands)]
    return np.array(places), np.minimum.accumulate(np.maximum([1, *variances], 0))


def fit_process(
    gram: Gram, ratings: Floats, raters: Floats, rows: Mask, tuned: Hyperparameters, seed: int
) -> tuple[Posterior, Floats, Floats]:
    """Fit to the ratings of `rows`, among which NaN is an empty cell. No other rating is read.

    Also gives the other rows' estimates and SDs, which the stored cosines make nearly free.
    """
    count, norms = ratings.shape
    mean, spread, gammas, levels, relevance = tuned
    given = rows[:, None] & np.isfinite(ratings)
    sizes = np.maximum(given.sum(axis=0), 1)
    targets = np.where(given, (ratings - mean) / spread, 0)
    sampling = np.where(given, 1 / raters, 0)
    sampling = np.where(given, sampling * sizes / np.maximum(sampling.sum(axis=0), 1e-300), 1)
    levels = _NOISE_FACTOR * levels
    noise = levels * (1 + _RATER_SHARE * (sampling - 1))

    probes = min(max(_PROBED_VALUES // count, 1), _MOST_PROBES)
    signs = np.random.default_rng(seed).choice([-1.0, 1.0], (count, probes))
    usual = noise.mean(axis=1, keepdims=True)
    solved = gram.solve(
        gram.plain(gammas, np.append(relevance, [relevance.mean()] * probes)),
        np.hstack([noise, usual.repeat(probes, axis=1)]),
        np.hstack([targets, signs]),
        np.hstack([given, rows[:, None].repeat(probes, axis=1)]),
        finer=_FIRST_FINENESS,
    )
    first, precisions = solved[:, :norms], np.mean(solved[:, norms:] * signs, axis=1)

    has_gaps = not given[rows].all()
    members = np.hstack([rows[:, None], given[:, : norms * has_gaps]]).astype(float)
    peaked, everyone = gram.plain(gammas * MASS_GAMMA / gammas.sum()), np.ones(count, dtype=bool)
    masses = gram.among_others(peaked, members, rows, everyone)
    densities = density(masses)
    curve = _variance_curve(densities[rows, 0], precisions[rows], usual[rows])
    variances = np.interp(densities[:, has_gaps:], *curve) + noise
    plain = gram.plain(gammas, relevance)
    predicted = gram.product(plain, first, rows, ~np.asarray(given.all(axis=1)))
    left_out = np.where(given, targets - first * variances, predicted)

    stretch = np.sqrt(_SEPARATION / np.sqrt(norms))
    coordinates = (stretch * left_out).astype(np.float32)
    kernel = Kernel(gammas, coordinates, relevance)
    second = gram.solve(kernel, noise, targets, given)
    sums = gram.product(kernel, second, rows, ~rows)
    posterior = Posterior(
        gammas=gammas,
        noise=levels,
        relevance=relevance,
        row_noise=(noise * given).astype(np.float32),
        mean=mean,
        spread=spread,
        members=members[:, :1].astype(np.float32),
        first_weights=(stretch * first).astype(np.float32),
        coordinates=coordinates,
        second_weights=second.astype(np.float32),
        amplitude=np.sqrt(np.maximum(np.sum(first**2 * variances, axis=0) / sizes, 1e-12)),
        densities=curve[0],
        posterior_variances=curve[1],
    )
    return posterior, *posterior.unscaled(sums[~rows], masses[~rows, :1])


@serial_blas()
def rating_weights(posterior: Posterior, gram: Gram, query: Points, rows: Mask) -> Floats:
    """How much each rating of `rows` counts in one query's estimate, by the second stage."""
    fitted, gammas, coordinates = gram.points, posterior.gammas, posterior.coordinates
    plain = np.exp(fitted.units @ query.weighted(gammas)[0] - gammas.sum())[:, None]
    linear = np.outer(fitted.evidence @ query.evidence[0], posterior.relevance)
    # A rated query's own rating is left out, as its leave-one-out coordinates have it.
    own = coordinates[~rows]
    place = own[0] if len(own) else np.sum((plain + linear) * posterior.first_weights, axis=0)
    targets = plain * np.exp(-np.sum((coordinates - place) ** 2, axis=1, keepdims=True)) + linear
    noise, kernel = (
        posterior.row_noise.astype(float),
        Kernel(gammas, coordinates, posterior.relevance),
    )
    return gram.solve(kernel, noise, targets, rows[:, None] & (noise > 0), finer=100)
