import numpy as np
import pytest

from affectcore.estimators.ols import OLSRegressor
from affectcore.estimators.ridge import RidgeRegressor
from affectcore.estimators.stepwise import StepwiseRegressor
from bench.speed.stepwise import problem


@pytest.mark.parametrize("direction", ["backward-forward", "backward", "forward", "both"])
def test_stepwise(benchmark, direction):
    benchmark(StepwiseRegressor(direction).fit, *problem(6_900))


def test_stepwise_with_a_duplicate_column(benchmark):
    X, y = problem(6_900)
    X[:, 7] = X[:, 2]
    benchmark(StepwiseRegressor().fit, X, y)


@pytest.mark.parametrize("method", [StepwiseRegressor, OLSRegressor, RidgeRegressor])
def test_held_out(benchmark, method):
    benchmark(method().predict_held_out, *problem(10_000, norms=3), np.arange(10_000) % 10)


def test_predict(benchmark):
    X, y = problem(10_000, norms=3)
    benchmark(OLSRegressor().fit(X, y).predict, np.tile(X, (20, 1)))
