import numpy as np
import pytest

import affectcore as ac

RNG = np.random.default_rng(0)
VECTORS = RNG.normal(size=(20_000, 300)).astype(np.float32)
RATINGS = np.tanh(VECTORS[:8_000, :3]) + RNG.normal(size=(8_000, 3)) / 3


def test_nearest_within(benchmark):
    benchmark(ac.nearest, VECTORS)


@pytest.mark.parametrize("queries", [1, 1_000])
def test_nearest_across(benchmark, queries):
    benchmark(ac.nearest, VECTORS[:queries], VECTORS)


def test_cosine_similarity(benchmark):
    benchmark(ac.cosine_similarity, VECTORS[:5_000])


def test_gp_fit(benchmark):
    benchmark(ac.GPRegressor().fit, VECTORS[:8_000], RATINGS)


@pytest.mark.parametrize("return_std", [False, True])
def test_gp_predict(benchmark, return_std):
    benchmark(ac.GPRegressor().fit(VECTORS[:8_000], RATINGS).predict, VECTORS, return_std)
