"""Fills in the views that a word lacks from those that it has."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from affectcore._runtime.arrays import Float32s, Mask

_MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Imputer:
    """The conditional mean under a Gaussian fitted to words that have everything. No ratings."""

    mean: Float32s
    covariance: Float32s

    @classmethod
    def fit(cls, complete: Float32s) -> Self:
        rows = complete[:: -(-len(complete) // _MOST_ROWS)]
        mean = rows.mean(axis=0)
        centred = rows - mean
        covariance = centred.T @ centred / len(rows)
        # The fewer the words per dimension, the less their covariances are trusted.
        variances = np.maximum(covariance.diagonal(), np.float32(1e-8))
        np.fill_diagonal(covariance, variances * (1.01 + rows.shape[1] / len(rows)))
        return cls(mean, covariance)

    def fill(self, features: Float32s, present: Mask, widths: list[int]) -> None:
        """In place. `present` has a column for each block, of the given widths."""
        lacking = np.flatnonzero(~present.all(axis=1))
        patterns, pattern_of = np.unique(present[lacking], axis=0, return_inverse=True)
        for number, pattern in enumerate(patterns):
            rows, known = lacking[pattern_of.ravel() == number], np.repeat(pattern, widths)
            among = self.covariance[np.ix_(known, known)].astype(np.float64)
            slopes = linalg.cho_solve(linalg.cho_factor(among), self.covariance[known][:, ~known])
            offsets = features[np.ix_(rows, known)] - self.mean[known]
            features[np.ix_(rows, ~known)] = offsets @ slopes.astype(np.float32) + self.mean[~known]
