"""Held-out estimates with their intervals, and the calibration that they teach for new words."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore.estimators.base import Regressor
from affectcore.model import defaults
from affectcore.model.calibration import Calibration, Policy, Raw
from affectcore.model.difficulty import Difficulty
from affectcore.model.estimation import Estimates, held_out_estimates
from affectcore.model.training import Training

_INNER_FOLDS = 3
_PLAIN = Policy(defaults.LEVEL)


class HeldOut(NamedTuple):
    table: Floats
    """By word and norm: the estimate and the ends of its interval. NaN where unrated."""
    calibrations: list[Calibration]
    difficulty: Difficulty


def _inner_estimates(
    training: Training, method: str | Regressor, rows: Mask, seed: int
) -> Estimates:
    """Held-out estimates for `rows` that owe nothing to the other words' ratings."""
    inner_folds = pd.factorize(training.twins[rows])[0] % _INNER_FOLDS
    result = held_out_estimates(training.problem.only(rows), method, inner_folds, seed)
    estimates = Estimates.missing(*training.problem.ratings.shape)
    estimates.put(rows, list(range(len(training.norms))), tuple(result))
    return estimates


def hold_out(
    training: Training,
    method: str | Regressor,
    folds: Indices,
    seed: int,
    policy: Policy = _PLAIN,
    covariates: Floats | None = None,
    lacking: Floats | None = None,
) -> HeldOut:
    """Estimate each fold from the others, and calibrate it on the others' errors.

    `covariates` and `lacking` have a row per word, and are as in `Raw`.
    """
    human = training.problem.ratings
    rated, added = np.isfinite(human), np.zeros(human.shape) if lacking is None else lacking
    values, std = held_out_estimates(training.problem, method, folds, seed)
    difficulty, factors = Difficulty.fit(training.problem.features, (human - values) / std, folds)
    estimates = Estimates(values, std * factors)

    def raw(source: Estimates, norm: int, rows: Mask) -> Raw:
        whole = Raw(source.values[:, norm], source.std[:, norm], added[:, norm], covariates)
        return whole.only(rows & rated[:, norm])

    def calibrated(source: Estimates, rows: Mask) -> list[Calibration]:
        return [
            Calibration.fit(
                raw(source, norm, rows),
                human[rows & rated[:, norm], norm],
                training.ratings.scales.get(name),
                policy,
            )
            for norm, name in enumerate(training.norms)
        ]

    table = np.full((*human.shape, 3), np.nan)
    for fold in np.unique(folds):
        held = folds == fold
        # The other folds' estimates drew on this fold's ratings, so they must not correct it.
        basis = _inner_estimates(training, method, ~held, seed) if policy.corrects else estimates
        for norm, calibration in enumerate(calibrated(basis, ~held)):
            finals = calibration.apply(raw(estimates, norm, held))
            table[held & rated[:, norm], norm] = np.transpose(finals)
    return HeldOut(table, calibrated(estimates, np.ones(len(human), dtype=bool)), difficulty)
