from itertools import count, islice

import numpy as np
import pytest

from affectcore import _blas
from affectcore._runtime.threads import threaded


@pytest.mark.parametrize("threads", ["1", "3"])
def test_a_stream_is_worked_in_order_and_only_a_little_ahead(monkeypatch, threads):
    monkeypatch.setenv("AFFECTCORE_THREADS", threads)
    drawn = count()
    assert list(islice(threaded(lambda n: n * n, drawn), 20)) == [n * n for n in range(20)]
    assert next(drawn) <= 26


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(threaded(lambda n: 1 / n, range(-5, 5)))


@pytest.mark.parametrize("size", [1, 2, 37, 200])
def test_lapack_without_the_gil_matches_numpy(size):
    rows = np.random.default_rng(size).normal(size=(size, size))
    matrix = (rows @ rows.T / size + np.eye(size)).astype(np.float32)
    inverse = _blas.invert_definite(matrix.copy())
    np.testing.assert_allclose(inverse, np.linalg.inv(matrix), atol=1e-5)
    values, vectors = _blas.eigenpairs(matrix.copy())
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix), atol=1e-4)
    np.testing.assert_allclose(vectors * values @ vectors.T, matrix, atol=1e-4)
    with pytest.raises(np.linalg.LinAlgError):
        _blas.invert_definite(-matrix)
