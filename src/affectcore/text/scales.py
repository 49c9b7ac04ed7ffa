"""A norm's scale and its neutral midpoint, stated or guessed from the values."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, notify

_USUAL = ((0, 1), (1, 3), (1, 5), (1, 7), (1, 9), (0, 10), (0, 100))
_RARER = ((0, 2), (0, 4), (0, 6), (1, 4), (1, 6), (1, 10))  # Taken only if both ends occur.


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    midpoint: float
    is_guessed: bool = False
    is_doubtful: bool = False

    @classmethod
    def of(cls, values: Floats, stated: tuple[float, float] | None) -> Self:
        """The stated scale, or else the narrowest usual one that holds the values."""
        if stated:
            return cls(*stated, sum(stated) / 2)
        least, most = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        if least < 0 < most:
            return cls(min(least, -most), max(most, -least), 0.0, True)
        holding = [ends for ends in _USUAL if ends[0] <= least and most <= ends[1]]
        usual = [(least, most)] if (least, most) in _RARER else holding
        low, high = usual[0] if usual else (least, most)
        # Ratings that stay out of the scale's lowest or highest quarter may well be on another.
        quarter = (high - low) / 4
        fits = bool(usual) and least <= low + quarter and most >= high - quarter
        return cls(low, high, (low + high) / 2, True, not fits)

    def about(self, midpoint: float) -> "Scale":
        """With the midpoint that the user gave."""
        if not np.isfinite(midpoint) or not (self.is_guessed or self.low <= midpoint <= self.high):
            raise InputError(
                f"The midpoint {midpoint:g} is not inside the scale {self.low:g} to {self.high:g}."
            )
        if not self.is_doubtful and self.low < midpoint < self.high:
            return replace(self, midpoint=midpoint, is_guessed=False)
        reach = max(self.high - midpoint, midpoint - self.low)
        return Scale(midpoint - reach, midpoint + reach, midpoint)

    def announce(self, norm: str) -> None:
        """Before the midpoint changes any score: print a guess, or refuse a doubtful one."""
        if self.is_doubtful:
            raise InputError(
                f"Negation needs the neutral value of {norm!r}, and its values do not show which "
                "scale they are on. Give it with midpoint= (--midpoint)."
            )
        if self.is_guessed:
            notify(
                f"Negation takes {self.midpoint:g} as the midpoint of {norm!r}, whose values look "
                f"like a scale from {self.low:g} to {self.high:g}. midpoint= (--midpoint) sets it."
            )

    def around(self, means: Floats, margins: Floats) -> tuple[Floats, Floats]:
        """The ends of intervals, which for small groups would reach off the scale."""
        return np.maximum(means - margins, self.low), np.minimum(means + margins, self.high)

    def negated(self, values: Floats) -> Floats:
        """Reflected about the midpoint: "not good" is bad, but "not bad" is only half good."""
        distance = self.midpoint - values
        return np.clip(self.midpoint + np.minimum(distance, distance / 2), self.low, self.high)
