import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

import affectcore as ac
from affectcore import _core
from affectcore._runtime.resources import new_run
from affectcore.estimators.gp import design
from affectcore.estimators.gp.design import most_informative
from affectcore.estimators.gp.gram import Gram, Kernel
from affectcore.estimators.gp.points import Points, standardisation


def curved(count, seed=0, dim=12, noise=0.3):
    """Two norms that no plane fits."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, dim))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    truth = np.column_stack([np.sin(4 * X[:, 0]) + 2 * X[:, 1], 8 * X[:, 2] * X[:, 3]])
    return X, truth + noise * rng.normal(size=truth.shape)


def as_points(rows, widths):
    rows = rows.astype(np.float32)
    return Points.of(rows, widths, *standardisation(rows, widths))


def dense_kernel(a, b, gammas, a_places, b_places):
    cosines = zip(gammas, a.views, b.views, strict=True)
    exponent = sum(gamma * (x.astype(float) @ y.T - 1) for gamma, x, y in cosines)
    return np.exp(exponent - np.sum((a_places[:, None] - b_places) ** 2, axis=2))


def rmse(a, b):
    return np.sqrt(np.mean((a - b) ** 2))


@pytest.mark.parametrize("seed", range(12))
def test_kernel_sums_match_a_dense_reference(seed):
    rng = np.random.default_rng(seed)
    count, norms = rng.choice([2, 50, 192, 401, 900]), rng.integers(1, 5)
    widths = rng.choice([2, 17, 64], size=rng.integers(1, 3)).tolist()
    everyone = as_points(rng.normal(size=(count + 70, sum(widths))), widths)
    points, queries = everyone[:count], everyone[count:]
    gammas = rng.uniform(0.5, 3, len(widths))
    places, first, second = rng.normal(size=(3, count, norms)).astype(np.float32) / 2
    first /= np.sqrt(count)

    expected = dense_kernel(points, points, gammas, places, places) - np.eye(count)
    folds = rng.integers(3, size=count)
    for giving, taking in (folds >= 0, folds >= 0), (folds > 0, folds > 0), (folds > 0, folds == 0):
        product = Gram(points, folds).among_others(Kernel(gammas, places), second, giving, taking)
        np.testing.assert_allclose(product, expected * np.outer(taking, giving) @ second, atol=1e-3)

    offsets, members = rng.normal(size=(70, norms)) / 3, np.ones((count, 1))
    model = points.units, gammas.sum(), first, places, second, members, 2
    sums, masses = _core.cosine.predict(queries.weighted(gammas), offsets, *model, new_run())
    plain = dense_kernel(queries, points, gammas, offsets[:, :0], places[:, :0])
    sharp = dense_kernel(queries, points, gammas, plain @ first + offsets, places)
    np.testing.assert_allclose(sums, sharp @ second, atol=1e-4)
    np.testing.assert_allclose(masses, plain**2 @ members, rtol=1e-4)


def test_kernel_sums_on_every_instruction_set(rerun_on_lower_instruction_set):
    rerun_on_lower_instruction_set("kernel_sums")


def test_the_solver_matches_a_dense_solve_on_the_given_rows():
    X, y = curved(600)
    points, rows = as_points(X, [11]), np.arange(600) % 4 > 0
    noise = np.random.default_rng(1).uniform(0.1, 0.5, y.shape)
    kernel = Kernel(np.array([2.0]), y.astype(np.float32) / 4)
    solved = Gram(points).solve(kernel, noise, y, np.tile(rows[:, None], y.shape[1]), finer=100)
    dense = dense_kernel(points, points, [2], y / 4, y / 4) + points.evidence @ points.evidence.T
    for norm in range(2):
        system = (dense + np.diag(noise[:, norm]))[np.ix_(rows, rows)]
        expected = np.linalg.solve(system, y[rows, norm])
        np.testing.assert_allclose(solved[rows, norm], expected, atol=0.01)
    assert not solved[~rows].any()


def test_it_learns_curves_and_its_deviations_are_the_size_of_its_errors():
    (X, y), (new, unseen) = curved(1500), curved(1000, seed=1)
    estimates, std = ac.GPRegressor().fit(X, y).predict(new, return_std=True)
    assert rmse(estimates, unseen) < 0.7 * rmse(ac.RidgeRegressor().fit(X, y).predict(new), unseen)
    assert 0.8 < np.std((estimates - unseen) / std) < 1.2


def test_each_norm_gets_its_own_noise_and_each_view_its_weight():
    X, y = curved(700, noise=0.05)
    rng = np.random.default_rng(2)
    y[:, 1] += rng.normal(size=700)
    model = ac.GPRegressor(views=[12, 12]).fit(np.hstack([X, rng.normal(size=X.shape)]), y)
    assert model.noise_[1] > 3 * model.noise_[0]
    assert model.gammas_[0] > 3 * model.gammas_[1]


def test_deviations_grow_away_from_the_rated_rows():
    X, y = curved(600)
    far = np.random.default_rng(3).normal(size=(50, 12))
    model = ac.GPRegressor().fit(np.hstack([X, 0 * X]), y[:, 0])
    near_std = model.predict(np.hstack([X, 0 * X]), return_std=True)[1]
    assert model.predict(np.hstack([0 * far, far]), return_std=True)[1].min() > near_std.max()


def test_ratings_from_few_raters_count_for_less():
    (X, truth), (new, unseen) = curved(800, noise=0), curved(800, seed=1, noise=0)
    rng = np.random.default_rng(4)
    raters = rng.choice([1, 30], size=truth.shape)
    y = truth + 1.5 * rng.normal(size=truth.shape) / np.sqrt(raters)
    weighted, plain = ac.GPRegressor().fit(X, y, raters), ac.GPRegressor().fit(X, y)
    assert rmse(weighted.predict(new), unseen) < 0.9 * rmse(plain.predict(new), unseen)


@pytest.mark.parametrize("max_exact", [46_000, 400])
def test_held_out_estimates_owe_nothing_to_their_own_fold(max_exact):
    X, y = curved(500)
    folds, model = np.arange(500) % 3, ac.GPRegressor(max_exact=max_exact)
    before = model.predict_held_out(X, y, folds, return_std=True)
    y[folds == 1] = 100 - y[folds == 1]
    after = model.predict_held_out(X, y, folds, return_std=True)
    np.testing.assert_array_equal(np.array(before)[:, folds == 1], np.array(after)[:, folds == 1])
    assert rmse(before[0][folds == 0], after[0][folds == 0]) > 1


def test_regions_lose_little_to_one_process():
    (X, y), (new, unseen) = curved(2400, dim=6), curved(1000, seed=1, dim=6)
    regional = ac.GPRegressor(max_exact=1600).fit(X, y)
    whole = ac.GPRegressor().fit(X, y)
    assert len(regional.processes_) == 6
    assert rmse(regional.predict(new), unseen) < 1.05 * rmse(whole.predict(new), unseen)


def test_results_do_not_depend_on_the_threads(monkeypatch):
    X, y = curved(1000)
    results = []
    for threads in "1", "5":
        monkeypatch.setenv("AFFECTCORE_THREADS", threads)
        results.append(ac.GPRegressor().fit(X, y).predict(X))
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize(("count", "distinct"), [(20, 20), (20, 2), (400, 3), (30, 1)])
def test_few_and_duplicate_vectors_give_finite_results(count, distinct):
    X, y = curved(count)
    X = X[np.arange(count) % distinct]
    estimates, std = ac.GPRegressor().fit(X, y).predict(np.vstack([X, 0 * X]), return_std=True)
    assert np.abs(estimates).max() < 2 * np.abs(y).max()
    assert (np.isfinite(std) & (std > 0)).all()


def test_rating_weights_add_up_to_the_estimate():
    X, y = curved(401)
    model = ac.GPRegressor(views=[11]).fit(X[:400], y[:400])
    mean = y[:400].mean(axis=0)
    rebuilt = mean + np.sum(model.rating_weights(X[400]) * (y[:400] - mean), axis=0)
    np.testing.assert_allclose(rebuilt, model.predict(X[400:])[0], atol=0.05)
    assert not model.rating_weights(X[7], without=7)[7].any()


def test_suggestions_go_to_the_groups_that_have_no_ratings():
    rng = np.random.default_rng(5)
    group = np.arange(600) % 6
    points = as_points(np.eye(6)[group] + 0.05 * rng.normal(size=(600, 6)), [6])
    chosen, gains = most_informative(points, (group < 2) & (np.arange(600) < 60), 4, seed=0)
    assert sorted(group[chosen]) == [2, 3, 4, 5]
    assert 0.5 < gains.sum() < 1


@pytest.mark.parametrize("estimator", [ac.GPRegressor(), ac.KNNRegressor()])
def test_scikit_learn_conventions(estimator):
    check_estimator(estimator)


@pytest.mark.parametrize("shortlist", [1, 20, 1000])
def test_each_suggestion_removes_the_most_variance(monkeypatch, shortlist):
    monkeypatch.setattr(design, "_SHORTLIST", shortlist)
    rows = np.random.default_rng(0).normal(size=(150, 6)).astype(np.float32)
    points, known = Points.of(rows, [6], *standardisation(rows, [6])), list(range(10))
    chosen, _ = most_informative(points, np.arange(150) < 10, 25, seed=0)
    kernel = np.exp(2 * (points.units @ points.units.T - 1)).astype(float)
    for point in chosen:
        noisy = kernel[np.ix_(known, known)] + 0.3 * np.eye(len(known))
        posterior = kernel - kernel[:, known] @ np.linalg.solve(noisy, kernel[known])
        gains = np.sum(posterior**2, axis=0) / (posterior.diagonal() + 0.3)
        assert point not in known
        assert gains[point] >= 0.97 * np.delete(gains, known).max()
        known.append(point)


def test_few_ratings_heed_evidence_only_for_the_norm_that_it_tells_of():
    rng = np.random.default_rng(0)
    X, evidence = rng.normal(size=(60, 4)), rng.normal(size=(60, 9))
    y = np.column_stack([evidence.sum(axis=1), X[:, 0]]) + 0.3 * rng.normal(size=(60, 2))
    [process] = ac.GPRegressor(views=[4]).fit(np.hstack([X, evidence]), y).processes_
    assert process["relevance"][0] > 0.5
    assert process["relevance"][1] < 0.02
