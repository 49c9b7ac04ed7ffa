"""Conformal intervals: as wide as the held-out errors say, at any level."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError, check_level

_SKEWED = 1.0
# Without a scale, intervals may pass the range of the ratings by this many average gaps between
# them. A new rating seldom lies further out.
_GAPS_BEYOND = 3


def is_binary(human: Floats) -> bool:
    return bool(np.isin(human[np.isfinite(human)], (0, 1)).all())


def require_level(level: float, ratings: Floats) -> None:
    """Too few held-out errors cannot vouch for an interval at a high level."""
    check_level(level)
    fewest, needed = np.isfinite(ratings).sum(axis=0).min(), math.ceil(level / (1 - level) - 1e-9)
    if fewest < needed:
        raise InputError(
            f"{level:.1%} intervals need at least {needed:,} ratings, and there are {fewest:,}. "
            "Lower the level."
        )


def _is_skewed(values: Floats) -> bool:
    centred = values - values.mean()
    return bool(abs(np.mean(centred**3)) > _SKEWED * np.mean(centred**2) ** 1.5)


def conformal_quantile(scores: Floats, level: float) -> float:
    """The score that a new one stays under with a probability of `level`, or else the highest."""
    if not len(scores):
        return math.inf
    rank = min(math.ceil((len(scores) + 1) * level - 1e-9), len(scores)) - 1
    return float(np.partition(scores, rank)[rank])


@dataclass(frozen=True, eq=False)
class Conformal:
    """For one norm. A score is a rating less its held-out estimate, over the expected error."""

    #: One for each word with a vector; NaN where it is unrated.
    scores: Floats
    shape: Literal["symmetric", "skewed", "binary"]
    #: Where intervals stop; None for no end.
    lowest: float | None
    highest: float | None

    @classmethod
    def fit(
        cls, mean: Floats, error: Floats, human: Floats, scale: tuple[float, float] | None
    ) -> Self:
        if is_binary(human):
            return cls(human - mean, "binary", 0.0, 1.0)
        scores, rated = (human - mean) / error, human[np.isfinite(human)]
        is_skewed = _is_skewed(scores[np.isfinite(scores)])
        low, high = float(rated.min()), float(rated.max())
        margin = 0 if _is_skewed(rated) else _GAPS_BEYOND * (high - low) / len(rated)
        ends = scale or (max(low - margin, 0 if low >= 0 else -math.inf), high + margin)
        return cls(scores, "skewed" if is_skewed else "symmetric", *ends)

    def around(
        self, mean: Floats, error: Floats, level: float, without: Mask | None = None
    ) -> Floats:
        """The low and the high ends. The scores of the words `without` play no part."""
        scores = self.scores if without is None else self.scores[~without]
        scores = scores[np.isfinite(scores)]
        if self.shape == "binary":
            # Each class by its own scores, or a rare one would never be inside.
            may_be_0 = mean <= conformal_quantile(-scores[scores < 0], level)
            may_be_1 = 1 - mean <= conformal_quantile(scores[scores > 0], level)
            sets = [
                np.where(may_be_1 & ~may_be_0, mean, 0),
                np.where(may_be_0 & ~may_be_1, mean, 1),
            ]
            return np.where(np.isnan(mean), np.nan, sets)
        below = above = conformal_quantile(np.abs(scores), level)
        if self.shape == "skewed" and len(scores) * (1 - level) >= 2:
            below, above = (
                max(conformal_quantile(s, (1 + level) / 2), 0) for s in (-scores, scores)
            )
        ends: Floats = np.array([mean - below * error, mean + above * error])
        return ends.clip(-np.inf if self.lowest is None else self.lowest, self.highest)

    def held_out(self, mean: Floats, error: Floats, level: float, folds: Indices) -> Floats:
        """The rated words' own intervals, each from the other folds' scores."""
        ends = np.empty((2, len(mean)))
        for held in (folds == fold for fold in np.unique(folds)):
            ends[:, held] = self.around(mean[held], error[held], level, without=held)
        return ends

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("scores", "shape", "lowest", "highest")}
