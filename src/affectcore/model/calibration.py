"""From a method's raw estimates to final ones, each with the error that is to be expected."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore.model.corrections import Correction

# Errors grow toward the ends of most scales, so widths follow the estimate, in this many steps.
_WORDS_PER_STEP, _MOST_STEPS = 250, 10
_LEAST_DIFFICULTY, _MOST_DIFFICULTY = 0.75, 1.5
# A trend that stands fewer standard errors than this above zero is left alone.
_EVIDENT = 2.0


class Raw(NamedTuple):
    """Estimates as a method gave them, with a row per word and a column per norm."""

    values: Floats
    std: Floats
    """The method's own idea of each error's size. Only its proportions matter."""
    added: Floats
    """Variance beyond that, as for a word that lacks a view."""
    covariates: Floats
    """A column per variable to be corrected for."""

    def only(self, rows: Mask | slice, norm: int) -> "Raw":
        """Some words' values for one norm."""
        values, std, added = (part[rows, norm] for part in self[:3])
        return Raw(values, std, added, self.covariates[rows])


def bounds_of(human: Floats, scale: tuple[float, float] | None) -> tuple[float, float]:
    """What estimates are clamped to: the scale, or else the range of the training ratings."""
    return scale or (float(np.nanmin(human)), float(np.nanmax(human)))


@dataclass(frozen=True)
class Calibration:
    """For one norm. `sizes` are the typical errors at estimates of `centres`."""

    correction: Correction | None
    bounds: tuple[float, float]
    centres: list[float]
    sizes: list[float]

    @classmethod
    def fit(
        cls,
        held_out: Raw,
        human: Floats,
        bounds: tuple[float, float],
        correction: Correction | None,
    ) -> Self:
        estimates = cls(correction, bounds, [0], [1]).apply(held_out)[0]
        errors = (human - estimates) / held_out.std
        steps = min(max(len(errors) // _WORDS_PER_STEP, 1), _MOST_STEPS)
        bands = np.array_split(np.argsort(estimates, kind="stable"), steps)
        sizes = np.sqrt([np.mean(errors[band] ** 2) for band in bands])
        sizes = np.maximum(sizes, 0.1 * sizes.max() or 1.0)
        return cls(correction, bounds, [estimates[b].mean().item() for b in bands], sizes.tolist())

    def apply(self, raw: Raw) -> tuple[Floats, Floats]:
        """The estimates, and the expected size of each one's error."""
        values = (
            self.correction.apply(raw.values, raw.covariates) if self.correction else raw.values
        )
        estimates = np.clip(values, *self.bounds)
        typical = np.interp(estimates, self.centres, self.sizes) * raw.std
        return estimates, np.sqrt(typical**2 + raw.added)

    def state(self) -> dict[str, Any]:
        return {
            "correction": self.correction and self.correction.state(),
            "bounds": self.bounds,
            "centres": self.centres,
            "sizes": self.sizes,
        }

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        correction = state["correction"] and Correction(**state["correction"])
        return cls(**{**state, "correction": correction, "bounds": tuple(state["bounds"])})


class Difficulty(NamedTuple):
    """Some parts of a vector space are harder than others: frequent words, say, for dominance.

    This is a factor on each norm's expected error that is linear in the features.
    """

    slopes: Float32s
    intercepts: Floats

    @classmethod
    def fit(cls, features: Float32s, errors: Floats, folds: Indices) -> tuple["Difficulty", Floats]:
        """From held-out errors, NaN where unrated. Also gives the rows' out-of-fold factors.

        The direction is that of the errors' covariance with the features. How far to follow it is
        learned from the rows that it was not drawn from.
        """
        rated, sizes = np.isfinite(errors), np.abs(errors)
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
        factors = np.clip(1 + along * steps, _LEAST_DIFFICULTY, _MOST_DIFFICULTY)
        return cls(slopes, 1.0 - centre @ slopes), factors

    def factors(self, features: Float32s) -> Floats:
        linear: Floats = features @ self.slopes + self.intercepts
        return linear.clip(_LEAST_DIFFICULTY, _MOST_DIFFICULTY)
