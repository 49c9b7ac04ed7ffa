"""Many of the lowest eigenvectors of a normalised Laplacian, by filtered subspace iteration.

With a thousand vectors, a dense step costs as much as a hundred sparse products. So the solver
estimates where the wanted eigenvalues end, and applies one long polynomial that is close to 1
below that edge and close to 0 above it. Being flat, the filter leaves a random block well enough
conditioned for float32, and a single Rayleigh-Ritz step usually meets the tolerance.

The Laplacian is shifted and scaled so that its spectrum runs from 1 down to -1. Eigenvalues then
appear as their arccosines: in angles, a Chebyshev series resolves every part of it equally.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize, sparse

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Floats, Indices
from affectcore._runtime.errors import InputError
from affectcore._runtime.resources import new_run, require_memory
from affectcore._runtime.threads import serial_blas
from affectcore.numerics.tall_products import symmetric_inner, times, times_triangle

TOLERANCE = 0.02

_PANEL = 32  # The sparse product takes this many columns for the price of one.
_DENSE_NODES = 256
_LANCZOS_STEPS = 48
_MOST_PASSES = 12
_LONG_SERIES = 256
_MOST_TERMS = 8192
_AFFORDABLE_WORK = 4e9  # Multiplications in a filter that takes a fraction of a second.
_REACH = 2.6  # Terms times blur. A series cut off here ripples by about 1e-4.
_ROUNDING = 1e-5  # No smaller residual is asked of float32.


@dataclass(frozen=True)
class Eigenpairs:
    """Rising eigenvalues, their orthonormal vectors as columns, and each |L v - value v|."""

    values: Floats
    vectors: Float32s
    residuals: Floats


def product(
    matrix: sparse.csr_array, block: Float32s, coefficients: ArrayLike = (0, 1)
) -> Float32s:
    """matrix @ block, or the Chebyshev series of the matrix with these coefficients @ block."""
    return _core.graph.chebyshev_product(new_run(), matrix, coefficients, block)


@serial_blas()
def lowest_eigenpairs(
    laplacian: sparse.csr_array, count: int, random: np.random.Generator, tol: float = TOLERANCE
) -> Eigenpairs:
    """The `count` lowest eigenpairs of a normalised Laplacian.

    Every residual is within `tol` times the largest of those eigenvalues, or within rounding.
    """
    nodes = laplacian.shape[0]
    width = -(-(count + max(count // 3, 16)) // _PANEL) * _PANEL
    dense = nodes <= max(_DENSE_NODES, 2 * width)
    require_memory(
        16 * nodes * (nodes if dense else width),
        f"Finding {count:,} eigenvectors of a graph of {nodes:,} nodes",
        "Ask for fewer clusters.",
    )
    radius = 1 if dense else _largest_eigenvalue_bound(laplacian, random) / 2
    shifted = sparse.csr_array(sparse.eye_array(nodes) - laplacian / radius, dtype=np.float32)
    attempts = [_solve_dense(shifted, count)] if dense else _iterate(shifted, count, width, random)
    for cosines, vectors in attempts:
        errors = product(shifted, vectors)
        errors -= vectors * cosines
        values = radius * (1 - cosines.astype(np.float64))
        residuals = radius * np.sqrt(np.einsum("ij,ij->j", errors, errors), dtype=np.float64)
        if residuals.max() <= max(tol * values[-1], _ROUNDING):
            return Eigenpairs(values, vectors, residuals)
    raise InputError(
        f"The eigenvectors did not converge to within {tol:g} in {_MOST_PASSES} passes. "
        "Allow a larger tolerance."
    )


def _largest_eigenvalue_bound(laplacian: sparse.csr_array, random: np.random.Generator) -> float:
    """By Lanczos's method, with a margin. The general bound of 2 would need longer filters."""
    vector = random.normal(size=laplacian.shape[0])
    previous, vector = np.zeros_like(vector), vector / np.linalg.norm(vector)
    diagonal, beside = [], [0.0]
    for _ in range(_LANCZOS_STEPS):
        step = laplacian @ vector - beside[-1] * previous
        diagonal.append(step @ vector)
        step -= diagonal[-1] * vector
        beside.append(float(np.linalg.norm(step)))
        if beside[-1] < _ROUNDING:
            return 2
        previous, vector = vector, step / beside[-1]
    return min(2, 1.03 * float(linalg.eigvalsh_tridiagonal(diagonal, beside[1:-1])[-1]))


def _solve_dense(shifted: sparse.csr_array, count: int) -> tuple[Float32s, Float32s]:
    negated, vectors = linalg.eigh(-shifted.toarray(), driver="evd", overwrite_a=True)
    return -negated[:count], np.ascontiguousarray(vectors[:, :count])


def _iterate(
    shifted: sparse.csr_array, count: int, width: int, random: np.random.Generator
) -> Iterator[tuple[Float32s, Float32s]]:
    """Ever better estimates of the `count` largest eigenpairs of `shifted`."""
    edge, gap = _survey(shifted, count, width, random)
    blur = gap / 2.2
    edge -= 0.6 * blur  # The gain is then 0.3 at the last wanted value and 0.003 beyond the gap.
    block = _noise(shifted.shape[0], width, random)
    for passes in range(1, _MOST_PASSES + 1):
        terms = int(_REACH / blur) + 2
        block = product(shifted, block, _low_pass(max(edge, blur), blur, terms))
        if terms > _LONG_SERIES:  # Its rounding errors add up; a short, wide filter removes them.
            block = product(shifted, block, _low_pass(min(edge + 0.2, np.pi), _REACH / 32, 32))
        block = times_triangle(block, *_whitening(block, least=5e-6))
        cosines, rotation = _rayleigh_ritz(shifted, block)
        if len(cosines) < count:  # The survey put the edge too low.
            edge += 2 * blur
            block = _noise(shifted.shape[0], width, random)
            continue
        yield cosines[:count], times(block, rotation[:, :count])
        block = times(block, rotation)
        blur = max(blur / 1.2**passes, _REACH / _MOST_TERMS)
        # On the filter's slope, the last wanted value gains on those that crowd just above it.
        edge = float(np.arccos(np.clip(cosines[count - 1], -1, 1))) - 1.5 * blur


def _noise(nodes: int, width: int, random: np.random.Generator) -> Float32s:
    block = random.random((nodes, width), dtype=np.float32)
    block -= 0.5
    return block


def _low_pass(edge: float, blur: float, terms: int) -> Floats:
    """Chebyshev coefficients of a step down at the angle `edge`, blurred by a Gaussian."""
    order = np.arange(terms)
    coefficients = 2 * edge / np.pi * np.sinc(order * edge / np.pi)
    coefficients[0] /= 2
    return coefficients * np.exp(-0.5 * (order * blur) ** 2)


def _moments(shifted: sparse.csr_array, random: np.random.Generator) -> Iterator[float]:
    """Estimates of the trace of each Chebyshev polynomial of the matrix, two for each product."""

    def trace(left: Float32s, right: Float32s) -> float:
        return float(np.einsum("ij,ij->i", left, right).sum(dtype=np.float64)) / _PANEL

    older = np.copysign(np.float32(1), _noise(shifted.shape[0], _PANEL, random))
    newer = product(shifted, older)
    even, odd = trace(older, older), trace(older, newer)
    while True:
        yield 2 * trace(older, older) - even
        yield 2 * trace(older, newer) - odd
        older, newer = newer, product(shifted, newer, (0, 2)) - older


def _angle_of(rank: float, moments: Floats) -> float:
    """The angle below which there are about `rank` eigenvalues."""
    blur = _REACH / len(moments)
    return float(
        optimize.brentq(
            lambda edge: _low_pass(edge, blur, len(moments)) @ moments - rank, 0, np.pi, rtol=1e-4
        )
    )


def _survey(
    shifted: sparse.csr_array, count: int, width: int, random: np.random.Generator
) -> tuple[float, float]:
    """The angle of the `count`th eigenvalue, and the gap from there to the `width`th."""
    # A repeated eigenvalue has no gap to find, so the search ends where a filter gets costly.
    most_terms = np.clip(
        _AFFORDABLE_WORK / (width * max(shifted.nnz, len(shifted.indptr))),
        _LONG_SERIES,
        _MOST_TERMS,
    )
    estimates = _moments(shifted, random)
    moments = list(islice(estimates, 32))
    while True:
        edge = _angle_of(count + 0.5, np.array(moments))
        gap = _angle_of(width, np.array(moments)) - edge
        if gap * len(moments) >= 1.7 * _REACH or 2 * len(moments) > most_terms:
            return edge, max(gap, 2 * _REACH / most_terms)
        moments += islice(estimates, len(moments))


def _whitening(block: Float32s, least: float) -> tuple[Indices, Float32s]:
    """The columns that add more than `least`, and the triangle that makes them orthonormal."""
    gram = symmetric_inner(block, block)
    lengths = np.sqrt(np.maximum(gram.diagonal(), np.finfo(np.float32).tiny))
    factor, pivots, rank, _ = linalg.lapack.spstrf(gram / np.outer(lengths, lengths), tol=least)
    kept = pivots[:rank] - 1
    return kept, np.triu(linalg.lapack.strtri(factor[:rank, :rank] * lengths[kept])[0])


def _rayleigh_ritz(shifted: sparse.csr_array, basis: Float32s) -> tuple[Float32s, Float32s]:
    """The Ritz values in the span, largest first, and the mix of columns that gives each."""
    # Rounding left the weakest directions of the basis far from orthonormal.
    kept, triangle = _whitening(basis, least=1e-2)
    projected = symmetric_inner(basis, product(shifted, basis))
    projected = times_triangle(times_triangle(projected, kept, triangle).T, kept, triangle)
    negated, rotation = linalg.eigh(-projected, driver="evd")
    mixes = np.zeros((basis.shape[1], len(kept)), dtype=np.float32)
    mixes[kept] = times(triangle, rotation)
    return -negated, mixes
