import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from affectcore import InputError, Notice, StepwiseRegressor

CASES = json.loads((Path(__file__).parent / "golden/stepwise.json").read_text())["cases"]
DIRECTIONS = ["backward-forward", "backward", "forward", "both"]


def problem(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) @ (np.eye(columns) + rng.normal(size=(columns, columns)))
    slopes = rng.normal(size=columns) * (rng.random(columns) < 0.4)
    return X, 5 + X @ slopes / columns + rng.normal(size=rows)


@pytest.mark.parametrize(
    ("name", "direction"), [(name, way) for name, case in CASES.items() for way in case["fits"]]
)
def test_takes_the_steps_that_r_takes(name, direction):
    case, expected = CASES[name], CASES[name]["fits"][direction]
    X = pd.DataFrame(np.reshape(case["x"], (len(case["y"]), -1)))
    X.columns = [f"x{column + 1}" for column in X]
    for column, formula in case["derived"].items():
        X[column] = X.eval(formula)
    model = StepwiseRegressor(direction, k=case["k"][0]).fit(X, case["y"], case["weights"])

    signs = {"start": 0, "drop": -1, "add": 1}
    assert [signs[s.action] * ((s.term or 0) + 1) for s in model.path_] == expected["terms"]
    assert model.support_.tolist() == expected["support"]
    # R charges every model for each row of weight zero, as if it were a coefficient.
    aics = np.array(expected["aic"]) - model.k * case["weights"].count(0)
    assert [step.aic for step in model.path_] == pytest.approx(aics, abs=1e-6)
    assert model.aic_ == pytest.approx(aics[-1], abs=1e-6)
    assert model.coef_ == pytest.approx(expected["coef"], rel=1e-6)
    assert model.intercept_ == pytest.approx(expected["intercept"][0], rel=1e-6)


def refitting_search(X, y, terms, scope, drops):
    def aic(chosen):
        design = np.column_stack([np.ones(len(y)), X[:, chosen]])
        residuals = y - design @ np.linalg.lstsq(design, y, rcond=None)[0]
        return len(y) * np.log(np.mean(residuals**2)) + 2 * design.shape[1]

    while True:
        fewer = [[t for t in terms if t != gone] for gone in terms] if drops else []
        more = [[*terms, new] for new in scope if new not in terms]
        best = min([terms, *fewer, *more], key=aic)
        if best == terms:
            return terms
        terms = best


@pytest.mark.parametrize("seed", range(4))
def test_updates_agree_with_refitting_every_candidate(seed):
    X, y = problem(60, 17 + seed, seed)
    every = list(range(X.shape[1]))
    survivors = refitting_search(X, y, every, [], drops=True)
    expected = {
        "backward": survivors,
        "backward-forward": refitting_search(X, y, [], survivors, drops=False),
        "forward": refitting_search(X, y, [], every, drops=False),
        "both": refitting_search(X, y, every, every, drops=True),
    }
    for direction, terms in expected.items():
        model = StepwiseRegressor(direction).fit(X, y)
        assert np.flatnonzero(model.support_).tolist() == sorted(terms)


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_later_copy_of_a_column_is_never_kept(direction):
    X, y = problem(400, 45)
    alone = StepwiseRegressor(direction).fit(X, y)
    doubled = StepwiseRegressor(direction).fit(np.hstack([X, X[:, ::-1]]), y)
    assert doubled.support_.tolist() == alone.support_.tolist() + [False] * 45


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_rounding_chooses_no_term_in_a_perfect_fit(direction):
    X = np.random.default_rng(0).normal(size=(50, 8))
    model = StepwiseRegressor(direction).fit(X, np.c_[X[:, 2] - X[:, 5], np.full(50, 0.1)])
    assert [np.flatnonzero(kept).tolist() for kept in model.support_] == [[2, 5], []]
    assert model.intercept_ == pytest.approx([0, 0.1])


def test_each_norm_has_its_own_search():
    X, y = problem(80, 12)
    norms = np.c_[y, y[::-1], X[:, 0] + y, y]
    together = StepwiseRegressor().fit(X, norms)
    for column, ratings in enumerate(norms.T):
        alone = StepwiseRegressor().fit(X, ratings)
        assert alone.support_.shape == alone.coef_.shape == (12,)
        assert together.support_[column].tolist() == alone.support_.tolist()
        assert together.aic_[column] == pytest.approx(alone.aic_)
        assert len(together.path_[column]) == len(alone.path_)


def test_estimates_are_clamped_to_the_scale():
    X, y = problem(80, 5)
    free, model = StepwiseRegressor().fit(X, y), StepwiseRegressor(scale=(4.9, 5.1)).fit(X, y)
    assert np.ptp(free.predict(X)) > 0.2
    assert np.array_equal(model.predict(X), free.predict(X).clip(4.9, 5.1))
    assert np.array_equal(StepwiseRegressor().restored(model.state()).predict(X), model.predict(X))
    assert model.predict_held_out(X, y, np.arange(80) % 4).max() == 5.1


@pytest.mark.parametrize("direction", ["backward-forward", "backward", "both"])
def test_a_saturated_start_is_refused_with_advice(direction):
    with pytest.raises(InputError, match=r"at least 12 .* there are 11.*'gp'.*'forward'"):
        StepwiseRegressor(direction).fit(*problem(11, 10))


def test_saturated_folds_are_named_as_the_cause():
    with pytest.raises(InputError, match=r"a fold leaves 10 of the 13.*'gp'.*'forward'"):
        StepwiseRegressor().predict_held_out(*problem(13, 10), np.arange(13) % 5)


def test_a_forward_search_that_interpolates_says_so():
    X, y = problem(12, 40)
    with pytest.warns(Notice, match="all 12 ratings exactly"):
        model = StepwiseRegressor("forward").fit(X, y)
    assert model.support_.sum() == 11
    assert model.predict(X) == pytest.approx(y)


@pytest.mark.parametrize(
    "setting", [{"direction": "up"}, {"k": -1}, {"k": "bic"}, {"scale": (9, 1)}, {"scale": 9}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(InputError, match=f"^{next(iter(setting))} (is|must)"):
        StepwiseRegressor(**setting).fit(*problem(20, 3))


@pytest.mark.parametrize("weights", [[1] * 19, [0] * 20, [-1] + [1] * 19, [np.nan] * 20, "heavy"])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="sample_weight"):
        StepwiseRegressor().fit(*problem(20, 3), sample_weight=weights)


def test_every_instruction_set(rerun_on_lower_instruction_set):
    rerun_on_lower_instruction_set()
