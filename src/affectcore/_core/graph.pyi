import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from affectcore._core import Run
from affectcore._runtime.arrays import Float32s, Floats, Indices

# data, indices and indptr
_CsrArrays = tuple[Floats, NDArray[np.int32], Indices]

def symmetric_graph(neighbours: ArrayLike, similarities: ArrayLike, /) -> _CsrArrays: ...
def signed_weights(
    similarities: csr_array,
    row_scores: ArrayLike,
    column_scores: ArrayLike,
    beta_plus: float,
    beta_minus: float,
    /,
) -> Floats: ...
def is_tidy(weights: csr_array, /) -> bool: ...
def laplacian(weights: csr_array, normalized: bool, /) -> _CsrArrays: ...
def chebyshev_product(
    run: Run, matrix: csr_array, coefficients: ArrayLike, block: ArrayLike, /
) -> Float32s: ...
def signed_cut(weights: csr_array, labels: ArrayLike, /) -> float: ...
def lower_cut(run: Run, weights: csr_array, labels: ArrayLike, /) -> Indices: ...
