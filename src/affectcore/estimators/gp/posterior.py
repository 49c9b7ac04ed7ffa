"""A fitted two-stage process, and its predictions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Floats
from affectcore._runtime.progress import tracked
from affectcore._runtime.resources import new_run
from affectcore.estimators.gp.points import Points
from affectcore.estimators.gp.regions import region_of

# A word's mass is the sum of exp(MASS_GAMMA (cosine - 1)) over the rated words: a soft maximum.
MASS_GAMMA = 14.0
_BATCH = 16_384
_SAVED = (
    *("gammas", "noise", "relevance", "row_noise", "mean", "spread", "members", "first_weights"),
    *("coordinates", "second_weights", "amplitude", "densities", "posterior_variances"),
)


def density(masses: Floats | Float32s) -> Floats:
    """How thickly rated words surround a word, on a scale where its variance is nearly linear."""
    return masses.astype(np.float64) ** (3 / MASS_GAMMA)


@dataclass(frozen=True, eq=False)
class Posterior:
    """The weights and `row_noise` are zero for the ratings that were not given."""

    gammas: Floats
    noise: Floats
    relevance: Floats
    row_noise: Float32s
    mean: Floats
    spread: Floats
    members: Float32s
    first_weights: Float32s
    coordinates: Float32s
    second_weights: Float32s
    amplitude: Floats
    #: The knots of the posterior variance as a function of `density`.
    densities: Floats
    posterior_variances: Floats

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SAVED}

    def predict(self, fitted: Points, queries: Points, with_std: bool) -> tuple[Floats, Floats]:
        """The estimates, and the SD of a human rating about each (1 if not asked)."""
        gamma, relevance = float(self.gammas.sum()), self.relevance.astype(np.float32)
        sums, masses = _core.cosine.predict(
            queries.weighted(self.gammas),
            queries.evidence @ (fitted.evidence.T @ self.first_weights * relevance),
            fitted.units,
            gamma,
            self.first_weights,
            self.coordinates,
            self.second_weights,
            self.members[:, : int(with_std)],
            MASS_GAMMA / gamma,
            new_run(),
        )
        sums += queries.evidence @ (fitted.evidence.T @ self.second_weights * relevance)
        return self.unscaled(sums, masses)

    def unscaled(self, sums: Floats | Float32s, masses: Floats | Float32s) -> tuple[Floats, Floats]:
        """From the second stage's sums, and from a column of masses if the SD is wanted."""
        std = np.ones(sums.shape)
        if masses.shape[1]:
            variance = np.interp(density(masses), self.densities, self.posterior_variances)
            std = self.spread * self.amplitude * np.sqrt(variance + self.noise)
        return self.mean + self.spread * sums, std


def points_of(state: Mapping[str, Any], rows: Float32s) -> Points:
    """New rows as a fitted `GPRegressor`'s kernel sees them."""
    return Points.of(rows, state["widths_"], state["centre_"], state["spread_"])


def members_of(state: Mapping[str, Any], region: int) -> Points:
    """The training rows of one region."""
    points = Points(state["units_"], state["evidence_"], state["widths_"])
    return points if len(state["regions_"]) == 1 else points[state["regions_"][region]]


def predict(state: Mapping[str, Any], rows: Float32s, with_std: bool) -> tuple[Floats, Floats]:
    """From a fitted `GPRegressor`'s state, with a column per norm."""
    estimates, std = np.empty((2, len(rows), len(state["processes_"][0]["mean"])))
    for start in tracked(range(0, len(rows), _BATCH), "Estimating"):
        queries = points_of(state, rows[start : start + _BATCH])
        homes = region_of(queries.units, state["region_centres_"])
        for region in np.unique(homes):
            asked = np.flatnonzero(homes == region)
            own = queries if len(asked) == len(queries) else queries[asked]
            posterior = Posterior(**state["processes_"][region])
            result = posterior.predict(members_of(state, region), own, with_std)
            estimates[start + asked], std[start + asked] = result
    return estimates, std
