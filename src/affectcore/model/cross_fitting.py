"""The one held-out loop, for fits, comparisons of methods, learning curves and test sets."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError
from affectcore.estimators.joint import Estimators, Prediction
from affectcore.features.base import FEWEST_WORDS
from affectcore.features.joining import Joined
from affectcore.features.prior import Prior
from affectcore.model.calibration import Calibration, Difficulty, Raw, bounds_of
from affectcore.model.corrections import Correction
from affectcore.model.intervals import Conformal, is_binary
from affectcore.model.settings import Settings
from affectcore.model.training import Training
from affectcore.numerics.correlation import pearson

if TYPE_CHECKING:
    from affectcore.estimators.base import Regressor

_INNER_FOLDS = 3
_TRIAL_WORDS = 1000
# Where offsets matter less than this, r is left as the plain correlation that anyone can check.
_NEGLIGIBLE_IN_R = 0.005


class Design(NamedTuple):
    """Pairs of the rows to learn from and the rows to estimate."""

    splits: list[tuple[Mask, Mask]]
    #: Each row's fold, if each split is one fold against all the others.
    folds: Indices | None = None

    @classmethod
    def in_folds(cls, folds: Indices) -> "Design":
        return cls([(folds != fold, folds == fold) for fold in np.unique(folds)], folds)

    def thinned(self, most: int, seed: int) -> "Design":
        """With fewer words to learn from. A smaller pool is a random part of every larger one."""
        order = np.random.default_rng(seed).permutation(len(self.splits[0][0]))
        pools = (order[rows[order]][:most] for rows, _ in self.splits)
        masks = [np.isin(np.arange(len(order)), pool) for pool in pools]
        return Design(
            [(mask, tested) for mask, (_, tested) in zip(masks, self.splits, strict=True)]
        )


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Arrays with a row per word with a vector and a column per norm."""

    mean: Floats
    #: The expected size of each error.
    error: Floats
    #: How far the mean of the ratings that were learned from lies from the mean of them all.
    #: Holding out high ratings lowers it, so it is taken off an estimate before r is computed.
    offset: Floats
    #: Empty where there were no folds, and so no intervals.
    folds: Indices
    conformals: list[Conformal]

    def intervals(self, level: float) -> Floats:
        """The low and the high ends."""
        parts = zip(self.conformals, self.mean.T, self.error.T, strict=bool(self.conformals))
        ends = [c.held_out(mean, error, level, self.folds) for c, mean, error in parts]
        return np.dstack(ends) if ends else np.full((2, *self.mean.shape), np.nan)

    def state(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name) for name in ("mean", "error", "offset", "folds")}
        return arrays | {"conformals": [conformal.state() for conformal in self.conformals]}

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        return replace(cls(**state), conformals=[Conformal(**each) for each in state["conformals"]])


@dataclass(frozen=True, eq=False)
class Predictor:
    """What estimates new words: a fit to all the ratings, calibrated on the held-out errors."""

    estimators: Estimators
    difficulty: Difficulty
    calibrations: list[Calibration]
    #: The error variance that each norm (column) gains where a word lacks a block (row).
    lacking: Floats

    def predict(self, joined: Joined, added: Floats, covariates: Floats) -> Floats:
        """The estimates and their expected errors, which have the variance `added`."""
        values, std = self.estimators.predict(joined.rows)
        std *= self.difficulty.factors(joined.rows)
        raw = Raw(values, std, added + ~joined.present @ self.lacking, covariates)
        columns = [
            each.apply(raw.only(slice(None), at)) for at, each in enumerate(self.calibrations)
        ]
        return np.array(columns).transpose(1, 2, 0)

    def state(self) -> dict[str, Any]:
        return {
            "estimators": self.estimators.state(),
            "difficulty": {"slopes": self.difficulty[0], "intercepts": self.difficulty[1]},
            "calibrations": [calibration.state() for calibration in self.calibrations],
            "lacking": self.lacking,
        }

    @classmethod
    def restored(cls, state: dict[str, Any], method: str) -> Self:
        calibrations = list(map(Calibration.restored, state["calibrations"]))
        estimators = Estimators.restored(state["estimators"], method)
        return cls(estimators, Difficulty(**state["difficulty"]), calibrations, state["lacking"])


def _lacking_variances(training: Training, estimators: Estimators) -> Floats:
    """How far the estimates move when each block is hidden, with the priors that read it alone."""
    parts, present = training.features.parts, training.present
    variances = np.zeros((len(parts), len(training.norms)))
    complete = np.flatnonzero(present.all(axis=1))
    rows = training.problem.features[complete[:: -(-len(complete) // _TRIAL_WORDS)]]
    whole = None
    for block, part in enumerate(parts):
        kept = [p is not part and not (isinstance(p, Prior) and p.inputs == [block]) for p in parts]
        if estimators.parts and any(kept) and not isinstance(part, Prior):
            whole = estimators.predict(rows).values if whole is None else whole
            filled = training.features.joiner.filled(rows.copy(), np.tile(kept, (len(rows), 1)))
            variances[block] = np.mean((estimators.predict(filled).values - whole) ** 2, axis=0)
    return variances


def _refitted(
    training: Training, method: "str | Regressor", design: Design, seed: int
) -> Prediction:
    problem, everything = training.problem, list(range(len(training.norms)))
    result = Prediction.missing(*problem.ratings.shape)
    for rows, tested in design.splits:
        if (fewest := np.isfinite(problem.ratings[rows]).sum(axis=0).min()) < FEWEST_WORDS:
            raise InputError(
                f"Too few ratings: without the test words, {fewest} are left to learn from, and "
                f"at least {FEWEST_WORDS} are needed."
            )
        fitted, _ = Estimators.fit(problem.only(rows), method, seed)
        result.put(tested, everything, fitted.predict(problem.features[tested]))
    return result


def cross_fit(
    training: Training,
    settings: Settings,
    design: Design,
    covariates: Floats,
    method: "str | Regressor | None" = None,
    whole: bool = False,
) -> tuple[HeldOut, Predictor]:
    """Estimate each split's test words from its training words, and fit to the `whole` if asked.

    `covariates` has a row per word, and a column for each variable to be corrected for.
    """
    problem, human, seed = training.problem, training.problem.ratings, settings.seed
    method, rated = method or settings.method, np.isfinite(human)
    binary = [is_binary(column) for column in human.T]
    corrects = [flag or settings.decontaminate or settings.match_spread for flag in binary]
    scales = [training.ratings.scales.get(norm) for norm in training.norms]
    if design.folds is None:
        estimators, (values, std) = Estimators([]), _refitted(training, method, design, seed)
        difficulty = Difficulty(np.empty(0, np.float32), np.empty(0))
    else:
        estimators, (values, std) = Estimators.fit(problem, method, seed, design.folds, whole)
        difficulty, factors = Difficulty.fit(problem.features, (human - values) / std, design.folds)
        std = std * factors
    lacking = _lacking_variances(training, estimators)
    raw = Raw(values, std, ~training.present @ lacking, covariates)

    def calibrations(rows: Mask, basis: Floats) -> list[Calibration]:
        """From the ratings of `rows`, and the `basis` of held-out estimates for them."""
        result = []
        for norm, own in enumerate((rows[:, None] & rated).T):
            correction, ratings = None, human[own, norm]
            if corrects[norm]:
                given = basis[own, norm], ratings, covariates[own]
                correction = Correction.fit(*given, settings.match_spread, binary[norm])
            bounds = (0.0, 1.0) if binary[norm] else bounds_of(ratings, scales[norm])
            if design.folds is None:
                result.append(Calibration(correction, bounds, [0], [np.nan]))
            else:
                result.append(Calibration.fit(raw.only(own, norm), ratings, bounds, correction))
        return result

    mean, error, offset = np.full((3, *human.shape), np.nan)
    for rows, tested in design.splits:
        basis = np.full(human.shape, np.nan)
        if any(corrects):
            # The other folds' estimates drew on this fold's ratings, so they must not correct it.
            inner = pd.factorize(training.groups[rows])[0] % _INNER_FOLDS
            basis[rows] = Estimators.fit(problem.only(rows), method, seed, inner, False)[1].values
        for norm, calibration in enumerate(calibrations(rows, basis)):
            mean[tested, norm], error[tested, norm] = calibration.apply(raw.only(tested, norm))
        offset[tested] = np.nanmean(human[rows], axis=0) - np.nanmean(human, axis=0)
    for norm, own in enumerate((rated & np.isfinite(mean)).T):
        estimates, ratings = mean[own, norm], human[own, norm]
        plain, freed = (pearson(x, ratings) for x in (estimates, estimates - offset[own, norm]))
        offset[:, norm] *= abs(freed - plain) > _NEGLIGIBLE_IN_R

    if design.folds is None:
        held_out = HeldOut(mean, error, offset, np.empty(0, np.int64), [])
        return held_out, Predictor(estimators, difficulty, [], lacking)
    conformals = list(map(Conformal.fit, mean.T, error.T, human.T, scales))
    final = calibrations(np.ones(len(human), dtype=bool), values)
    held_out = HeldOut(mean, error, offset, design.folds, conformals)
    return held_out, Predictor(estimators, difficulty, final, lacking)
