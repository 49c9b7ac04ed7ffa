"""Which words train and which are tested, and any method's estimates under that design."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError
from affectcore.estimators.base import Regressor
from affectcore.model.calibration import bounds_of
from affectcore.model.estimation import Estimators
from affectcore.model.held_out import hold_out
from affectcore.model.training import Training
from affectcore.validation.matching import FEWEST_WORDS


class ForeignRegressor(Regressor):
    """Any scikit-learn regressor, as a method."""

    def __init__(self, estimator: BaseEstimator) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.fitted_ = clone(self.estimator).fit(X, y)
        return self

    def predict(self, X: ArrayLike) -> Any:
        return self.fitted_.predict(X)


@dataclass(frozen=True, eq=False)
class Design:
    """Folds, or one fixed set of test words."""

    training: Training
    seed: int
    #: Pairs of the rows to learn from and the rows to estimate.
    splits: list[tuple[Mask, Mask]]
    folds: Indices | None = None

    @classmethod
    def in_folds(cls, training: Training, count: int, seed: int) -> Self:
        folds = training.folds(count, seed)
        return cls(training, seed, [(folds != f, folds == f) for f in np.unique(folds)], folds)

    @classmethod
    def with_test_set(cls, training: Training, tested: Mask, seed: int) -> Self:
        """The test words' twins are left out of training too."""
        return cls(training, seed, [(~np.isin(training.twins, training.twins[tested]), tested)])

    def _pools(self, most: int | None) -> list[Mask]:
        """Each split's training rows. A smaller pool is a random part of every larger one."""
        rated = np.asarray(np.isfinite(self.training.problem.ratings).any(axis=1))
        order = np.random.default_rng(self.seed).permutation(len(rated))
        pools = [np.zeros_like(rated) for _ in self.splits]
        for pool, (rows, _) in zip(pools, self.splits, strict=True):
            pool[order[(rows & rated)[order]][:most]] = True
        return pools

    def sizes(self, most: int | None = None) -> list[int]:
        """For each norm, the number of ratings learned from, on average."""
        rated = np.isfinite(self.training.problem.ratings)
        return [round(n) for n in np.mean([rated[p].sum(axis=0) for p in self._pools(most)], 0)]

    def refitted(self, method: str | Regressor, most: int | None = None) -> Floats:
        """Estimates from a fit for each split to `most` training words: a column per norm."""
        problem = self.training.problem
        scales = [self.training.ratings.scales.get(norm) for norm in self.training.norms]
        estimates = np.full(problem.ratings.shape, np.nan)
        for pool, (_, tested) in zip(self._pools(most), self.splits, strict=True):
            part = problem.only(pool)
            if (fewest := np.isfinite(part.ratings).sum(axis=0).min()) < FEWEST_WORDS:
                raise InputError(
                    f"Too few ratings: without the test words, {fewest} are left to learn from, "
                    f"and at least {FEWEST_WORDS} are needed."
                )
            values = (
                Estimators.fit(part, method, self.seed).predict(problem.features[tested]).values
            )
            bounds = [bounds_of(*each) for each in zip(part.ratings.T, scales, strict=True)]
            estimates[tested] = np.clip(values, *np.transpose(bounds))
        return estimates

    def estimates(self, method: str | Regressor) -> Floats:
        """By word and norm: the estimate and, with folds, the ends of its interval."""
        if self.folds is None:
            return self.refitted(method)[:, :, None]
        return hold_out(self.training, method, self.folds, self.seed).table
