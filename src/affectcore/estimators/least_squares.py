"""Summaries of training rows, from which every linear method fits without reading them again.

Summaries of disjoint rows add up. So cross-validation reads each fold once, and a fold's training
set is a sum of the others: its own ratings enter no arithmetic, not even to cancel.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import blas, lapack

from affectcore import _blas, _core
from affectcore._runtime.arrays import Float32s, Floats, Indices
from affectcore._runtime.resources import new_run
from affectcore._runtime.threads import serial_blas
from affectcore.estimators.prediction import require_finite

# Cross-products lose digits twice as fast as QR. They serve while they keep about nine.
_LEAST_SHARE = 1e-7
# Rows whose mean is taken off all rows beforehand, lest a large mean swamp the spread.
_PILOT_ROWS = 64


def safe_cholesky(upper: Floats) -> Floats | None:
    """The R of R'R = these cross-products, unless they are too near singular to be trusted."""
    triangle, failed = lapack.dpotrf(upper)
    if failed or lapack.dpocon(triangle / np.sqrt(upper.diagonal()), 1.0)[0] < _LEAST_SHARE:
        return None
    return np.asarray(triangle)


@dataclass(frozen=True)
class Summary:
    """The total weight and the means of the columns [X, y], and a triangle for their spread."""

    weight: float
    means: Floats
    upper: Floats

    def __add__(self, other: Self) -> Self:
        weight = self.weight + other.weight
        gap = other.means - self.means
        between = gap * np.sqrt(self.weight / weight * other.weight)
        means = self.means + gap * (other.weight / weight)
        return type(self)(weight, means, self._joined(other.upper, between))

    def _joined(self, other: Floats, row: Floats) -> Floats:
        raise NotImplementedError


class Scatter(Summary):
    """Holds the upper half of A'A, for the centred rows A."""

    def _joined(self, other: Floats, row: Floats) -> Floats:
        joined: Floats = blas.dsyr(1.0, row, a=self.upper + other, overwrite_a=True)
        return joined


class Triangle(Summary):
    """Holds the R of A = QR, for the centred rows A."""

    def _joined(self, other: Floats, row: Floats) -> Floats:
        width = len(row)
        below = np.empty((width + 1, width), order="F")
        below[0], below[1:] = row, other
        joined: Floats = lapack.dtpqrt(width, min(width, 16), self.upper, below, overwrite_b=True)[
            0
        ]
        return joined


class Reduced(NamedTuple):
    """A centred problem in few rows: for any b, the RSS is |y - x b|^2 + leftover."""

    x: Floats
    y: Floats
    leftover: Floats
    weight: float
    means: Floats
    #: Whether x is an upper triangle that is safe to solve with.
    invertible: bool = False

    def row_products(self) -> Floats:
        """The upper half of x x', which is the smaller square when x is wide."""
        products: Floats = blas.dsyrk(1.0, self.x.T, trans=True)
        return products


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of X and of a 2-D y, summarised on demand."""

    X: Float32s | Floats
    y: Floats
    weights: Floats
    rows: Indices
    parts: tuple["Sample", "Sample"] | None = None

    @property
    def terms(self) -> int:
        return int(self.X.shape[1])

    @property
    def wide(self) -> bool:
        """Whether the rows are too few to leave a residual, and smaller than their summary."""
        return len(self.rows) <= self.terms + 1

    def __add__(self, other: "Sample") -> "Sample":
        rows = np.concatenate([self.rows, other.rows])
        return Sample(self.X, self.y, self.weights, rows, (self, other))

    def without_each(self, groups: list[Indices]) -> Iterator["Sample"]:
        """For each of two or more groups of rows, the sample of all the others."""

        def tree(some: list[Indices]) -> Sample:
            if len(some) == 1:
                return Sample(self.X, self.y, self.weights, some[0])
            return tree(some[: len(some) // 2]) + tree(some[len(some) // 2 :])

        def descend(inside: Sample, outside: Sample) -> Iterator[Sample]:
            if inside.parts is None:
                yield outside
            else:
                yield from descend(inside.parts[0], outside + inside.parts[1])
                yield from descend(inside.parts[1], outside + inside.parts[0])

        left, right = tree(groups[: len(groups) // 2]), tree(groups[len(groups) // 2 :])
        yield from descend(left, right)
        yield from descend(right, left)

    def scatter(self) -> Scatter:
        # Keeping only the summaries of many rows bounds the memory, however many folds there are.
        return self._read_scatter() if self.wide else self._scatter

    def triangle(self) -> Triangle:
        return self._read_triangle() if self.wide else self._triangle

    def reduced(self) -> Reduced:
        """The problem by the quickest route that keeps its precision."""
        if self.wide:
            return self._centred()
        return self._by_cholesky() or self._by_householder()

    @cached_property
    def _scatter(self) -> Scatter:
        if self.parts is None:
            return self._read_scatter()
        return self.parts[0].scatter() + self.parts[1].scatter()

    @cached_property
    def _triangle(self) -> Triangle:
        if self.parts is None:
            return self._read_triangle()
        return self.parts[0].triangle() + self.parts[1].triangle()

    def _gathered(self, rows: Indices) -> tuple[Floats, Floats]:
        """These rows of [X, y], centred, and their means."""
        cells = np.concatenate([self.X[rows], self.y[rows]], axis=1, dtype=np.float64)
        first, weights = cells[0].copy(), self.weights[rows]
        with np.errstate(all="ignore"):
            cells -= first  # So that a constant column becomes exactly zero.
            offsets = np.einsum("i,ij->j", weights, cells) / weights.sum()
        require_finite(offsets)
        cells -= offsets
        return cells, first + offsets

    def _read(self, kernel: Callable[..., Floats]) -> tuple[Floats, Floats]:
        """A kernel's summary of [1, X - shift, y - shift], and the shift."""
        heaviest = np.argsort(-self.weights[self.rows], kind="stable")[:_PILOT_ROWS]
        _, shift = self._gathered(self.rows[heaviest])
        upper = kernel(new_run(), _blas.routines, self.X, self.y, self.weights, shift, self.rows)
        require_finite(upper.diagonal())
        return upper, shift

    def _read_scatter(self) -> Scatter:
        with serial_blas():  # The kernel shares the rows among its own threads.
            upper, shift = self._read(_core.stepwise.cross_products)
        weight, sums = upper[0, 0], upper[0, 1:]
        return Scatter(weight, shift + sums / weight, blas.dsyr(-1 / weight, sums, a=upper[1:, 1:]))

    def _read_triangle(self) -> Triangle:
        upper, shift = self._read(_core.stepwise.householder_triangle)
        return Triangle(upper[0, 0] ** 2, shift + upper[0, 1:] / upper[0, 0], upper[1:, 1:])

    def _centred(self) -> Reduced:
        cells, means = self._gathered(self.rows)
        roots = np.sqrt(self.weights[self.rows])[:, None]
        # Centred rows are one short of full rank. Reflect that direction into a row and drop it.
        length = np.sqrt(np.sum(roots**2))
        cells[1:] -= roots[0] / (roots[0] + length) * cells[0]
        cells[1:] *= roots[1:]
        require_finite(np.einsum("ij,ij->j", cells, cells))
        x, y = map(np.ascontiguousarray, np.hsplit(cells[1:], [self.terms]))
        return Reduced(x, y, np.zeros(y.shape[1]), length**2, means)

    def _by_cholesky(self) -> Reduced | None:
        scatter, p = self.scatter(), self.terms
        squares = scatter.upper.diagonal()
        if (squares[:p] <= scatter.weight * (_LEAST_SHARE * scatter.means[:p]) ** 2).any():
            return None
        if (x := safe_cholesky(scatter.upper[:p, :p])) is None:
            return None
        y = lapack.dtrtrs(x, scatter.upper[:p, p:], trans=1)[0]
        leftover = squares[p:] - np.sum(y**2, axis=0)
        if (leftover < _LEAST_SHARE * squares[p:]).any():
            return None
        return Reduced(x, y, leftover, scatter.weight, scatter.means, invertible=True)

    def _by_householder(self) -> Reduced:
        triangle, p = self.triangle(), self.terms
        upper = triangle.upper
        leftover = np.sum(upper[p:, p:] ** 2, axis=0)
        return Reduced(upper[:p, :p], upper[:p, p:], leftover, triangle.weight, triangle.means)
