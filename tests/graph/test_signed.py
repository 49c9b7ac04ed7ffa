import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

import affectcore as ac
from affectcore import _core
from affectcore.graph import as_graph, neighbour_graph, signed_cut, signed_weights
from affectcore.graph.clusters import lower_cut


def random_graph(seed, nodes=40):
    """Signed, with loops and one node without edges."""
    random = np.random.default_rng(seed)
    upper = np.triu(random.normal(size=(nodes, nodes)) * (random.random((nodes, nodes)) < 0.2))
    weights = upper + upper.T
    weights[3] = weights[:, 3] = 0
    return weights


def papers_cut(weights, labels):
    total = 0
    for label in np.unique(labels):
        inside = labels == label
        cut = np.abs(weights[inside][:, ~inside]).sum()
        negative_links = -np.minimum(weights[inside][:, inside], 0).sum()
        if volume := np.abs(weights[inside]).sum():
            total += (cut + 2 * negative_links) / volume
    return total


@pytest.mark.parametrize("seed", range(5))
def test_laplacians_agree_with_dense_numpy(seed):
    weights = random_graph(seed)
    degrees = np.abs(weights).sum(axis=1)
    plain = np.diag(degrees) - weights
    scale = np.linalg.pinv(np.diag(np.sqrt(degrees)))
    graph = sparse.coo_array(weights)
    np.testing.assert_allclose(ac.signed_laplacian(graph, normalized=False).toarray(), plain)
    np.testing.assert_allclose(
        ac.signed_laplacian(graph).toarray(), scale @ plain @ scale, atol=1e-14
    )


def test_an_unsigned_laplacian_is_scipys():
    weights = np.abs(random_graph(0))
    np.fill_diagonal(weights, 0)
    expected = csgraph.laplacian(weights, normed=True)
    np.testing.assert_allclose(ac.signed_laplacian(weights).toarray(), expected)


@pytest.mark.parametrize("kind", [sparse.csc_matrix, sparse.lil_array])
def test_a_matrix_gives_a_matrix_and_an_array_an_array(kind):
    graph = kind(np.array([[0, -2], [-2, 0]]))
    laplacian = ac.signed_laplacian(graph, normalized=False)
    assert isinstance(laplacian, sparse.spmatrix) == isinstance(graph, sparse.spmatrix)
    assert laplacian.toarray().tolist() == [[2, 2], [2, 2]]


def test_repeated_entries_are_summed_first_and_the_input_is_untouched():
    graph = sparse.csr_array(([3.0, -1.0, 2.0], [1, 1, 0], [0, 2, 3]), shape=(2, 2))
    assert ac.signed_laplacian(graph, normalized=False).toarray().tolist() == [[2, -2], [-2, 2]]
    assert graph.data.tolist() == [3, -1, 2]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (np.ones((2, 3)), "square"),
        (np.ones(3), "square"),
        (np.ones((0, 0)), "square"),
        (np.array([[0, np.nan], [np.nan, 0]]), "NaN"),
        (np.array([[0, 1], [2, 0]]), r"symmetric, but W\[0, 1\] is 1"),
        (np.array([[0, 1j], [1j, 0]]), "real"),
        ([["a", "b"], ["c", "d"]], "numbers"),
    ],
)
def test_bad_graphs_are_refused(weights, cause):
    with pytest.raises(ac.InputError, match=cause):
        ac.signed_laplacian(weights)


def test_asymmetry_from_rounding_is_averaged_away():
    laplacian = ac.signed_laplacian(np.array([[0, 1], [1 + 1e-7, 0]]), normalized=False)
    assert laplacian[0, 1] == laplacian[1, 0] == pytest.approx(-1)


@pytest.mark.parametrize(("words", "k"), [(60, 5), (6, 10), (1, 3)])
def test_neighbour_graph_is_the_union_of_positive_neighbours(words, k):
    vectors = np.random.default_rng(0).normal(size=(words, 8))
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = unit @ unit.T
    np.fill_diagonal(cosines, -1)
    listed = (-cosines).argsort(axis=1).argsort(axis=1) < k
    graph = neighbour_graph(vectors, k).toarray()
    expected = np.where((listed | listed.T) & (cosines > 0), cosines, 0)
    np.testing.assert_allclose(graph, expected, atol=1e-6)
    np.testing.assert_array_equal(graph, graph.T)


def test_weights_follow_the_papers_formula():
    similarities = np.abs(random_graph(1))
    scores = np.random.default_rng(1).normal(size=len(similarities))
    outer = np.outer(scores, scores)
    expected = similarities * (1 + 3 * np.minimum(outer, 0) + 0.5 * np.maximum(outer, 0))
    graph = sparse.csr_array(similarities)
    np.testing.assert_allclose(signed_weights(graph, scores, 0.5, 3).toarray(), expected)
    some = signed_weights(graph[:7], scores[:7], 0.5, 3, column_scores=scores)
    np.testing.assert_allclose(some.toarray(), expected[:7])
    with pytest.raises(ac.InputError, match="one score for each word"):
        signed_weights(graph, scores[1:], 1, 1)


@pytest.mark.parametrize("seed", range(5))
def test_the_cut_follows_the_papers_formula(seed):
    weights = random_graph(seed)
    labels = np.random.default_rng(seed).choice([-5, 2, 70], len(weights))
    labels[3] = 1
    assert signed_cut(weights, labels) == pytest.approx(papers_cut(weights, labels))


@pytest.mark.parametrize("seed", range(3))
def test_the_local_search_ends_where_no_move_to_a_neighbours_cluster_pays(seed):
    weights = random_graph(seed, nodes=24)
    start = np.arange(24) % 4
    labels = lower_cut(as_graph(weights), start)
    reached = papers_cut(weights, labels)
    assert reached < papers_cut(weights, start)
    assert set(labels) == set(start)
    for node, neighbour in zip(*np.nonzero(weights), strict=True):
        moved = labels.copy()
        moved[node] = labels[neighbour]
        if np.abs(weights[moved == labels[node]]).any():
            assert papers_cut(weights, moved) >= reached - 1e-9


@pytest.mark.parametrize("seed", range(40))
def test_only_a_tidy_graph_passes_unchanged(seed):
    rng = np.random.default_rng(seed)
    dense = np.triu(rng.integers(-1, 3, (6, 6)), seed % 2).astype(float)
    dense += dense.T
    dense[tuple(rng.integers(6, size=2))] = rng.integers(3)
    assert _core.graph.is_tidy(sparse.csr_array(dense)) == (dense == dense.T).all()


def test_an_index_that_would_wrap_into_range_is_refused():
    graph = sparse.csr_array([[0.0, 1], [1, 0]])
    graph.indices, graph.indptr = np.array([2**32 + 1, 0]), graph.indptr.astype(np.int64)
    with pytest.raises(ac.InputError, match="indices"):
        ac.signed_laplacian(graph)
