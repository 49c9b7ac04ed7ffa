"""Linear corrections that give estimates the human lexical correlations and the human spread."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from affectcore._runtime.arrays import Floats

# A spread below this share of the human one is rounding error, which must not be stretched.
_NEGLIGIBLE = 1e-6


def _regress(values: Floats, centred: Floats) -> tuple[Floats, float]:
    """The slopes of `values` on the covariates, and the SD of what those leave unexplained."""
    slopes = np.linalg.lstsq(centred, values - values.mean(), rcond=None)[0]
    return slopes.astype(np.float64), float(np.std(values - centred @ slopes))


@dataclass(frozen=True)
class Correction:
    """For one norm: `intercept + slope * estimate + covariates @ weights`."""

    intercept: float
    slope: float
    weights: list[float]
    #: The covariates' range in training. A 60-letter phrase counts as the longest rated word.
    lowest: list[float]
    highest: list[float]

    @classmethod
    def fit(
        cls,
        estimates: Floats,
        human: Floats,
        covariates: Floats | None,
        *,
        decontaminate: bool,
        match_spread: bool,
    ) -> Self:
        """Learn the correction from training words' held-out `estimates` and their ratings.

        Decontaminating swaps the part of the estimates that the covariates explain for the part
        of the ratings that they explain, scaled so that it is the same share of the whole. On
        these words, the two then correlate equally with every covariate.
        """
        used = np.empty((len(human), 0))
        weights = np.empty(0)
        if decontaminate:
            if covariates is None:
                raise ValueError("Decontaminating needs covariates.")
            used = covariates
            centred = used - used.mean(axis=0)
            estimated_slopes, estimated_rest = _regress(estimates, centred)
            human_slopes, human_rest = _regress(human, centred)
            # Ratings that the covariates explain in full leave no share to match.
            share = estimated_rest / human_rest if human_rest > _NEGLIGIBLE * human.std() else 1.0
            weights = share * human_slopes - estimated_slopes

        corrected = estimates + used @ weights
        slope, centre = 1.0, estimates.mean()
        if match_spread and corrected.std() > _NEGLIGIBLE * human.std():
            slope, centre = float(human.std() / corrected.std()), human.mean()
        return cls(
            intercept=float(centre - slope * corrected.mean()),
            slope=slope,
            weights=(slope * weights).tolist(),
            lowest=used.min(axis=0).tolist(),
            highest=used.max(axis=0).tolist(),
        )

    def apply(self, estimates: Floats, covariates: Floats | None) -> Floats:
        """The corrected estimates, not yet clamped to the scale. Missing ones stay missing."""
        corrected = self.intercept + self.slope * estimates
        if self.weights:
            if covariates is None:
                raise ValueError("Decontaminating needs covariates.")
            corrected += np.clip(covariates, self.lowest, self.highest) @ self.weights
        return corrected
