"""Some parts of a vector space are harder than others: frequent words, say, for dominance."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from affectcore._runtime.arrays import Float32s, Floats, Indices

_LEAST, _MOST = 0.75, 1.5
# A trend that stands fewer standard errors than this above zero is left alone.
_EVIDENT = 2.0


@dataclass(frozen=True, eq=False)
class Difficulty:
    """For each norm, a factor on the expected error that is linear in the features."""

    slopes: Float32s
    intercepts: Floats

    @classmethod
    def fit(cls, features: Float32s, errors: Floats, folds: Indices) -> tuple[Self, Floats]:
        """From held-out errors, NaN where unrated. Also gives the rows' out-of-fold factors.

        The direction is that of the errors' covariance with the features. How far to follow it is
        learned from the rows that it was not drawn from.
        """
        rated = np.isfinite(errors)
        sizes = np.abs(errors)
        excess = np.nan_to_num(sizes / np.maximum(np.nanmean(sizes, axis=0), 1e-300) - 1)
        centre = features.mean(axis=0)
        members = [folds == fold for fold in np.unique(folds)]
        sums = [(features[rows] - centre).T @ excess[rows].astype(np.float32) for rows in members]
        direction = np.sum(sums, axis=0)
        along = np.zeros_like(excess)
        for rows, own in zip(members, sums, strict=True):
            along[rows] = (features[rows] - centre) @ (direction - own) / np.mean(~rows)

        squares = np.maximum(np.sum(along**2, axis=0, where=rated), 1e-300)
        products = np.sum(along * excess, axis=0)
        evident = products > _EVIDENT * excess.std(axis=0) * np.sqrt(squares)
        steps = np.where(evident, products / squares, 0)
        slopes = (direction * steps).astype(np.float32)
        return cls(slopes, 1.0 - centre @ slopes), np.clip(1 + along * steps, _LEAST, _MOST)

    def factors(self, features: Float32s) -> Floats:
        factors: Floats = np.clip(features @ self.slopes + self.intercepts, _LEAST, _MOST)
        return factors
