"""One fitted two-stage process."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Floats, Mask
from affectcore._runtime.resources import new_run
from affectcore._runtime.threads import serial_blas
from affectcore.estimators.gp.gram import Gram, Kernel
from affectcore.estimators.gp.points import Points
from affectcore.estimators.gp.tuning import Settings

# How strongly a difference in the first stage's estimates, in SDs of the ratings, parts two words.
_SEPARATION = 0.25
# The second kernel is sharper than the tuned one, so it needs more noise. The first stage loses
# nothing by sharing that, or by a rougher solution, and both save passes.
_NOISE_FACTOR, _FIRST_FINENESS = 2.0, 0.5
# The share of a typical rating's noise that more raters would remove.
_RATER_SHARE = 0.7
# A word's mass is the sum of exp(_MASS_GAMMA (cosine - 1)) over the rated words: a soft maximum.
_MASS_GAMMA = 14.0
_PROBED_VALUES, _MOST_PROBES, _MOST_KNOTS = 16_000, 64, 8


def _closeness(masses: Floats | Float32s) -> Floats:
    return masses.astype(np.float64) ** (3 / _MASS_GAMMA)


def _doubt_curve(closeness: Floats, precisions: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """The posterior variance as a falling function of closeness, from noisy 1 / (it + noise)."""
    knots = min(max(len(closeness) // 10, 1), _MOST_KNOTS)
    bands = np.array_split(np.argsort(closeness, kind="stable"), knots)
    doubts = [1 / max(precisions[band].mean(), 1e-3) - noise[band].mean() for band in bands]
    places = [0, *(closeness[band].mean() for band in bands)]
    return np.array(places), np.minimum.accumulate(np.maximum([1, *doubts], 0))


@dataclass(frozen=True, eq=False)
class Process:
    """The weights and `members` are zero for the points whose ratings were not given."""

    gammas: Floats
    noise: Floats
    row_noise: Float32s
    mean: Floats
    spread: Floats
    members: Float32s
    first_weights: Float32s
    coordinates: Float32s
    second_weights: Float32s
    amplitude: Floats
    closeness: Floats
    doubt: Floats

    @classmethod
    def fit(
        cls, gram: Gram, ratings: Floats, raters: Floats, rows: Mask, settings: Settings, seed: int
    ) -> Self:
        """Fit to the ratings of `rows`. No other rating is read."""
        count, norms = ratings.shape
        mean, spread, gammas, levels = settings
        targets, relative_noise = np.zeros((count, norms)), np.ones((count, norms))
        targets[rows] = (ratings[rows] - mean) / spread
        sampling = 1 / raters[rows]
        relative_noise[rows] += _RATER_SHARE * (sampling / sampling.mean(axis=0) - 1)

        levels = _NOISE_FACTOR * levels
        noise = levels * relative_noise

        # A leave-one-out residual is weight / inverse's diagonal. Random signs estimate that
        # diagonal for the cost of one more column, and closeness smooths the estimate.
        probes = min(max(_PROBED_VALUES // count, 1), _MOST_PROBES)
        signs = np.random.default_rng(seed).choice([-1.0, 1.0], (count, probes))
        usual = noise.mean(axis=1, keepdims=True)
        all_noise = np.hstack([noise, usual.repeat(probes, axis=1)])
        solved = gram.solve(
            gram.plain(gammas), all_noise, np.hstack([targets, signs]), rows, finer=_FIRST_FINENESS
        )
        first, precisions = solved[:, :norms], np.mean(solved[:, norms:] * signs, axis=1)
        members = rows[:, None].astype(float)
        masses = gram.among_others(gram.plain(gammas * _MASS_GAMMA / gammas.sum()), members)
        closeness = _closeness(masses[:, 0])
        curve = _doubt_curve(closeness[rows], precisions[rows], usual[rows])
        variances = np.interp(closeness, *curve)[:, None] + noise

        stretch = np.sqrt(_SEPARATION / np.sqrt(norms))
        coordinates = (stretch * (targets - first * variances)).astype(np.float32)
        second = gram.solve(Kernel(gammas, coordinates), noise, targets, rows)
        return cls(
            gammas=gammas,
            noise=levels,
            row_noise=noise.astype(np.float32),
            mean=mean,
            spread=spread,
            members=members.astype(np.float32),
            first_weights=(stretch * first).astype(np.float32),
            coordinates=coordinates,
            second_weights=second.astype(np.float32),
            amplitude=np.sqrt(np.maximum(np.mean((first**2 * variances)[rows], axis=0), 1e-12)),
            closeness=curve[0],
            doubt=curve[1],
        )

    def predict(self, fitted: Points, queries: Points, with_std: bool) -> tuple[Floats, Floats]:
        """The estimates, and the SD of a human rating about each (with no columns if not asked)."""
        gamma = float(self.gammas.sum())
        sums, masses = _core.cosine.predict(
            queries.weighted(self.gammas),
            queries.evidence @ (fitted.evidence.T @ self.first_weights),
            fitted.units,
            gamma,
            self.first_weights,
            self.coordinates,
            self.second_weights,
            self.members[:, : int(with_std)],
            _MASS_GAMMA / gamma,
            new_run(),
        )
        sums += queries.evidence @ (fitted.evidence.T @ self.second_weights)
        std = np.interp(_closeness(masses), self.closeness, self.doubt)
        if with_std:
            std = self.spread * self.amplitude * np.sqrt(std + self.noise)
        return self.mean + self.spread * sums, std

    @serial_blas()
    def rating_weights(self, gram: Gram, query: Points, rows: Mask) -> Floats:
        """How much each rating of `rows` counts in one query's estimate, by the second stage."""
        fitted = gram.points
        plain = np.exp(fitted.units @ query.weighted(self.gammas)[0] - self.gammas.sum())
        linear = fitted.evidence @ query.evidence[0]
        # A rated query's own rating is left out, as its leave-one-out coordinates have it.
        own = self.coordinates[~rows]
        place = own[0] if len(own) else (plain + linear) @ self.first_weights
        kernel = plain * np.exp(-np.sum((self.coordinates - place) ** 2, axis=1)) + linear
        noise = self.row_noise.astype(float)
        targets = np.broadcast_to(kernel[:, None], noise.shape)
        return gram.solve(Kernel(self.gammas, self.coordinates), noise, targets, rows, finer=100)
