"""From a method's raw estimates to final ones: corrected, clamped, and with conformal intervals."""

import math
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from affectcore._runtime.arrays import Floats, Mask
from affectcore.model.corrections import Correction

# Errors grow toward the ends of most scales, so widths follow the estimate, in this many steps.
_WORDS_PER_STEP, _MOST_STEPS = 250, 10


class Raw(NamedTuple):
    """One norm's estimates for some words, as a method gave them."""

    values: Floats
    std: Floats
    """The method's own idea of each error's size. Only its proportions matter."""
    lacking: Floats
    """The variance that is added by the views that each word lacks."""
    covariates: Floats | None

    def only(self, rows: Mask) -> "Raw":
        covariates = None if self.covariates is None else self.covariates[rows]
        return Raw(self.values[rows], self.std[rows], self.lacking[rows], covariates)


@dataclass(frozen=True)
class Policy:
    level: float
    decontaminate: bool = False
    match_spread: bool = False

    @property
    def corrects(self) -> bool:
        return self.decontaminate or self.match_spread


def bounds_of(human: Floats, scale: tuple[float, float] | None) -> tuple[float, float]:
    """What estimates are clamped to: the scale, or else the range of the training ratings."""
    return scale or (float(np.nanmin(human)), float(np.nanmax(human)))


def fewest_ratings(level: float) -> int:
    """Fewer held-out errors than this cannot vouch for an interval at `level`."""
    return math.ceil(level / (1 - level) - 1e-9)


def _corrected(raw: Raw, correction: Correction | None, bounds: tuple[float, float]) -> Floats:
    values = correction.apply(raw.values, raw.covariates) if correction else raw.values
    return np.clip(values, *bounds)


def _typical_errors(estimates: Floats, errors: Floats) -> tuple[list[float], list[float]]:
    """The root mean square error in each band of the estimates, and the bands' centres."""
    steps = min(max(len(errors) // _WORDS_PER_STEP, 1), _MOST_STEPS)
    bands = np.array_split(np.argsort(estimates, kind="stable"), steps)
    sizes = [float(np.sqrt(np.mean(errors[band] ** 2))) for band in bands]
    floor = 0.1 * max(sizes) or 1.0
    return [float(estimates[band].mean()) for band in bands], [max(size, floor) for size in sizes]


def _expected_error(
    raw: Raw, estimates: Floats, centres: list[float], sizes: list[float]
) -> Floats:
    typical = np.interp(estimates, centres, sizes) * raw.std
    return np.sqrt(typical**2 + raw.lacking) if raw.lacking.any() else typical


@dataclass(frozen=True)
class Calibration:
    """For one norm. An interval is `quantile` times the expected error to either side."""

    correction: Correction | None
    bounds: tuple[float, float]
    #: Intervals stop at the bounds only if those are the true ends of the scale.
    is_scale: bool
    centres: list[float]
    sizes: list[float]
    quantile: float

    @classmethod
    def fit(
        cls, held_out: Raw, human: Floats, scale: tuple[float, float] | None, policy: Policy
    ) -> Self:
        correction = None
        if policy.corrects:
            correction = Correction.fit(
                held_out.values,
                human,
                held_out.covariates,
                decontaminate=policy.decontaminate,
                match_spread=policy.match_spread,
            )
        bounds = bounds_of(human, scale)
        estimates = _corrected(held_out, correction, bounds)
        errors = np.abs(human - estimates)
        centres, sizes = _typical_errors(estimates, errors / held_out.std)
        scores = errors / _expected_error(held_out, estimates, centres, sizes)
        rank = min(math.ceil((len(scores) + 1) * policy.level - 1e-9), len(scores)) - 1
        quantile = float(np.partition(scores, rank)[rank])
        return cls(correction, bounds, scale is not None, centres, sizes, quantile)

    def apply(self, raw: Raw) -> tuple[Floats, Floats, Floats]:
        """The estimates, and the low and high ends of their intervals."""
        estimates = _corrected(raw, self.correction, self.bounds)
        reach = self.quantile * _expected_error(raw, estimates, self.centres, self.sizes)
        low, high = estimates - reach, estimates + reach
        if self.is_scale:
            low, high = np.maximum(low, self.bounds[0]), np.minimum(high, self.bounds[1])
        return estimates, low, high

    def state(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        correction = state["correction"] and Correction(**state["correction"])
        return cls(**{**state, "correction": correction, "bounds": tuple(state["bounds"])})
