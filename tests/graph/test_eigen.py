import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

import affectcore as ac
from affectcore._runtime.threads import serial_blas
from affectcore.graph import eigen, lowest_eigenpairs, neighbour_graph, signed_weights


def words(count=500):
    random = np.random.default_rng(0)
    graph = neighbour_graph(random.normal(size=(count, 12)))
    return signed_weights(graph, random.normal(size=count), 1, 2)


def path(nodes=400):
    return sparse.diags_array([np.ones(nodes - 1)] * 2, offsets=[1, -1])


def cliques():
    return sparse.block_diag([np.ones((4, 4)) - np.eye(4)] * 80)


def solve(graph, count, **options):
    return lowest_eigenpairs(ac.signed_laplacian(graph), count, np.random.default_rng(0), **options)


@pytest.mark.parametrize(
    ("make", "count"),
    [(words, 1), (words, 60), (words, 400), (path, 5), (cliques, 3), (cliques, 80), (cliques, 85)],
)
@pytest.mark.parametrize("tol", [eigen.TOLERANCE, 1e-4])
def test_eigenpairs_agree_with_dense_numpy(make, count, tol):
    graph = sparse.csr_array(make())
    found = solve(graph, count, tol=tol)
    laplacian = ac.signed_laplacian(graph).toarray()
    expected = np.linalg.eigvalsh(laplacian)[:count]
    np.testing.assert_allclose(found.values, expected, atol=max(tol / 20, 1e-5))
    np.testing.assert_allclose(found.vectors.T @ found.vectors, np.eye(count), atol=1e-4)
    residuals = np.linalg.norm(laplacian @ found.vectors - found.vectors * found.values, axis=0)
    np.testing.assert_allclose(found.residuals, residuals, atol=1e-6)
    assert residuals.max() <= max(tol * expected[-1], 1.1e-5)


def test_it_recovers_from_an_edge_that_was_put_too_low(monkeypatch):
    expected = solve(words(), 60).values
    monkeypatch.setattr(eigen, "_survey", lambda *_: (0.5, 0.1))
    np.testing.assert_allclose(solve(words(), 60).values, expected, atol=2e-3)


def test_unconverged_vectors_are_never_returned(monkeypatch):
    monkeypatch.setattr(eigen, "_MOST_PASSES", 1)
    with pytest.raises(ac.InputError, match="did not converge"):
        solve(words(), 60, tol=1e-6)


def test_blas_gets_its_threads_back_when_the_last_caller_leaves():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, user_api="blas"):
        before = threads()
        first, second = serial_blas(), serial_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before
