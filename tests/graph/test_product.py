import numpy as np
import pytest
from numpy.polynomial.chebyshev import chebval
from scipy import sparse

from affectcore import InputError
from affectcore.graph.eigen import product


def matrix_and_block(width, nodes=70):
    random = np.random.default_rng(width)
    matrix = sparse.random_array((nodes, nodes), density=0.05, format="csr", random_state=random)
    return matrix, random.normal(size=(nodes, width)).astype(np.float32)


@pytest.mark.parametrize("width", [0, 1, 31, 32, 33, 100])
def test_the_plain_product_is_scipys(width):
    matrix, block = matrix_and_block(width)
    np.testing.assert_allclose(product(matrix, block), matrix @ block, atol=1e-5)


@pytest.mark.parametrize("terms", [1, 2, 3, 20])
def test_a_series_acts_on_each_eigenvalue(terms):
    matrix, block = matrix_and_block(40)
    matrix = sparse.csr_array((matrix + matrix.T) / 8)
    coefficients = np.random.default_rng(terms).normal(size=terms)
    values, vectors = np.linalg.eigh(matrix.toarray())
    expected = vectors * chebval(values, coefficients) @ vectors.T @ block
    np.testing.assert_allclose(product(matrix, block, coefficients), expected, atol=1e-4)


def test_threads_and_layout_do_not_change_the_result(monkeypatch):
    matrix, block = matrix_and_block(150)
    monkeypatch.setenv("AFFECTCORE_THREADS", "1")
    expected = product(matrix, block, (1, 2, 3))
    monkeypatch.setenv("AFFECTCORE_THREADS", "3")
    np.testing.assert_array_equal(product(matrix, np.asfortranarray(block), (1, 2, 3)), expected)


def test_shapes_and_indices_are_checked():
    matrix, block = matrix_and_block(4)
    with pytest.raises(InputError, match="a row for each column"):
        product(matrix, block[1:])
    matrix.indices[0] = 70
    with pytest.raises(InputError, match="damaged"):
        product(matrix, block)


def test_each_instruction_set(rerun_on_lower_instruction_set):
    rerun_on_lower_instruction_set()
