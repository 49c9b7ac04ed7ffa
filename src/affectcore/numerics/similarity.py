"""Cosine similarities and exact nearest neighbours, on the C++ tile engine."""

import numpy as np
from numpy.typing import ArrayLike

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Indices
from affectcore._runtime.errors import InputError, whole_number
from affectcore._runtime.progress import task
from affectcore._runtime.resources import new_run, require_memory


def _rows(vectors: ArrayLike) -> Float32s:
    try:
        return np.atleast_2d(np.ascontiguousarray(vectors, dtype=np.float32))
    except (TypeError, ValueError) as error:
        raise InputError(f"Vectors must be an array of numbers: {error}") from error


def cosine_similarity(a: ArrayLike, b: ArrayLike | None = None) -> Float32s:
    """The cosine of every row of `a` with every row of `b`. Zero vectors give 0.

    Parameters
    ----------
    a : array of shape (n, dimensions)
    b : array of shape (m, dimensions), optional
        The default is `a`.

    Returns
    -------
    ndarray of shape (n, m)

    Examples
    --------
    >>> cosine_similarity([[1, 0], [0, 2]], [[3, 0]]).tolist()
    [[1.0], [0.0]]
    """
    first, second = _rows(a), None if b is None else _rows(b)
    width = len(first if second is None else second)
    require_memory(
        4 * len(first) * width,
        f"A matrix of {len(first):,} by {width:,} similarities",
        "`nearest` finds the closest rows without it.",
    )
    with task("Comparing vectors") as report:
        return _core.cosine.similarity(first, second, new_run(report))


def nearest(
    queries: ArrayLike, corpus: ArrayLike | None = None, k: int = 10
) -> tuple[Indices, Float32s]:
    """Find each query's nearest rows by cosine: exact, best first, and ties by index.

    A zero vector has no neighbours and is nobody's.

    Parameters
    ----------
    queries : array of shape (n, dimensions)
    corpus : array of shape (m, dimensions), optional
        Without it, a query's neighbours are the other queries.
    k : int
        How many to find.

    Returns
    -------
    indices, cosines : ndarray of shape (n, k)
        Where fewer than `k` exist, the index is -1 and the cosine NaN.

    Examples
    --------
    >>> nearest([[1, 0], [0, 1], [2, 0.1]], k=1)[0].tolist()
    [[2], [2], [0]]
    """
    k = whole_number("k", k)
    first, second = _rows(queries), None if corpus is None else _rows(corpus)
    require_memory(
        28 * len(first) * k, f"Keeping {k:,} neighbours of {len(first):,} rows", "Lower k."
    )
    with task("Finding neighbours") as report:
        return _core.cosine.nearest(first, second, k, new_run(report))


def directions(vectors: Float32s, centre: Float32s | float = 0) -> Float32s:
    """Unit vectors from `centre`. Centring keeps a few words from being everyone's neighbours."""
    return _core.cosine.directions(
        vectors, np.full(vectors.shape[1], centre, np.float32), new_run()
    )
