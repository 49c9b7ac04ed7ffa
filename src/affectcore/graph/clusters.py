"""From eigenvectors to clusters: Yu and Shi's (2003) rotation, then a local search on the cut."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore._runtime.resources import new_run
from affectcore._runtime.threads import serial_blas
from affectcore.graph.eigen import TOLERANCE, lowest_eigenpairs
from affectcore.graph.signed import laplacian_of
from affectcore.numerics.tall_products import in_bands, times

_PIVOTS_PER_STEP = 64
_MOST_ROTATIONS = 30
_LEAST_GAIN = 0.002  # Rotating stops when the cut falls by a smaller share than this.


@dataclass(frozen=True)
class Partition:
    """A label for each node, the signed normalised cut, and the eigenvalues behind them."""

    labels: Indices
    cut: float
    isolated: Mask
    eigenvalues: Floats
    residuals: Floats


@serial_blas()
def partition(
    graph: sparse.csr_array, count: int, random: np.random.Generator, tol: float = TOLERANCE
) -> Partition:
    """`count` clusters, none empty, of a symmetric graph with sorted, distinct columns.

    Nodes without edges add nothing to the cut wherever they go. They join the largest cluster,
    unless they are needed to make up the count.
    """
    isolated = abs(graph).sum(axis=1) == 0
    labels = np.zeros(len(isolated), dtype=np.int64)
    values = residuals = np.zeros(0)
    found = min(count, int(np.sum(~isolated)))
    if found:
        linked = graph[~isolated][:, ~isolated] if isolated.any() else graph
        spectrum = lowest_eigenpairs(laplacian_of(linked), found, random, tol)
        values, residuals = spectrum.values, spectrum.residuals
        labels[~isolated] = _discretise(linked, spectrum.vectors)
        labels[isolated] = np.bincount(labels[~isolated]).argmax()
    labels[np.flatnonzero(isolated)[: count - found]] = np.arange(found, count)
    labels = _in_order_of_appearance(labels)
    return Partition(labels, _core.graph.signed_cut(graph, labels), isolated, values, residuals)


def lower_cut(graph: sparse.csr_array, start: Indices) -> Indices:
    """The labels after moving single nodes from `start` for as long as that lowers the cut."""
    return _core.graph.lower_cut(new_run(), graph, start)


def membership(labels: Indices, count: int) -> sparse.csr_array:
    """A row for each of `count` clusters, with a 1 for each of its nodes."""
    ones = np.ones(len(labels), dtype=np.float32)
    return sparse.csr_array((ones, (labels, np.arange(len(labels)))), (count, len(labels)))


def _in_order_of_appearance(labels: Indices) -> Indices:
    firsts = np.unique(labels, return_index=True)[1]
    return firsts.argsort().argsort()[labels]


def _discretise(graph: sparse.csr_array, rows: Float32s) -> Indices:
    """Rotate and assign in turn while the cut falls. Scales `rows` to unit length in place."""
    axes = rows[_spanning_rows(rows)]
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
    tried: list[tuple[float, Indices]] = []
    for _ in range(_MOST_ROTATIONS):
        labels = lower_cut(graph, _assign(rows, _nearest_rotation(axes)))
        tried.append((_core.graph.signed_cut(graph, labels), labels))
        if len(tried) > 1 and tried[-1][0] >= (1 - _LEAST_GAIN) * tried[-2][0]:
            break
        axes = membership(labels, len(axes)) @ rows
    return min(tried, key=lambda attempt: attempt[0])[1]


def _spanning_rows(rows: Float32s) -> Indices:
    """As many far from parallel rows as there are columns: a pivoted QR, a block at a time."""
    count = rows.shape[1]
    basis = np.empty((0, count), dtype=np.float32)
    left = np.einsum("ij,ij->i", rows, rows)  # Each row's squared length outside the basis.
    chosen: list[int] = []
    while len(chosen) < count:
        shortlist = np.argsort(-left, kind="stable")[: 4 * _PIVOTS_PER_STEP]
        remainders = rows[shortlist] - rows[shortlist] @ basis.T @ basis
        factor, order, rank, _ = linalg.lapack.spstrf(remainders @ remainders.T)
        pivots = factor.diagonal()[: min(rank, _PIVOTS_PER_STEP, count - len(chosen))] ** 2
        # The shortlist's later pivots may have become much shorter than rows outside it.
        worthwhile = pivots > 0.5 * left[shortlist[-1]] + 1e-3 * left[shortlist[0]]
        taken = order[: max(1, int(worthwhile.sum()))] - 1
        directions = linalg.qr(remainders[taken].T, mode="economic")[0]
        along = times(rows, directions)
        left -= np.einsum("ij,ij->i", along, along)
        basis = np.vstack([basis, directions.T])
        chosen += shortlist[taken].tolist()
    return np.array(chosen)


def _nearest_rotation(axes: Float32s) -> Float32s:
    """The orthogonal factor of `axes`, through their Gram matrix, which is faster than an SVD."""
    squares, directions = linalg.eigh(axes @ axes.T, driver="evd")
    directions *= np.maximum(squares, 1e-6 * squares[-1] + 1e-30) ** -0.25
    return times(directions @ directions.T, axes)


def _assign(rows: Float32s, axes: Float32s) -> Indices:
    """Each row's closest axis. An empty cluster takes the best row that another can spare."""
    labels = np.empty(len(rows), dtype=np.int64)
    in_bands(len(rows), lambda band: (rows[band] @ axes.T).argmax(axis=1, out=labels[band]))
    sizes = np.bincount(labels, minlength=len(axes))
    empties = np.flatnonzero(sizes == 0)
    for empty, scores in zip(empties, axes[empties] @ rows.T, strict=True):
        row = np.where(sizes[labels] > 1, scores, -np.inf).argmax()
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
    return labels
