import json

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.utils.estimator_checks import check_estimator

from affectcore import InputError
from affectcore.estimators.base import Regressor
from affectcore.estimators.mean import MeanRegressor
from affectcore.estimators.ols import OLSRegressor
from affectcore.estimators.ridge import RidgeRegressor
from affectcore.estimators.stepwise import StepwiseRegressor

METHODS = [MeanRegressor, OLSRegressor, RidgeRegressor, StepwiseRegressor]
SHAPES = ["tall", "duplicate", "constant", "wide", "wide twins"]


def problem(shape="tall", norms=2):
    rng = np.random.default_rng(1)
    X = rng.normal(3, size=(20, 31) if "wide" in shape else (600, 13))
    y = X @ rng.normal(size=(X.shape[1], norms)) / 3 + rng.normal(size=(len(X), norms))
    if shape == "duplicate":
        X[:, 7] = X[:, 2]
    if shape == "constant":
        X[:, 4] = 0.1
    if shape == "wide twins":
        X[5] = X[3]
    return X, y


def suited(method, shape):
    return method("forward", k=8) if method is StepwiseRegressor and "wide" in shape else method()


@pytest.mark.parametrize("shape", SHAPES)
def test_ols_is_the_shortest_solution(shape):
    X, y = problem(shape)
    model = OLSRegressor().fit(X, y)
    expected = np.linalg.pinv(X - X.mean(axis=0), 1e-10) @ (y - y.mean(axis=0))
    np.testing.assert_allclose(model.coef_, expected.T, atol=1e-10)
    np.testing.assert_allclose(model.predict(X).mean(axis=0), y.mean(axis=0))


def test_ols_keeps_its_precision_on_nearly_collinear_columns():
    X, _ = problem()
    X[:, 1] = X[:, 0] + 1e-7 * X[:, 1]
    assert OLSRegressor().fit(X, X @ np.arange(13)).coef_ == pytest.approx(range(13), abs=1e-5)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("alpha", [None, 3.0])
def test_ridge_equals_scikit_learns_at_its_penalty(shape, alpha):
    X, y = problem(shape)
    model = RidgeRegressor(alpha).fit(X, y)
    expected = Ridge(alpha or model.alpha_, solver="svd").fit(X, y)
    np.testing.assert_allclose(model.coef_, expected.coef_, atol=1e-8)
    np.testing.assert_allclose(model.intercept_, expected.intercept_, atol=1e-8)


@pytest.mark.parametrize("rows", [25, 90])
def test_ridge_chooses_the_best_penalty_for_each_norm(rows):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(rows, 30)) * np.geomspace(0.1, 3, 30)
    y = X @ rng.normal(size=(30, 2)) + rng.normal(size=(rows, 2)) * [4, 8]

    def cross_validation_error(ratings, alpha):
        residual_maker = np.eye(rows) - Ridge(alpha).fit(X, np.eye(rows)).predict(X)
        return np.sum((residual_maker @ ratings) ** 2) / np.trace(residual_maker) ** 2

    for ratings, alpha in zip(y.T, RidgeRegressor().fit(X, y).alpha_, strict=True):
        rivals = [cross_validation_error(ratings, alpha * factor) for factor in (0.1, 0.6, 1.7, 10)]
        assert cross_validation_error(ratings, alpha) < min(rivals)


def test_a_repeated_row_does_not_make_ridge_interpolate():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100, 100)), rng.normal(size=100)
    X[1], y[1] = X[0], y[0]
    assert RidgeRegressor().fit(X, y).alpha_ > 10


@pytest.mark.parametrize("method", [MeanRegressor, OLSRegressor, RidgeRegressor])
@pytest.mark.parametrize("rows", [3, 50])
def test_identical_vectors_give_the_mean(method, rows):
    y = np.arange(rows) ** 2
    model = method().fit(np.full((rows, 4), 0.1), y)
    assert model.predict(np.eye(4)) == pytest.approx([y.mean()] * 4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", SHAPES)
def test_held_out_estimates_equal_refits_and_ignore_their_own_ratings(method, shape):
    X, y = problem(shape)
    model, folds = suited(method, shape), np.arange(len(X)) % 7 * 2
    estimates = model.predict_held_out(X, y, folds)
    np.testing.assert_allclose(estimates, Regressor.predict_held_out(model, X, y, folds), atol=1e-8)
    for fold in (0, 6, 12):
        changed = np.where((folds == fold)[:, None], 1e6 - y, y)
        again = model.predict_held_out(X, changed, folds)
        assert np.array_equal(again[folds == fold], estimates[folds == fold])
        assert not np.allclose(again, estimates)


@pytest.mark.parametrize("shape", ["tall", "duplicate"])
def test_leaving_one_out_agrees_with_the_hat_matrix(shape):
    X, y = (part[:40] for part in problem(shape))
    design = np.c_[np.ones(40), X]
    hat = design @ np.linalg.pinv(design, 1e-10)
    expected = y[:, 0] - (y[:, 0] - hat @ y[:, 0]) / (1 - hat.diagonal())
    assert OLSRegressor().predict_held_out(X, y[:, 0], np.arange(40)) == pytest.approx(expected)


@pytest.mark.parametrize("norms", [1, 3, 5])
def test_any_layout_gives_the_float64_result_whatever_the_batch(norms):
    X, y = problem(norms=norms)
    X = X.astype(np.float32)
    X.flags.writeable = False
    model = OLSRegressor().fit(X, y)
    expected = X.astype(np.float64) @ model.coef_.T + model.intercept_
    for same in (X, X.astype(np.float64), np.asfortranarray(X), X.repeat(2, axis=1)[:, ::2]):
        np.testing.assert_allclose(OLSRegressor().fit(same, y).predict(same), expected, atol=1e-12)
    assert np.array_equal(model.predict(X[5:7]), model.predict(X)[5:7])


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_state_predicts_the_same(method):
    X, y = problem()
    model = method().fit(X, y[:, 0])
    state = {
        name: value if isinstance(value, np.ndarray) else json.loads(json.dumps(value))
        for name, value in model.state().items()
    }
    assert np.array_equal(method().restored(state).predict(X), model.predict(X))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", ["tall", "wide"])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_missing_value_is_refused(method, shape, bad):
    X, y = problem(shape)
    model = suited(method, shape).fit(X, y)
    X[-1, -1] = bad
    with pytest.raises(InputError, match="NaN, infinity"):
        model.predict(X)
    with pytest.raises(InputError, match="NaN, infinity"):
        model.fit(X, y)


def test_unusable_folds_and_ratings_are_refused():
    X, y = problem()
    for folds in (np.zeros(len(X), int), np.arange(5)):
        with pytest.raises(InputError, match="fold"):
            OLSRegressor().predict_held_out(X, y, folds)
    for ratings in (["high"] * len(X), sparse.csr_array(y)):
        with pytest.raises(InputError, match="numbers"):
            OLSRegressor().fit(X, ratings)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", [*(m() for m in METHODS), StepwiseRegressor("forward")], ids=repr)
def test_scikit_learns_checks(model):
    # Where scikit-learn and R disagree, stepwise regression follows R.
    unlike_r = {}
    if isinstance(model, StepwiseRegressor):
        unlike_r["check_sample_weight_equivalence_on_dense_data"] = "weights are not repeats"
        if model.direction != "forward":
            unlike_r["check_regressor_multioutput"] = "11 rows saturate 10 columns"
    results = check_estimator(model, expected_failed_checks=unlike_r, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
