"""Rows as the kernel sees them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from affectcore.arrays import Float32s, Floats, Indices, Mask


@dataclass(frozen=True, eq=False)
class Points:
    """Each view centred and of unit length, side by side, and the standardised evidence."""

    units: Float32s
    evidence: Float32s
    widths: list[int]

    @classmethod
    def of(cls, rows: Float32s, widths: list[int], centre: Float32s, spread: Float32s) -> Self:
        total = sum(widths)
        points = cls(rows[:, :total] - centre[:total], (rows[:, total:] - centre[total:]), widths)
        np.divide(points.evidence, spread, out=points.evidence)
        for view in points.views:
            lengths = np.sqrt(np.einsum("ij,ij->i", view, view, dtype=np.float64))
            view /= np.where(lengths > 0, lengths, 1).astype(np.float32)[:, None]
        return points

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
