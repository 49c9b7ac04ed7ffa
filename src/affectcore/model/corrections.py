"""Corrections that give estimates the human lexical correlations and spread, or probabilities."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from affectcore._runtime.arrays import Floats

# A spread below this share of the human one is rounding error, which must not be stretched.
_NEGLIGIBLE = 1e-6


def _regress(values: Floats, centred: Floats) -> tuple[Floats, float]:
    """The slopes of `values` on the covariates, and the SD of what those leave unexplained."""
    slopes = np.linalg.lstsq(centred, values - values.mean(), rcond=None)[0]
    return slopes.astype(np.float64), float(np.std(values - centred @ slopes))


def _logistic(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)


def _platt(values: Floats, human: Floats) -> list[float]:
    """The intercept and slope of a logistic regression, with Platt's (1999) softened classes."""
    ones, zeros = human.sum(), len(human) - human.sum()
    targets = np.where(human > 0, (ones + 1) / (ones + 2), 1 / (zeros + 2))
    centre, spread = values.mean(), max(values.std(), _NEGLIGIBLE)
    design = np.column_stack([np.ones(len(values)), (values - centre) / spread])
    weights = np.zeros(2)
    for _ in range(50):
        p = _logistic(design @ weights)
        curvature = design.T @ (design * (p * (1 - p))[:, None]) + np.eye(2)
        weights += np.linalg.solve(curvature, design.T @ (targets - p)).clip(-1, 1)
    slope = max(weights[1], 0) / spread
    return [float(weights[0] - slope * centre), float(slope)]


@dataclass(frozen=True)
class Correction:
    """For one norm: `intercept + slope * estimate + covariates @ weights`."""

    intercept: float
    slope: float
    weights: list[float]
    #: The covariates' range in training. A 60-letter phrase counts as the longest rated word.
    lowest: list[float]
    highest: list[float]
    #: For a 0/1 norm, the intercept and slope that turn the result into a probability.
    logistic: list[float] | None

    @classmethod
    def fit(
        cls, estimates: Floats, human: Floats, covariates: Floats, match_spread: bool, binary: bool
    ) -> Self:
        """Learn the correction from training words' held-out `estimates` and their ratings.

        Decontaminating swaps the part of the estimates that the covariates explain for the part
        of the ratings that they explain, scaled so that it is the same share of the whole. On
        these words, the two then correlate equally with every covariate.
        """
        weights = np.empty(0)
        if covariates.size:
            centred = covariates - covariates.mean(axis=0)
            estimated_slopes, estimated_rest = _regress(estimates, centred)
            human_slopes, human_rest = _regress(human, centred)
            # Ratings that the covariates explain in full leave no share to match.
            share = estimated_rest / human_rest if human_rest > _NEGLIGIBLE * human.std() else 1.0
            weights = share * human_slopes - estimated_slopes

        corrected = estimates + covariates @ weights
        slope, centre = 1.0, estimates.mean()
        if match_spread and corrected.std() > _NEGLIGIBLE * human.std():
            slope, centre = float(human.std() / corrected.std()), human.mean()
        intercept = float(centre - slope * corrected.mean())
        return cls(
            intercept=intercept,
            slope=slope,
            weights=(slope * weights).tolist(),
            lowest=covariates.min(axis=0).tolist(),
            highest=covariates.max(axis=0).tolist(),
            logistic=_platt(intercept + slope * corrected, human) if binary else None,
        )

    def apply(self, estimates: Floats, covariates: Floats) -> Floats:
        """The corrected estimates, not yet clamped to the scale. Missing ones stay missing."""
        corrected = self.intercept + self.slope * estimates
        corrected += np.clip(covariates, self.lowest, self.highest) @ self.weights
        if self.logistic is None:
            return corrected
        return _logistic(self.logistic[0] + self.logistic[1] * corrected)

    def state(self) -> dict[str, Any]:
        names = ("intercept", "slope", "weights", "lowest", "highest", "logistic")
        return {name: getattr(self, name) for name in names}
