"""Rows as the kernel sees them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore.numerics.similarity import directions


@dataclass(frozen=True, eq=False)
class Points:
    """Each view centred and of unit length, side by side, and the standardised evidence."""

    units: Float32s
    evidence: Float32s
    widths: list[int]

    @classmethod
    def of(cls, rows: Float32s, widths: list[int], centre: Float32s, spread: Float32s) -> Self:
        ends = np.cumsum(widths)
        *views, evidence = np.split(rows, ends, axis=1)
        *centres, mean = np.split(centre, ends)
        units = [directions(*pair) for pair in zip(views, centres, strict=True)]
        return cls(
            np.hstack(units) if len(units) > 1 else units[0], (evidence - mean) / spread, widths
        )

    def __len__(self) -> int:
        return len(self.units)

    def __getitem__(self, rows: Indices | Mask | slice) -> "Points":
        return Points(self.units[rows], self.evidence[rows], self.widths)

    @property
    def views(self) -> list[Float32s]:
        return np.split(self.units, np.cumsum(self.widths)[:-1], axis=1)

    def weighted(self, gammas: Floats) -> Float32s:
        """Vectors whose dot product with others' `units` is the sum of gamma times cosine."""
        return self.units * np.repeat(gammas, self.widths).astype(np.float32)


def standardisation(rows: Float32s, widths: list[int]) -> tuple[Float32s, Float32s]:
    """The `centre` and `spread` for `Points.of`. All the evidence together has unit variance."""
    evidence = rows[:, sum(widths) :]
    spread = evidence.std(axis=0) * np.float32(np.sqrt(evidence.shape[1]))
    centre = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
    return centre, np.where(spread > 0, spread, np.float32(1))
