"""Sedoc et al.'s (2017) signed graph, its Laplacian and its normalised cut."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from affectcore import _core
from affectcore._runtime.arrays import Floats, Indices
from affectcore._runtime.errors import InputError
from affectcore.numerics.similarity import nearest

# Relative to the largest weight. It allows for similarities that were rounded to float32.
_ASYMMETRY = 1e-5


def _square(values: Floats, columns: ArrayLike, starts: Indices) -> sparse.csr_array:
    # scikit-learn demands indices of 32 bits.
    narrow = starts.astype(np.int32) if len(values) < 2**31 else starts
    return sparse.csr_array((values, columns, narrow), shape=(len(starts) - 1,) * 2)


def as_graph(weights: Any) -> sparse.csr_array:
    """A square, symmetric matrix of finite weights, sparse or dense, checked and in tidy form."""
    try:
        graph = sparse.csr_array(weights).astype(np.float64, casting="same_kind", copy=False)
        graph.check_format()
    except (TypeError, ValueError) as error:
        raise InputError(f"The graph must be a matrix of real numbers: {error}") from error
    if graph.ndim != 2 or graph.shape[0] != graph.shape[1] or graph.shape[0] == 0:
        raise InputError(
            f"The graph must be a square matrix of weights, but its shape is {graph.shape}. "
            "affectcore.graph.neighbour_graph makes one from vectors."
        )
    if _core.graph.is_tidy(graph):
        return graph
    graph = graph.copy()
    if not np.isfinite(graph.data).all():
        raise InputError("The graph holds NaN or infinite weights. Leave those edges out.")
    graph.sum_duplicates()
    graph.eliminate_zeros()
    skew = abs(graph - graph.T).tocoo()
    if skew.nnz == 0:
        return graph
    if skew.data.max() > _ASYMMETRY * np.abs(graph.data).max():
        row, column = (axis[skew.data.argmax()] for axis in skew.coords)
        raise InputError(
            f"The graph must be symmetric, but W[{row}, {column}] is {graph[row, column]:g} and "
            f"W[{column}, {row}] is {graph[column, row]:g}. Pass (W + W.T) / 2."
        )
    return as_graph((graph + graph.T) / 2)


def neighbour_graph(vectors: ArrayLike, k: int = 10) -> sparse.csr_array:
    """Cosines between words of which either is among the other's `k` nearest, if positive."""
    neighbours, similarities = nearest(vectors, k=k)
    return _square(*_core.graph.symmetric_graph(neighbours, similarities))


def signed_weights(
    similarities: sparse.csr_array,
    scores: ArrayLike,
    beta_plus: float,
    beta_minus: float,
    column_scores: ArrayLike | None = None,
) -> sparse.csr_array:
    """Each similarity times 1 + beta t t', where t and t' are its two words' centred `scores`.

    `beta_plus` applies where they have the same sign and `beta_minus` where they differ. Give
    `column_scores` if the columns are other words than the rows.
    """
    weights = sparse.csr_array(similarities, copy=True)
    weights.data = _core.graph.signed_weights(
        weights, scores, scores if column_scores is None else column_scores, beta_plus, beta_minus
    )
    return weights


def laplacian_of(graph: sparse.csr_array, normalized: bool = True) -> sparse.csr_array:
    """`signed_laplacian` for a graph that is known to be in the form that `as_graph` gives."""
    return _square(*_core.graph.laplacian(graph, normalized))


def signed_laplacian(W: Any, normalized: bool = True) -> sparse.csr_array | sparse.csr_matrix:
    """D - W, or I - D^-1/2 W D^-1/2 if `normalized`, where D holds the row sums of |W|.

    A node without edges has a row of zeros in both, as in SciPy's unsigned `laplacian`.

    Parameters
    ----------
    W : square matrix, sparse or dense
        Symmetric signed weights.
    normalized : bool

    Returns
    -------
    sparse matrix

    Examples
    --------
    >>> signed_laplacian([[0, -2], [-2, 0]], normalized=False).toarray().tolist()
    [[2.0, 2.0], [2.0, 2.0]]
    """
    laplacian = laplacian_of(as_graph(W), normalized)
    return sparse.csr_matrix(laplacian) if isinstance(W, sparse.spmatrix) else laplacian


def signed_cut(W: Any, labels: ArrayLike) -> float:
    """The sum over clusters A of (cut(A, rest) + 2 links-(A, A)) / vol(A); lower is better."""
    return _core.graph.signed_cut(as_graph(W), np.unique(labels, return_inverse=True)[1])
