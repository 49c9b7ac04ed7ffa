import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

import affectcore as ac
from affectcore.graph import neighbour_graph, signed_cut
from affectcore.graph.clusters import _assign


def planted(nodes, groups, degree):
    """Edges fall at random, so only their signs, 5% of them wrong, tell the groups apart."""
    random = np.random.default_rng(0)
    truth = random.integers(groups, size=nodes)
    rows, columns = random.integers(nodes, size=(2, nodes * degree // 2))
    agree = (truth[rows] == truth[columns]) ^ (random.random(len(rows)) < 0.05)
    half = sparse.coo_array((np.where(agree, 1.0, -1.0), (rows, columns)), shape=(nodes, nodes))
    return (half + half.T).tocsr(), truth


def cliques(*sizes):
    return sparse.block_diag([np.ones((size, size)) - np.eye(size) for size in sizes])


def fitted(graph, count, **options):
    return ac.SignedSpectralClustering(count, **options).fit(graph)


@pytest.mark.parametrize(("nodes", "groups", "degree"), [(90, 3, 30), (600, 2, 20), (600, 5, 80)])
def test_a_planted_partition_is_recovered_where_unsigned_clustering_fails(nodes, groups, degree):
    graph, truth = planted(nodes, groups, degree)
    model = fitted(graph, groups)
    assert adjusted_rand_score(truth, model.labels_) > 0.98
    assert model.cut_ == pytest.approx(signed_cut(graph, model.labels_))
    assert adjusted_rand_score(truth, fitted(abs(graph), groups).labels_) < 0.05


def test_the_cut_is_below_scikit_learns():
    graph = neighbour_graph(np.random.default_rng(0).normal(size=(400, 10))).toarray()
    theirs = SpectralClustering(40, affinity="precomputed", assign_labels="cluster_qr").fit(graph)
    assert fitted(graph, 40).cut_ < signed_cut(graph, theirs.labels_)


def test_components_become_clusters_numbered_in_order():
    model = fitted(cliques(3, 5, 2), 3)
    assert model.labels_.tolist() == [0] * 3 + [1] * 5 + [2] * 2
    assert model.cut_ == pytest.approx(0)
    np.testing.assert_allclose(model.eigenvalues_, 0, atol=1e-6)


@pytest.mark.parametrize("components", [10, 100])
def test_spare_components_are_merged_and_never_split(components):
    model = fitted(cliques(*[4] * components), 4)
    assert model.cut_ == pytest.approx(0)
    assert set(model.labels_) == {0, 1, 2, 3}


def test_isolated_nodes_join_the_largest_cluster():
    model = fitted(cliques(1, 3, 5, 1), 2)
    assert model.labels_.tolist() == [0, 1, 1, 1, 0, 0, 0, 0, 0, 0]
    assert np.flatnonzero(model.isolated_).tolist() == [0, 9]


def test_isolated_nodes_make_up_the_count():
    assert fitted(cliques(2, 1, 1), 4).labels_.tolist() == [0, 1, 2, 3]
    empty = fitted(sparse.csr_array((5, 5)), 3)
    assert (set(empty.labels_), empty.cut_) == ({0, 1, 2}, 0)


@pytest.mark.parametrize("count", [1, 7, 29, 30])
def test_no_cluster_is_empty(count):
    assert set(fitted(cliques(20, 10), count).labels_) == set(range(count))


def test_an_empty_cluster_takes_the_best_row_that_can_be_spared():
    rows = np.array([[1, 0, 0], [0.8, 0, 0.5], [0, 0.8, 0.6]], dtype=np.float32)
    assert _assign(rows, np.eye(3, dtype=np.float32)).tolist() == [0, 2, 1]


def test_one_seed_gives_one_result_on_any_number_of_threads(monkeypatch):
    graph = neighbour_graph(np.random.default_rng(0).normal(size=(2200, 10)))
    monkeypatch.setenv("AFFECTCORE_THREADS", "1")
    first = fitted(graph, 60, random_state=7)
    monkeypatch.setenv("AFFECTCORE_THREADS", "3")
    second = fitted(graph, 60, random_state=7)
    np.testing.assert_array_equal(first.labels_, second.labels_)
    np.testing.assert_array_equal(first.eigenvalues_, second.eigenvalues_)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"count": 0}, "whole number"),
        ({"count": 2.5}, "whole number"),
        ({"count": 7}, "Ask for fewer"),
        ({"count": 2, "eigen_tol": -1}, "eigen_tol"),
        ({"count": 2, "random_state": -1}, "random_state"),
    ],
)
def test_bad_parameters_are_refused(options, cause):
    with pytest.raises(ac.InputError, match=cause):
        fitted(cliques(3, 3), **options)
