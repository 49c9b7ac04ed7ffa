import numpy as np
import pytest
from scipy import sparse

import affectcore as ac
from affectcore.estimators.kmeans import KMeansRegressor
from affectcore.graph import lowest_eigenpairs, neighbour_graph, signed_weights
from affectcore.graph.eigen import product


@pytest.fixture(scope="module")
def lexicon():
    random = np.random.default_rng(0)
    meanings = random.normal(size=(5000, 20))
    vectors = meanings @ random.normal(size=(20, 300)) + 3 * random.normal(size=(5000, 300))
    return vectors.astype(np.float32), meanings[:, 0] + 0.5 * random.normal(size=5000)


@pytest.fixture(scope="module")
def graph(lexicon):
    return signed_weights(neighbour_graph(lexicon[0]), lexicon[1], 1, 2)


def test_neighbour_graph(benchmark, lexicon):
    benchmark(neighbour_graph, lexicon[0])


def test_signed_laplacian(benchmark, graph):
    benchmark(ac.signed_laplacian, graph)


@pytest.mark.parametrize("terms", [2, 100])
def test_sparse_times_block(benchmark, graph, terms):
    shifted = sparse.eye_array(5000, format="csr") - ac.signed_laplacian(graph)
    benchmark(product, shifted, np.ones((5000, 640), dtype=np.float32), np.ones(terms))


def test_eigenpairs(benchmark, graph):
    benchmark(lowest_eigenpairs, ac.signed_laplacian(graph), 500, np.random.default_rng(0))


def test_clustering(benchmark, graph):
    benchmark(ac.SignedSpectralClustering(500).fit, graph)


@pytest.mark.parametrize("method", [ac.SignedSpectralRegressor, KMeansRegressor])
def test_fit(benchmark, lexicon, method):
    benchmark(method().fit, *lexicon)


def test_place_new_words(benchmark, lexicon):
    benchmark(ac.SignedSpectralRegressor().fit(*lexicon).predict, np.tile(lexicon[0], (4, 1)))
